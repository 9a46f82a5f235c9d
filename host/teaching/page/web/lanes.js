// The tab "Lanes": one warp on a grid of texels, whose cost a student predicts and then checks.

// A smaller texel could not hold a lane's number, so the picture then scrolls.
const leastTexelPixels = 17;
const mostTexelPixels = 30;

function drawLanes(svg, view, revealed, chosen) {
  const [columns, rows] = [0, 1].map((axis) => view.to[axis] - view.from[axis]);
  const room = Math.min(svg.parentElement.clientWidth / columns, 0.69 * innerHeight / rows);
  const side = Math.min(mostTexelPixels, Math.max(leastTexelPixels, room));
  const left = (x) => (x - view.from[0]) * side;
  const top = (y) => (y - view.from[1]) * side;
  const rules = [
    ...series(0, columns, (i) => i + 1).map((i) => `M${i * side} 0V${rows * side}`),
    ...series(0, rows, (i) => i + 1).map((i) => `M0 ${i * side}H${columns * side}`),
  ];
  const lines = view.lines.map(
      ({x, y, bank}) => `<path class="bank bank${bank % 4}" d="${
                            box(left(x), top(y), view.line[0] * side, view.line[1] * side)}"/>` +
          `<text x="${left(x) + 2}" y="${top(y) + 11}">${'ABCD'[bank % 4]}</text>`);
  // The chosen lane is drawn last, so that it shows where several read one texel.
  const lanes =
      [...view.lanes.keys()]
          .reverse()
          .sort((a, b) => (a === chosen) - (b === chosen))
          .map((lane) => {
            const [x, y] =
                [left(view.lanes[lane].x) + side / 2, top(view.lanes[lane].y) + side / 2];
            const state = revealed && view.conflicting.includes(lane) ? 'missed' : 'held';
            return `<g class="lane${lane === chosen ? ' chosen' : ''}" data-lane="${
                       lane}"><circle class="${state}" cx="${x}" cy="${y}" r="${side / 2}"/>` +
                `<text x="${x}" y="${y + 4}" text-anchor="middle">${lane}</text></g>`;
          });
  svg.setAttribute('viewBox', `0 0 ${columns * side} ${rows * side}`);
  svg.style.width = `${columns * side}px`;
  svg.innerHTML = `<path class="grid" d="${rules.join('')}"/>${lines.join('')}${lanes.join('')}`;
}

function scrollToLane(svg) {
  const frame = svg.parentElement;
  const [lane, seen] = [svg.querySelector('.chosen'), frame].map((e) => e.getBoundingClientRect());
  if (lane.left < seen.left || lane.right > seen.right)
    frame.scrollLeft += lane.left - seen.left - seen.width / 2;
}

function showGroups({groups}) {
  const span = (lanes) => `${lanes[0]} to ${lanes.at(-1)}`;
  const rows = groups.map(
      ({lanes, cycles}) => `<tr><td>${span(lanes)}<td>${cycles.length}<td>${
          cycles.map((served) => `<span>${served.join(' ')}</span>`).join(' ')}`);
  document.getElementById('groups').innerHTML =
      `<tr><th>lanes<th>cycles<th>the lanes served in each cycle${rows.join('')}`;
}

