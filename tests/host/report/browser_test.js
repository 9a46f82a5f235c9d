// Opens reports in headless Chromium. Usage: browser_test.js TEXPROBE. Status 77 is a skip.
'use strict';

const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const {folder, launch, saved, visit} = require('../../support/browser.js');

const texprobe = (...words) => execFileSync(process.argv[2], [...words, '--quiet'], {cwd: folder});

// The names of the charts, each of which must have drawn its data.
async function drawnCharts(page) {
  const names = await page.locator('figure').evaluateAll((all) => all.map((figure) => figure.id));
  for (const name of names) {
    await page.waitForSelector(`#${name}[data-drawn]`);
    assert.ok(await page.locator(`#${name} .role-mark > *`).count() > 1, `${name} is empty`);
  }
  assert.ok(
      await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
      'the page scrolls sideways');
  return names.map((name) => name.replace('chart-', ''));
}

// No choice is cut short, and no two ticks of an axis touch.
async function checkLabels(page) {
  assert.deepEqual(
      await page.evaluate(() => {
        const faults = [];
        const pen = document.createElement('canvas').getContext('2d');
        for (const select of document.querySelectorAll('select')) {
          pen.font = getComputedStyle(select).font;
          if (pen.measureText(select.value).width > select.clientWidth - 10)
            faults.push(select.value);
        }
        for (const axis of document.querySelectorAll('.role-axis-label')) {
          const ticks = [...axis.children].filter(
              (tick) => tick.getAttribute('opacity') !== '0' && tick.textContent);
          const boxes = ticks.map((tick) => tick.getBoundingClientRect());
          boxes.slice(1).forEach((box, i) => {
            const last = boxes[i];
            if (box.left < last.right && last.left < box.right && box.top + 3 < last.bottom &&
                last.top + 3 < box.bottom)
              faults.push(`${axis.closest('figure').id}: ${ticks[i].textContent}`);
          });
        }
        return faults;
      }),
      []);
}

async function checkRealHits(browser) {
  texprobe('probe', 'size', '--device', 'replay:builtin:h100', '--record', 'hits.json');
  texprobe('report', 'hits.json', '-o', 'hits.html');
  await visit(browser, 'hits.html', {}, async (page) => {
    await drawnCharts(page);
    await page.selectOption('#chart-histograms select[name=level]', 'l1');
    await drawnCharts(page);
    const widthOf = async (part) =>
        (await page.locator(`#chart-histograms ${part}`).first().boundingBox()).width;
    assert.ok(
        await widthOf('.mark-rect path') < await widthOf('svg') / 10, 'one bin fills the chart');

    await page.selectOption('#chart-histograms select[name=level]', 'l2');
    await page.goto('about:blank');
    await page.goBack();
    await drawnCharts(page);
    const level = await page.inputValue('#chart-histograms select[name=level]');
    assert.ok((await page.getAttribute('#chart-histograms', 'data-drawn')).includes(`, ${level},`));
  });
}

async function checkRealReport(browser) {
  texprobe('report', 'builtin:h100', '-o', 'h100.html');
  assert.ok(fs.statSync(path.join(folder, 'h100.html')).size < 4e6);
  for (const [width, colorScheme] of [[1400, 'light'], [390, 'dark']]) {
    await visit(
        browser, 'h100.html', {viewport: {width, height: 900}, colorScheme}, async (page) => {
          assert.deepEqual(await drawnCharts(page), [
            'density', 'ramps', 'histograms', 'hierarchy', 'sms', 'tlb', 'shapes', 'sets', 'twin',
            'edge', 'spread', 'occupancy', 'bandwidth', 'stores', 'handles', 'staging', 'link'
          ]);
          const before = await page.innerHTML('#chart-histograms .chart');
          for (const [name, choice] of [
                   ['spread', 'one lane'], ['path', 'global'], ['level', 'dram']])
            await page.selectOption(`#chart-histograms select[name=${name}]`, choice);
          await page.waitForSelector(
              '#chart-histograms[data-drawn="global, 4-byte texels, dram, one lane"]');
          assert.notEqual(await page.innerHTML('#chart-histograms .chart'), before);
          assert.match(
              await page.innerText('#chart-histograms code'),
              /probe latency --path global .* --level dram$/);
          await checkLabels(page);
          assert.match(await saved(page, '#chart-ramps .save-svg'), /^<svg .*H100.*\(measured\)/s);
          assert.match(
              await saved(page, '#chart-stores .save-csv'),
              /^kind,view,order,path,gb_per_s,low,high\nmeasured,"DRAM, .*",row,global,\d+/);
        });
  }
  await visit(browser, 'h100.html', {javaScriptEnabled: false}, async (page) => {
    assert.match(await page.innerText('#answers table'), /tex1d\s+\d+/);
    assert.equal(await page.locator('figure:visible').count(), 0);
  });
}

async function checkShortReports(browser) {
  const hostile = '=1+1 </script><img src=x onerror=alert(1)><!--';
  texprobe('probe', 'size', '--device', 'model', '--note', hostile, '--record', 'size.json');
  texprobe('report', 'size.json', '-o', 'size.html');
  await visit(browser, 'size.html', {}, async (page) => {
    assert.deepEqual(await drawnCharts(page), ['density', 'ramps', 'histograms', 'shapes']);
    assert.match(await page.innerText('header > :first-child'), /^SIMULATED/);
    assert.ok((await page.innerText('#provenance')).includes(hostile));
  });

  texprobe('report', 'builtin:raymarch', '-o', 'kernel.html');
  await visit(
      browser, 'kernel.html', {},
      async (page) => assert.deepEqual(await drawnCharts(page), ['needs', 'fetch', 'variants']));

  fs.writeFileSync(path.join(folder, 'curve.csv'), 'bytes,cycles\n1024,30\n2048,30\n4096,200\n');
  texprobe('report', 'curve.csv', '-o', 'curve.html');
  await visit(
      browser, 'curve.html', {},
      async (page) => assert.deepEqual(await drawnCharts(page), ['hierarchy']));

  texprobe('probe', 'size', '--device', 'model:capacity=64KiB', '--record', '=<b>.json');
  texprobe('compare', 'size.json', '=<b>.json', '-o', 'compared.html');
  await visit(browser, 'compared.html', {}, async (page) => {
    assert.deepEqual(await drawnCharts(page), ['comparison']);
    // The axis is in KiB, and the saved rows are in bytes.
    const axis = await page.locator('.role-axis text').allTextContents();
    assert.ok(axis.includes('KiB') && axis.includes('60'), axis.join());
    assert.match(await saved(page, '.save-csv'), /,2: =<b>\.json,65536,/);
  });
}

(async () => {
  const browser = await launch();
  try {
    await checkRealReport(browser);
    await checkRealHits(browser);
    await checkShortReports(browser);
    console.log('drew every chart');
  } finally {
    await browser.close();
  }
})();
