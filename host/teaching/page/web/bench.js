// The bench's controls, and the words around its pictures.

const series = (first, last, next) =>
    (first > last ? [] : [first, ...series(next(first), last, next)]);
const KiB = 1024;
const bytesText = (bytes) =>
    (bytes >= KiB * KiB && bytes % (KiB * KiB) === 0 ? `${bytes / KiB / KiB} MiB` :
                                                       `${bytes / KiB} KiB`);

// Each slider's stops, where it starts, and how it reads. Whole warps get footprints that lie well
// within one level, since a cost has no clear meaning between two.
const sliders = {
  lane: {
    footprint: [series(4 * KiB, 512 * KiB, (bytes) => bytes + 2 * KiB), 128 * KiB, bytesText],
    stride: [[8, 16, 32, 64, 128, 256, 384, 512, 640, 1024], 128, (bytes) => `${bytes} B`],
  },
  warps: {
    footprint:
        [[16, 32, 8 * KiB, 16 * KiB, 256 * KiB].map((kib) => kib * KiB), 8 * KiB * KiB, bytesText],
    spread: [
      series(1, 1024, (s) => 2 * s), 32, (texels) => (texels === 1 ? '1 texel' : `${texels} texels`)
    ],
    warps: [[1, 2, 4, 8, 12, 16, 24, 32, 48, 64], 32, String],
  },
};

const pathWords = {
  global: 'ordinary loads',
  ldg: 'read-only loads',
  tex1d: 'a 1D texture',
  pitch2d: 'a 2D texture, in rows',
  array2d: 'a 2D texture, in tiles',
  array3d: 'a 3D texture',
  layered: 'a stack of 2D textures',
  surface: 'a 2D array, unfiltered',
};

function showFigure(id, caption, note, command, draw) {
  const figure = document.getElementById(id);
  figure.querySelector('figcaption').textContent = caption;
  figure.querySelector('svg').setAttribute('aria-label', caption);
  figure.querySelector('.note').textContent = note;
  // A line must not break within a word such as --raw.
  const word = (text) => Object.assign(document.createElement('span'), {textContent: text});
  figure.querySelector('code')?.replaceChildren(
      ...command.split(/( )/).map((text) => text === ' ' ? text : word(text)));
  draw(figure.querySelector('svg'));
}

function showViews({banner, here, curve, picture}) {
  const alone = here.spread === 0;
  // The terminal rounds an exact quarter down to the even digit, and toFixed would round it up.
  const tenths = (number) => (number % 1 === 0.25 ? number - 0.05 : number).toFixed(1);
  say(document.getElementById('reading'),
      `${banner}. ` +
          (alone ? `${tenths(100 * here.slow_share)}% of the fetches miss, and a fetch takes ${
                       tenths(here.cycles)} cycles on average.` :
                   `A warp waits ${tenths(here.cycles)} cycles for a fetch, which costs the SM ${
                       tenths(here.cost_cycles)}.`));
  const repeat = `This command prints the view${
      picture ? ', and without --device it measures your GPU' : ''}:`;
  const yardstick = alone ?
      '' :
      'The dashed line is the cost of spread 32 along x, where the lanes read neighbouring texels. ';
  showFigure(
      'curve', alone ? 'Misses at each footprint' : 'The cost at each spread',
      `The large dot is your setting. ${yardstick}${repeat}`, curve.command,
      (svg) => drawCurve(svg, curve, here));
  showFigure(
      'histograms', alone ? 'How long the fetches took' : 'How long each warp\'s fetches took',
      repeat, here.command, (svg) => drawHistograms(svg, here.histograms));
  if (!picture) {
    showFigure(
        'picture', 'The inside of a mystery cache is hidden', '', '',
        (svg) => fill(svg, 0, () => ''));
    return;
  }
  const count = (of) => picture.sets.reduce((sum, set) => sum + of(set), 0).toLocaleString('en');
  showFigure(
      'picture',
      `L1 now holds ${count((set) => set.sectors.length)} lines. Of its ${count(() => 1)} sets, ` +
          `${count((set) => set.sectors.length > 0)} are in use and ${
              count((set) => set.misses > 0)} had misses.`,
      'Each small stack is a set, and each cell has room for a line, filled as far as its sectors are present. ' +
          'Sets with misses are orange, and the others blue. Only a simulation can show this.',
      '', (svg) => drawCache(svg, picture));
}

// Returns the function that draws the bench anew. `mystery` gives the open .cache file, if any.
function startBench(paths, mystery) {
  const form = document.getElementById('knobs');
  const knob = form.elements;
  for (const {name} of paths)
    knob.path.add(new Option(`${name}: ${pathWords[name]}`, name, false, name === 'tex1d'));
  keepControls(form);
  form.inert = false;
  const chosen = stored.get('sliders') ?? {lane: {}, warps: {}};

  function readKnobs(moved) {
    const reader = knob.reader.value;
    const values = chosen[reader];
    for (const label of form.querySelectorAll('[data-for]'))
      label.hidden = label.dataset.for !== reader;
    for (const [name, [stops, usual, textOf]] of Object.entries(sliders[reader])) {
      const slider = knob[name];
      values[name] = slider === moved ? stops[slider.value] : values[name] ?? usual;
      slider.max = stops.length - 1;
      slider.value = stops.indexOf(values[name]);
      slider.setAttribute('aria-valuetext', textOf(values[name]));
      slider.labels[0].querySelector('output').value = textOf(values[name]);
    }
    stored.set('sliders', chosen);
    const {axes} = paths.find(({name}) => name === knob.path.value);
    for (const option of knob.axis.options) option.disabled = option.index >= axes;
    if (knob.axis.selectedIndex >= axes) knob.axis.selectedIndex = 0;
    document.getElementById('device-choice').hidden = !mystery();
    return {
      ask: 'bench',
      path: knob.path.value,
      axis: knob.axis.value,
      footprint_bytes: values.footprint,
      stride_bytes: values.stride,
      spread: values.spread,
      warps: values.warps,
      mystery: knob.device.value === 'mystery' ? mystery() : undefined,
    };
  }

  // While one answer is awaited, only the last of any further changes is kept.
  const views = document.getElementById('views');
  let wanted;
  async function update(event) {
    wanted = readKnobs(event?.target);
    if (views.getAttribute('aria-busy') === 'true') return;
    views.setAttribute('aria-busy', true);
    for (let asked; asked !== wanted;) {
      asked = wanted;
      const reply = await ask(asked, 'the bench');
      for (const figure of views.querySelectorAll('figure')) figure.hidden = 'error' in reply;
      if (reply.error)
        say(document.getElementById('reading'), reply.error, true);
      else
        showViews(reply);
    }
    views.setAttribute('aria-busy', false);
  }
  form.addEventListener('input', update);
  // A finger cannot hit one of the footprint's many stops.
  for (const button of form.querySelectorAll('[data-step]'))
    button.addEventListener('click', () => {
      knob.footprint.stepUp(+button.dataset.step);
      update({target: knob.footprint});
    });
  // The first use of a path searches for its capacity. Doing that now keeps later changes quick.
  setTimeout(async () => {
    for (const {name} of paths)
      await ask({
        ask: 'run',
        command: `probe spread --path ${name} --spread 32 --raw --device twin:builtin:h100`,
        columns: 80
      });
  });
  return update;
}
