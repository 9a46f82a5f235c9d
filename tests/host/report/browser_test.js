// Opens reports in a browser. Usage: browser_test.js TEXPROBE chromium|firefox.
'use strict';

const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const {folder, launch, saved, visit} = require('../../support/browser.js');

const [program, browserName] = process.argv.slice(2);
const texprobe = (...words) => execFileSync(program, [...words, '--quiet'], {cwd: folder});

const choicesIn = (page, figure) =>
    page.locator(`${figure} select`)
        .evaluateAll((all) => Object.fromEntries(all.map((select) => [select.name, select.value])));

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
          if (pen.measureText(select.value).width > select.clientWidth - 8)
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

async function checkEdge(page) {
  await page.selectOption('#chart-edge select[name=path]', 'array2d');
  await page.waitForSelector('#chart-edge[data-drawn^="array2d"]');
  assert.deepEqual(
      await page.locator('#chart-edge .role-legend-label').allTextContents(),
      ['narrow: spread 32', 'wide: spread 1024']);
  const {name, text} = await saved(page, '#chart-edge .save-csv');
  assert.match(name, /^texprobe-edge-array2d-.*-axis-x-32-warps-l2-.*-carveout-8-KiB\.csv$/);
  assert.match(text, /",cost curve,,,,,4096,[\d.]+,/);
  assert.match(text, /",histogram,all,\d+,\d+,\d+,1024,/);
  assert.match(text, /",histogram,31,\d+,\d+,\d+,32,/);
  // A spread has a row for each warp, or else the chart says that it has none.
  assert.notEqual(
      /",histogram,0,\d+,\d+,\d+,1024,/.test(text),
      (await page.textContent('#chart-edge .chart')).includes('only the sum'));
}

async function checkMissingChoice(page) {
  const figure = '#chart-histograms';
  await page.selectOption(`${figure} select[name=path]`, 'array2d');
  const before = await choicesIn(page, figure);
  assert.equal(before.warps, '32');
  for (const [options, missing] of [['> option', false], ['optgroup option', true]]) {
    const spread =
        await page.locator(`${figure} select[name=spread] ${options}`).last().textContent();
    await page.selectOption(`${figure} select[name=spread]`, spread);
    assert.notEqual(spread, before.spread);
    assert.deepEqual(await choicesIn(page, figure), {...before, spread});
    assert.equal(await page.isVisible(`${figure} .missing`), missing);
    assert.equal(await page.isVisible(`${figure} .chart svg`), !missing);
  }
  await page.click(`${figure} .missing button`);
  assert.ok(await page.isVisible(`${figure} .chart svg`));
}

async function checkSets(page) {
  const cells = page.locator('#chart-sets .role-mark text');
  const sets = await cells.allTextContents();
  assert.equal(new Set(sets.slice(0, 32)).size, 32);
  await page.locator('#chart-sets .mark-rect path').nth(40).dispatchEvent('pointerover');
  const marked = cells.and(page.locator('[fill="#fff"]'));
  await marked.getByText(sets[40], {exact: true}).first().waitFor();
  assert.deepEqual(await marked.allTextContents(), sets.filter((set) => set === sets[40]));
}

// A chart that is wider than the paper would be shrunk, and its labels with it.
async function checkPrint(page) {
  const widest = async (event) => {
    await page.evaluate((name) => window.dispatchEvent(new Event(name)), event);
    return page.locator('.chart svg')
        .evaluateAll((all) => Math.max(...all.map((svg) => +svg.getAttribute('width'))));
  };
  assert.ok(await widest('beforeprint') < 720);
  assert.ok(await widest('afterprint') > 1000);
  // So would the whole page, if a table were. Firefox's driver cannot choose the medium.
  if (browserName === 'firefox') return;
  await page.emulateMedia({media: 'print'});
  await page.setViewportSize({width: 680, height: 900});
  await drawnCharts(page);
  await page.emulateMedia({media: 'screen'});
}

async function checkReload(page) {
  await page.locator('summary').first().click();
  const view = async () =>
      [await page.locator('figure').evaluateAll((all) => all.map((figure) => figure.dataset.drawn)),
       await page.locator('details[open]').count()];
  const before = await view();
  await page.reload();
  await drawnCharts(page);
  assert.deepEqual(await view(), before);
}

async function checkRealReport(browser) {
  texprobe('report', 'builtin:h100', '-o', 'h100.html');
  assert.ok(fs.statSync(path.join(folder, 'h100.html')).size < 5e6);
  for (const [width, colorScheme] of [[1400, 'light'], [390, 'dark']]) {
    await visit(
        browser, 'h100.html', {viewport: {width, height: 900}, colorScheme}, async (page) => {
          assert.deepEqual(await drawnCharts(page), [
            'density', 'ramps', 'histograms', 'hierarchy', 'sms', 'tlb', 'shapes', 'sets', 'twin',
            'edge', 'spread', 'occupancy', 'bandwidth', 'stores', 'handles', 'staging', 'link'
          ]);
          const before = await page.innerHTML('#chart-histograms .chart');
          await page.selectOption('#chart-histograms select[name=spread]', 'one lane');
          await page.click('#chart-histograms .missing button');
          await page.selectOption('#chart-histograms select[name=path]', 'global');
          await page.selectOption('#chart-histograms select[name=level]', 'dram');
          await page.waitForSelector(
              '#chart-histograms[data-drawn="global, 4-byte texels, dram, one lane"]');
          assert.notEqual(await page.innerHTML('#chart-histograms .chart'), before);
          assert.match(
              await page.innerText('#chart-histograms code'),
              /probe latency --path global .* --level dram$/);
          await checkLabels(page);
          assert.match(
              (await saved(page, '#chart-ramps .save-svg')).text, /^<svg .*H100.*\(measured\)/s);
          assert.match(
              (await saved(page, '#chart-stores .save-csv')).text,
              /^kind,view,order,path,gb_per_s,low,high\nmeasured,"DRAM, .*",row,global,\d+/);
        });
  }
  await visit(browser, 'h100.html', {viewport: {width: 1400, height: 900}}, async (page) => {
    await drawnCharts(page);
    for (const check of [checkEdge, checkMissingChoice, checkSets, checkPrint, checkReload])
      await check(page);
  });
  // Firefox's driver cannot turn scripts off.
  if (browserName === 'firefox') return;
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
    assert.match(
        (await saved(page, '.save-csv')).text,
        /,1: size\.json,.*,reference\n.*,2: =<b>\.json,65536,.*,differs\n/);
  });
}

(async () => {
  const browser = await launch(browserName);
  try {
    await checkRealReport(browser);
    await checkRealHits(browser);
    await checkShortReports(browser);
    console.log('drew every chart');
  } finally {
    await browser.close();
  }
})();
