// Opens pages in headless Chromium or Firefox. Without that browser, the process ends with status
// 77, a skip.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const {pathToFileURL} = require('node:url');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'texprobe-'));
process.on('exit', () => fs.rmSync(folder, {recursive: true}));

function skip(reason) {
  console.log(`skipped: ${reason}`);
  process.exit(77);
}

const programsOf = {
  chromium: ['chromium', 'chromium-browser', 'google-chrome'],
  firefox: ['firefox-esr', 'firefox']
};

function launch(name) {
  const executablePath =
      process.env.PATH.split(path.delimiter)
          .flatMap((place) => programsOf[name].map((program) => path.join(place, program)))
          .find((file) => fs.existsSync(file));
  if (!executablePath) skip(`${name} is not on the PATH`);
  try {
    require.resolve('playwright-core');
  } catch {
    skip('playwright-core is not installed');
  }
  // A page that comes back from Firefox's cache does not tell the driver that it has loaded.
  const firefoxUserPrefs = {'browser.sessionhistory.max_total_viewers': 0};
  const more = name === 'firefox' ? {channel: 'moz-firefox', firefoxUserPrefs} : {};
  return require('playwright-core')[name].launch({executablePath, ...more});
}

// Runs `check` on the page, and requires that it asked for nothing but itself and logged nothing.
async function visit(browser, file, options, check) {
  const page = await browser.newPage(options);
  const url = pathToFileURL(path.join(folder, file)).href;
  const faults = [];
  page.on(
      'request',
      (request) => request.url() !== url && !request.url().startsWith('blob:') &&
          faults.push(`request for ${request.url()}`));
  page.on('console', (message) => faults.push(`${message.type()}: ${message.text()}`));
  page.on('pageerror', (error) => faults.push(error.message));
  await page.goto(url);
  await check(page);
  assert.deepEqual(faults, []);
  await page.close();
}

// The name and text of the file that `button` saves.
async function saved(page, button) {
  if (page.context().browser().browserType().name() === 'chromium') {
    const [download] = await Promise.all([page.waitForEvent('download'), page.click(button)]);
    return {
      name: download.suggestedFilename(),
      text: fs.readFileSync(await download.path(), 'utf8')
    };
  }
  // Firefox tells its driver of no downloads, so the file is caught in the page.
  await page.evaluate(() => {
    window.file = null;
    let blob;
    const urlOf = URL.createObjectURL;
    URL.createObjectURL = (made) => urlOf(blob = made);
    HTMLAnchorElement.prototype.click =
        async function() { window.file = {name: this.download, text: await blob.text()}; };
  });
  await page.click(button);
  return (await page.waitForFunction(() => window.file)).jsonValue();
}

module.exports = {
  folder,
  launch,
  saved,
  visit
};
