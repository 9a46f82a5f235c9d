// The bench's three pictures, as SVG of the width that each has on the screen.

const margin = {
  left: 46,
  right: 18,
  top: 8,
  bottom: 38
};

const box = (x, y, width, height) => `M${x} ${y}h${width}v${height}h${- width}z`;

function fill(svg, height, draw) {
  const width = svg.clientWidth || 320;
  svg.setAttribute('viewBox', `0 0 ${width} ${height}`);
  svg.style.height = `${height}px`;
  svg.innerHTML = draw(width);
}

// An axis from zero, with up to five round steps.
function axisTo(most, title, steps = [1, 2, 5, 10], base = 10) {
  const power = base ** Math.floor(Math.log(most / 5) / Math.log(base));
  const step = power * steps.find((factor) => 5 * factor * power >= most);
  const ticks =
      Array.from({length: Math.ceil(most / step) + 1}, (_, i) => +(i * step).toPrecision(6));
  return {title, ticks, share: (value) => value / ticks.at(-1)};
}

// Draws both axes, and whatever `marks` makes of the functions that place a value on each.
function drawChart(svg, height, across, up, marks) {
  fill(svg, height, (width) => {
    const foot = height - margin.bottom;
    const x = (value) => margin.left + across.share(value) * (width - margin.left - margin.right);
    const y = (value) => foot - up.share(value) * (foot - margin.top);
    const text = (at, anchor, words) => `<text ${at} text-anchor="${anchor}">${words}</text>`;
    return [
      ...across.ticks.map(
          (tick) => `<path class="grid" d="M${x(tick)} ${margin.top}V${foot}"/>` +
              text(`x="${x(tick)}" y="${foot + 15}"`, 'middle', tick)),
      ...up.ticks.map(
          (tick) => `<path class="grid" d="M${margin.left} ${y(tick)}H${width - margin.right}"/>` +
              text(`x="${margin.left - 4}" y="${y(tick) + 4}"`, 'end', tick)),
      text(`x="${(width + margin.left) / 2}" y="${height - 5}"`, 'middle', across.title),
      text(`transform="translate(11 ${foot / 2}) rotate(-90)"`, 'middle', up.title),
      marks(x, y),
    ].join('');
  });
}

function drawCurve(svg, {points, contiguous_cycles: contiguous}, here) {
  const alone = here.spread === 0;
  const place = (p) =>
      (alone ? [p.footprint_bytes / 1024, 100 * p.slow_share] : [p.spread, p.cost_cycles]);
  const line = points.map(place).sort((a, b) => a[0] - b[0]);
  const [hereAcross, hereUp] = place(here);
  const most = (i) => Math.max(place(here)[i], ...line.map((point) => point[i]));
  const across = alone ?
      axisTo(most(0), 'footprint, KiB', [1, 2], 2) :
      {title: 'spread, texels', ticks: [1, 4, 16, 64, 256, 1024], share: (s) => Math.log2(s) / 10};
  const up = alone ? axisTo(100, 'misses, %') :
                     axisTo(Math.max(most(1), contiguous), 'SM\'s cost, cycles');
  drawChart(
      svg, 230, across, up,
      (x, y) =>
          (alone ? '' : `<path class="line yardstick" d="M${x(1)} ${y(contiguous)}H${x(1024)}"/>`) +
          `<polyline class="line" points="${line.map(([a, b]) => `${x(a)},${y(b)}`).join(' ')}"/>` +
          line.map(([a, b]) => `<circle class="held" cx="${x(a)}" cy="${y(b)}" r="2.5"/>`)
              .join('') +
          `<circle class="missed" cx="${x(hereAcross)}" cy="${y(hereUp)}" r="6"/>`);
}

// A row for each warp. The axis always reaches past a miss, so that the bars keep their places.
function drawHistograms(svg, warps) {
  const bins = 80;
  const across =
      axisTo(Math.max(400, ...warps.flat().map(([cycles]) => cycles + 1)), 'cycles of a fetch');
  const binWidth = across.ticks.at(-1) / bins;
  const rows = warps.length;
  const up =
      rows === 1 ? {title: 'fetches, %', ticks: [0, 50, 100], share: (percent) => percent / 100} : {
        title: 'warp',
        ticks: [...warps.keys()].filter((i) => i % Math.ceil(rows / 8) === 0),
        share: (i) => i / rows
      };
  drawChart(svg, Math.max(230, 5 * rows), across, up, (x, y) => {
    const bars = warps.flatMap((histogram, warp) => {
      const counts = new Map();
      for (const [cycles, count] of histogram) {
        const bin = Math.floor(cycles / binWidth);
        counts.set(bin, (counts.get(bin) ?? 0) + count);
      }
      const whole = rows === 1 ? [...counts.values()].reduce((a, b) => a + b) / 100 :
                                 Math.max(...counts.values()) / 0.9;
      return [...counts].map(
          ([bin, count]) =>
              box(x(bin * binWidth), y(warp), x(binWidth) - x(0),
                  Math.min(-1, y(count / whole) - y(0))));
    });
    return `<path class="held" d="${bars.join('')}"/>`;
  });
}

// Each set is a stack of its ways, and a line is filled as far as its sectors are present.
function drawCache(svg, {ways, sectors_in_line: sectorsInLine, sets}) {
  const across = 64;
  const cell = (svg.clientWidth || 320) / across;
  const tall = Math.min(cell, 6);
  const band = (ways + 1) * tall;
  const paths = {empty: '', held: '', missed: ''};
  sets.forEach(({sectors, misses}, set) => {
    for (let way = 0; way < ways; ++way) {
      const at = [set % across * cell, Math.floor(set / across) * band + way * tall];
      paths.empty += box(...at, cell - 1, tall - 1);
      if (way < sectors.length)
        paths[misses > 0 ? 'missed' : 'held'] +=
            box(...at, (cell - 1) * sectors[way] / sectorsInLine, tall - 1);
    }
  });
  fill(
      svg, Math.ceil(sets.length / across) * band,
      () => Object.entries(paths).map(([kind, d]) => `<path class="${kind}" d="${d}"/>`).join(''));
}
