// Does the labs as a student would, in a browser. Usage: page_test.js TEXPROBE PAGE
// chromium|firefox. It also prints how long the bench takes to answer.
'use strict';

const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const {pathToFileURL} = require('node:url');
const {folder, launch, saved, visit} = require('../../support/browser.js');

const program = path.resolve(process.argv[2]);
const env = {
  ...process.env,
  TEXPROBE_DEVICE: 'replay:builtin:labs'
};
const texprobe = (line) => execFileSync(
    program, [...line.split(/ +/).slice(1), '--quiet'], {cwd: folder, env, encoding: 'utf8'});
const inFolder = (name) => path.join(folder, name);

async function go(page, id) {
  await page.click(`nav a[href="#${id}"]`);
  await page.waitForSelector(`#${id}:visible`);
}

async function run(form, command) {
  if (command) await form.locator('textarea').fill(command);
  await form.locator('textarea').press('Enter');
  return form.locator('pre[aria-busy=false]').textContent();
}

async function answer(page, id, answers) {
  for (const [key, text] of answers) await page.fill(`#${id} input[name="${key}"]`, `${text}`);
  await page.click(`#${id} .sheet button:text("Check")`);
  return page.textContent(`#${id} .sheet [role=status]:text-matches("answer")`);
}

async function doTheLabs(page) {
  for (const lab of await page.locator('[data-lab]')
           .evaluateAll((all) => all.map((s) => s.dataset.lab))) {
    await go(page, `lab${lab}`);
    assert.equal(
        await page.locator(`#lab${lab} .own-note`).count(),
        texprobe(`texprobe lab show ${lab}`).match(/^\d+\. /gm).length);
    for (const form of await page.locator(`#lab${lab} .command`).all())
      assert.equal(await run(form), texprobe(await form.locator('textarea').inputValue()));
    const key = fs.readFileSync(
        path.join(__dirname, `../../../labs/instructor/${lab}-answers.csv`), 'utf8');
    const answers = key.trim().split('\n').slice(2).map((row) => row.split(','));
    assert.equal(
        await answer(page, `lab${lab}`, [...answers, ['student', 's1']]),
        'No answer needs another look.');
  }
  await page.reload();
  await go(page, 'lab2');
  fs.writeFileSync(inFolder('in/lab2.csv'), (await saved(page, '#lab2 .save')).text);
  assert.match(
      texprobe('texprobe lab grade in --lab 2 --roster class.csv -o -'), /\ns1,,graded,3,3,/);
}