// Returns the function that draws the tab anew.
function startLanes() {
  const form = document.getElementById('mapping');
  const knob = form.elements;
  const prediction = document.getElementById('prediction');
  const panel = document.getElementById('warp');
  const svg = panel.querySelector('svg');
  const choice = document.getElementById('lane');
  for (let lane = 0; lane < 32; ++lane) choice.add(new Option(lane));
  keepControls(form);
  const moved = new Map(stored.get('moved lanes'));
  let view;
  let guess;

  function show() {
    if (!view) return;
    const revealed = !knob.hide.checked || guess !== undefined;
    prediction.hidden = !knob.hide.checked;
    const cycles = +view.cycles.toFixed(2);
    const verdict = Math.abs(guess - view.cycles) <= 0.5 ? 'Right. ' : `You predicted ${guess}. `;
    say(document.getElementById('cost'),
        revealed ?
            `${guess === undefined ? '' : verdict}SIMULATED: the fetch takes ${cycles} cycles. ${
                view.why}` :
            `L1 serves ${
                view.groups[0].lanes.length} lanes at a time, and no fetch takes fewer than ${
                + view.least_cycles.toFixed(2)} cycles.`);
    showFigure(
        'texels',
        `The lanes on texels ${view.from[0]} to ${view.to[0] - 1} of rows ${view.from[1]} to ${
            view.to[1] - 1}`,
        'Each framed block is a line, and its letter and colour are its tag bank.' +
            (revealed ? ' Orange lanes meet another of their group in a bank.' : '') +
            (moved.size > 0 ? '' : ' This command measures it on a GPU:'),
        moved.size > 0 ? '' : view.command, () => drawLanes(svg, view, revealed, +choice.value));
    const {x, y, tags, data} = view.lanes[choice.value];
    say(document.getElementById('place'),
        `It reads texel ${x}, ${y}, in tag bank ${'ABCD'[tags % 4]} and data bank ${data}.`);
    showGroups(view);
    document.getElementById('groups').hidden = !revealed;
  }

  let latest;
  async function update() {
    const [path, variant] = knob.way.value.split(' ');
    const options = {
      path,
      tile: knob.tile.value,
      order: knob.order.value,
      angle: knob.angle.value,
      zoom: knob.zoom.value
    };
    if (variant) options[variant === 'lod0' ? 'call' : 'filter'] = variant;
    knob.angle.parentElement.querySelector('output').value = `${knob.angle.value} degrees`;
    stored.set('moved lanes', [...moved]);
    panel.ariaBusy = true;
    const asked = latest =
        ask({ask: 'lanes', options, moved: [...moved].map(([lane, at]) => [lane, ...at])});
    const reply = await asked;
    if (asked !== latest) return;
    panel.ariaBusy = false;
    if (reply.error) return say(document.getElementById('cost'), reply.error, true);
    view = reply;
    show();
    if (moved.size === 0) scrollToLane(svg);
  }

  function change() {
    guess = undefined;
    prediction.reset();
    update();
  }

  function move(x, y) {
    const now = view.lanes[choice.value];
    if (x === now.x && y === now.y) return;
    moved.set(+choice.value, [Math.max(0, x), Math.max(0, y)]);
    change();
  }

  form.addEventListener('input', ({target}) => {
    if (target !== knob.way && target !== knob.hide) moved.clear();
    change();
  });
  prediction.addEventListener('submit', (event) => {
    event.preventDefault();
    guess = prediction.elements.cycles.valueAsNumber;
    show();
  });
  choice.addEventListener('input', show);
  svg.addEventListener('keydown', (event) => {
    const step = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [
                    0, 1
                  ]}[event.key];
    if (!step || !view) return;
    event.preventDefault();
    move(view.lanes[choice.value].x + step[0], view.lanes[choice.value].y + step[1]);
  });
  svg.addEventListener('pointerdown', ({target, pointerId}) => {
    const lane = target.closest('[data-lane]');
    if (!lane) return;
    choice.value = lane.dataset.lane;
    svg.setPointerCapture(pointerId);
    show();
  });
  // A finger on a lane drags it, and anywhere else it scrolls.
  svg.addEventListener(
      'touchstart', (event) => event.target.closest('[data-lane]') && event.preventDefault(),
      {passive: false});
  svg.addEventListener('pointermove', ({clientX, clientY, pointerId}) => {
    if (!svg.hasPointerCapture(pointerId)) return;
    const {left, top, width} = svg.getBoundingClientRect();
    const side = width / (view.to[0] - view.from[0]);
    move(
        view.from[0] + Math.floor((clientX - left) / side),
        view.from[1] + Math.floor((clientY - top) / side));
  });
  return update;
}