// Uses nothing but what the page shows.
async function solveTheMystery(page) {
  await go(page, 'mystery');
  await page.setInputFiles('#cache-file', inFolder('assignments/s1/s1.cache'));
  await page.waitForSelector('#mystery .sheet');
  const [size, sector, line, latency] = await page.locator('#mystery .command').all();
  const rows = (text, form) => [...text.matchAll(form)].map((row) => row.slice(1).map(Number));

  const [[hit], [miss]] = await run(latency).then(
      (text) => [/ l1 .*B +(\d+\.\d)/g, / l2 .*B +(\d+\.\d)/g].flatMap((form) => rows(text, form)));
  const fine = 'texprobe probe size --footprint 16KiB:258KiB:2KiB --raw';
  const sweep = await run(size, fine);
  assert.equal(sweep, texprobe(`${fine} --device mystery:assignments/s1/s1.cache`));
  const [kib] = rows(sweep, /(\d+) KiB +\S+ +0\.0 /g).at(-1);
  const [sectorBytes] = rows(await run(sector), /\((\d+) B\) +\S+ +100\.0/g)[0];
  const pairs = await run(line);
  const [[places]] = rows(pairs, /(\d+) +\d+ \(/g);
  const alone = new Map(rows(pairs, /(\d+) +none +\S+ +([\d.]+)/g));
  const [lineBytes] =
      rows(pairs, /\((\d+) B\) +\S+ +([\d.]+)/g)
          .find(([, slow]) => slow > (alone.get(places) + alone.get(2 * places)) / 2);
  const [[stride, arrayKib, passes]] = rows(
      await page.textContent('#mystery .sheet'),
      /every (\d+) bytes of a (\d+) KiB.* (\d+) passes/g);
  const walk = 1024 * (passes * arrayKib - (passes - 1) * kib) / Math.max(stride, sectorBytes);

  assert.match(
      await answer(page, 'mystery', [['capacity', '900 MiB'], ['line', '1,024']]), /^Look again/);
  assert.equal(await page.locator('#mystery .hint[data-verdict=wrong]').count(), 2);
  const answers = {capacity: `${kib} KiB`, line: lineBytes, sector: sectorBytes, hit, miss, walk};
  assert.match(await answer(page, 'mystery', Object.entries(answers)), /^Every answer is one/);
  await page.fill('#method textarea', 'capacity,1 KiB\nline: 64');
  await page.reload();
  fs.writeFileSync(inFolder('in/handed.csv'), (await saved(page, '#mystery .save')).text);
  assert.match(fs.readFileSync(inFolder('in/handed.csv'), 'utf8'), /\nnote_1,> line: 64\n/);
  assert.equal(await size.locator('pre').textContent(), sweep);
  assert.match(
      texprobe('texprobe lab grade in --roster class.csv --secret three-random-words -o -'),
      /\ns1,,graded,14,14,/);
}

// Every change is made by keyboard, and each view's command must give the view's numbers.
async function useTheBench(page) {
  await go(page, 'bench');
  const settled = () => page.waitForSelector('#views[aria-busy=false]');
  await settled();
  await page.waitForTimeout(2000);
  await page.evaluate(() => {
    window.waits = [];
    let start;
    addEventListener('input', () => start = performance.now(), true);
    new MutationObserver(([{target}]) => {
      if (target.ariaBusy === 'false')
        requestAnimationFrame(() => window.waits.push(performance.now() - start));
    }).observe(document.getElementById('views'), {attributeFilter: ['aria-busy']});
  });
  const [right, left, down] = ['ArrowRight', 'ArrowLeft', 'ArrowDown'];
  const times = (count, knob, key) => Array(count).fill([knob, key]);
  const paths = [...times(5, '[name=path]', down), ...times(5, '[name=path]', 'ArrowUp')];
  for (const [knob, key] of
           [...times(4, '#footprint', 'PageUp'), ...times(4, '#stride', left),
            ...times(9, '#stride', right), ...paths, ['[value=lane]', down],
            ...times(5, '#spread', right), ...times(6, '#warps', right), ...paths,
            ...times(2, '#footprint', right), ...times(4, '#footprint', left)]) {
    await page.press(knob, key);
    await settled();
    const printed = texprobe(await page.textContent('#histograms code'));
    assert.match(printed, /\nHow long/);
    for (const number of (await page.textContent('#reading')).match(/\d+\.\d/g))
      assert.ok(printed.includes(` ${number} `), `${number} is not in ${printed}`);
  }
  assert.equal(await page.locator('#curve circle').count(), 12);
  const waits = (await page.evaluate(() => window.waits)).sort((a, b) => a - b).map(Math.round);
  console.log(
      `${waits.length} changes: median ${waits[waits.length >> 1]} ms, longest ${waits.at(-1)} ms`);
}

// The large dot must lie on the curve, and the command must print a row for each small dot.
async function followTheCurve(page) {
  const settled = () => page.waitForSelector('#views[aria-busy=false]');
  await page.press('#stride', 'Home');
  await page.press('#footprint', 'Home');
  for (let kib = 4; kib < 74; kib += 2) await page.click('[data-step="1"]');
  await page.reload();
  await ready(page);
  await settled();
  assert.equal(await page.textContent('[for=footprint] output'), '74 KiB');
  const dot = await page.locator('#curve .missed')
                  .evaluate((e) => `${e.getAttribute('cx')},${e.getAttribute('cy')}`);
  const points = (await page.getAttribute('#curve polyline', 'points')).split(' ');
  assert.ok(points.includes(dot) && points.length > 30);
  const command = await page.textContent('#curve code');
  assert.match(command, /--stride 8B/);
  assert.equal(texprobe(command).match(/^ +\d+ KiB /gm).length, points.length);
}

async function stopALongCommand(page) {
  await go(page, 'lab2');
  const form = page.locator('#lab2 .command').first();
  const usual = await form.locator('textarea').inputValue();
  const output = await run(form);
  const startLong = async () => {
    await form.locator('textarea').press('Enter');
    await page.waitForSelector('#busy:visible');
    assert.equal(await form.locator('pre').textContent(), 'Running.');
  };
  await form.locator('textarea')
      .fill('texprobe probe size --path all --stride 8B --footprint 128KiB:512KiB:2KiB --raw');
  assert.ok(await form.locator('.stale').isVisible());
  await startLong();
  await form.locator('button:text("Stop")').click();
  assert.match(await form.locator('pre').textContent(), /^You stopped/);

  // The bench waits its turn, and must not pass off its earlier numbers as new ones.
  await startLong();
  await go(page, 'bench');
  await page.press('#stride', 'ArrowRight');
  assert.ok(await page.locator('#reading').evaluate((e) => getComputedStyle(e).opacity < 0.5));
  await page.click('#busy button');
  await page.waitForSelector('#views[aria-busy=false]');
  assert.match(await page.textContent('#histograms code'), /--stride 256B/);
  await go(page, 'lab2');
  assert.equal(await run(form, usual), output);
}

async function comeBackToMyPlace(page) {
  await go(page, 'lab2');
  const form = page.locator('#lab2 .command').nth(2);
  const command = 'texprobe probe size --footprint 400KiB --stride 8B:64B:x2 --raw';
  const output = await run(form, command);
  const top = async () => Math.round((await form.boundingBox()).y);
  const before = await top();
  assert.ok(await page.evaluate(() => scrollY > 500));
  const expectMyPlace = async () => {
    await ready(page);
    await form.waitFor();
    assert.equal(await form.locator('textarea').inputValue(), command);
    assert.equal(await form.locator('pre').textContent(), output);
    assert.equal(await top(), before);
  };
  await page.reload().then(expectMyPlace);
  await page.locator('nav a[href="#lab7"]').dispatchEvent('click');
  await page.waitForSelector('#lab7:visible');
  assert.equal(await page.evaluate(() => scrollY), 0);
  await page.goBack().then(expectMyPlace);
}

async function openACacheWhileThePageStarts(context) {
  const tab = await context.newPage();
  await tab.goto(`${pathToFileURL(inFolder('labs.html'))}#mystery`, {waitUntil: 'commit'});
  await tab.setInputFiles('#cache-file', inFolder('assignments/s1/s1.cache'));
  assert.ok(await tab.isVisible('#state'));
  await tab.waitForSelector('#cache-state:text("is open")');
}

// Predicts, checks, and then moves lanes by keyboard and by mouse.
async function moveTheLanes(page) {
  await go(page, 'lanes');
  const settled = () => page.waitForSelector('#warp[aria-busy=false]');
  const predict = async (cycles) => {
    await settled();
    assert.doesNotMatch(await page.textContent('#cost'), /SIMULATED/);
    assert.equal(await page.locator('#texels .missed').count(), 0);
    await page.fill('#prediction input', `${cycles}`);
    await page.press('#prediction input', 'Enter');
    return page.textContent('#cost');
  };
  await page.selectOption('#mapping [name=tile]', '32x1');
  await page.selectOption('#mapping [name=order]', 'shuffled');
  const [, cycles] =
      (await predict(8)).match(/^You predicted 8. SIMULATED: the fetch takes (\d+) cycles. Lanes/);
  assert.match(
      texprobe(await page.textContent('#texels code')), new RegExp(`takes ${cycles} cycles`));

  // Lane 0 goes 16 texels along the row, into the tag bank of its group's other line.
  await page.selectOption('#mapping [name=order]', 'rows');
  assert.match(await predict(8), /^Right/);
  for (let i = 0; i < 16; ++i) await page.press('#texels svg', 'ArrowRight').then(settled);
  assert.match(await predict(9), /^Right.* Lanes 0 to 3 need 2 lines from one tag bank/);
  await page.locator('#texels [data-lane="4"]').dragTo(page.locator('#texels [data-lane="20"]'));
  assert.match(await predict(10), /^Right/);
}

const ready = (page) => page.waitForSelector('#state', {state: 'hidden'});
const capacityOn = (page) => page.inputValue('#lab2 input[name=capacity]');
const noteOn = (page, number) => page.locator(`#lab2 [aria-label$="question ${number}"]`);

async function newTab(context) {
  const tab = await context.newPage();
  await tab.goto(`${pathToFileURL(inFolder('labs.html'))}#lab2`);
  await ready(tab);
  return tab;
}

async function expectNobody(tab) {
  assert.equal(await capacityOn(tab), '');
  assert.equal(await noteOn(tab, 1).inputValue(), '');
  assert.equal(await tab.locator('#mystery .sheet').count(), 0);
}

// All tabs are of one browser profile.
async function shareABrowser(context) {
  const [first, second] = [await newTab(context), await newTab(context)];
  await first.fill('#lab2 input[name=capacity]', '240 KiB');
  await noteOn(first, 1).fill('a step');
  await second.fill('#lab2 input[name=line]', '128');
  await go(first, 'mystery');
  await first.setInputFiles('#cache-file', inFolder('assignments/s1/s1.cache'));
  await first.fill('#mystery input[name=hit]', '61');
  const asked = [];
  first.on('dialog', (dialog) => asked.push(dialog.type()) && dialog.accept());
  for (const tab of [first, second]) await tab.reload().then(() => ready(tab));
  assert.equal(await capacityOn(first), '240 KiB');
  assert.equal(await noteOn(first, 1).inputValue(), 'a step');
  assert.equal(await first.inputValue('#mystery input[name=hit]'), '61');
  assert.equal(await second.inputValue('#lab2 input[name=line]'), '128');
  assert.deepEqual(asked, ['beforeunload']);
  await expectNobody(await newTab(context));

  // The student walks off, and a minute later somebody presses Back.
  await first.goto('about:blank');
  await first.addInitScript(() => {
    const now = Date.now;
    Date.now = () => now() + 60000;
  });
  await first.goBack();
  await ready(first);
  await expectNobody(first);
}

async function saveAndGoOnLater(context) {
  const tab = await newTab(context);
  const save = async (answers) => {
    for (const [key, text] of Object.entries(answers))
      await tab.fill(`#lab2 input[name="${key}"]`, text);
    fs.writeFileSync(inFolder('kept.csv'), (await saved(tab, '#lab2 .save')).text);
    return tab.textContent('#lab2 .sheet [role=status]');
  };
  const note = '=1+1, "so"\n\n  <img src=x>';
  await noteOn(tab, 9).fill(note);
  assert.match(await save({student: 's1'}), /not ready to hand in: 3 of the 3/);
  assert.match(
      await save({capacity: '240 or 250', sector: '8 (32 B)', line: '32 (128 B)'}),
      /not ready to hand in: 1 of the 3/);
  assert.match(await tab.textContent('#lab2 .hint'), /^unreadable/);
  assert.match(await save({capacity: '244 KiB'}), /Hand that file in/);
  assert.match(await answer(tab, 'lab2', []), /Look again at 1 of the 3/);
  await tab.close();

  const later = await newTab(context);
  await expectNobody(later);
  await later.setInputFiles('#lab2 [type=file]', inFolder('assignments/s1/s1.csv'));
  await later.waitForSelector('#lab2 [role=status]:text("not the sheet of lab 2")');
  await later.setInputFiles('#lab2 [type=file]', inFolder('kept.csv'));
  await later.waitForSelector('#lab2 [role=status]:text("is open")');
  assert.equal(await capacityOn(later), '244 KiB');
  assert.equal(await noteOn(later, 9).inputValue(), note);
  // Firefox's driver would type this letter by letter.
  await noteOn(later, 8).evaluate((box) => {
    box.value = 'word '.repeat(14000);
    box.dispatchEvent(new Event('input', {bubbles: true}));
  });
  await saved(later, '#lab2 .save');
  await later.waitForSelector('#lab2 [role=status]:text("notes are too long")');
}

async function fitAPhone(page) {
  for (const id of ['bench', 'lanes', 'lab1', 'lab4', 'mystery']) {
    await go(page, id);
    if (id.startsWith('lab')) await run(page.locator(`#${id} .command`).first());
    assert.ok(
        await page.evaluate(() => document.documentElement.scrollWidth <= 390),
        `${id} is too wide`);
  }
  const table = await page.locator('#lab1 .command pre').first().textContent();
  assert.match(table, /\n +tex1d +random +l2 +1024 +8 MiB +327.3 +100.0 /);
  fs.writeFileSync(inFolder('odd.cache'), '<img src=x>');
  await page.setInputFiles('#cache-file', inFolder('odd.cache'));
  await page.waitForSelector('#cache-state:text("not a mystery cache")');
}

(async () => {
  fs.copyFileSync(process.argv[3], inFolder('labs.html'));
  assert.ok(fs.statSync(inFolder('labs.html')).size < 6e6);
  fs.mkdirSync(inFolder('in'));
  fs.writeFileSync(inFolder('class.csv'), 'id\ns1\n');
  texprobe('texprobe lab assign --sealed --roster class.csv --secret three-random-words');
  const browser = await launch(process.argv[4]);
  const started = (check) => async (page) => {
    await ready(page);
    await check(page);
  };
  try {
    for (const check of [shareABrowser, saveAndGoOnLater, openACacheWhileThePageStarts]) {
      const context = await browser.newContext();
      await check(context);
      await context.close();
    }
    for (const check
             of [doTheLabs, solveTheMystery, useTheBench, followTheCurve, moveTheLanes,
                 stopALongCommand, comeBackToMyPlace])
      await visit(browser, 'labs.html', {}, started(check));
    await visit(
        browser, 'labs.html', {viewport: {width: 390, height: 800}, isMobile: true},
        started(fitAPhone));
    console.log('did every lab');
  } finally {
    await browser.close();
  }
})();
