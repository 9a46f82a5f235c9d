// Draws each figure from the Vega-Lite specification and the rows in its script element.
'use strict';

// Okabe and Ito's colours, which colour-blind readers can tell apart, without black and yellow.
const colours = [
  '#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#8a8a8a', '#a89b00', '#8e6fd8'
];

// The width of A4 between the page's margins, at which a label of 12 px is printed at 9 pt.
const printedWidth = 680;

// Text and rules take the page's own colour, so one drawing serves light, dark and print.
function theme(narrow) {
  const text = {
    labelColor: 'currentColor',
    titleColor: 'currentColor',
    labelFontSize: 12,
    titleFontSize: 12,
    titleFontWeight: 'normal'
  };
  return {
    background: null,
    font: 'system-ui, sans-serif',
    view: {stroke: null},
    axis: {
      ...text,
      domainColor: '#888',
      tickColor: '#888',
      gridColor: '#888',
      gridOpacity: 0.2,
      labelOverlap: 'greedy',
      labelSeparation: 6,
      labelLimit: narrow ? 130 : 300
    },
    legend: {
      ...text,
      orient: 'top',
      columns: narrow ? 3 : 0,
      gradientLength: 220,
      titleLimit: 340,
      labelLimit: 240,
      symbolOpacity: 1
    },
    range: {category: colours},
    mark: {tooltip: true, color: colours[0]},
    rule: {color: 'currentColor'},
    text: {color: 'currentColor', fontSize: 12},
  };
}

const named = (rows, columns) =>
    rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));

// Vega-Lite draws one legend for colours and shapes only if both list the same series.
function listSeries(part, rows) {
  for (const channel of [part.encoding?.color, part.encoding?.shape]) {
    if (channel?.type === 'nominal')
      channel.scale ??= {domain: [...new Set(rows.map((row) => row[channel.field]))]};
  }
  part.layer?.forEach((layer) => listSeries(layer, rows));
}

// A plot that names a field as its `rows` is as high as that field's numbers need, and is left out
// if there are none.
function sizeRows(plot, data) {
  const field = plot.usermeta?.rows;
  if (!field) return [plot];
  const {size} = new Set(data.map((row) => row[field]).filter(Number.isFinite));
  return size === 0 ? [] : [{...plot, height: Math.max(120, Math.min(11 * size, 420))}];
}

function specification(spec, view, width) {
  const {columns, mark_columns = [], square} = spec.usermeta;
  const datasets = {data: named(view.data, columns), marks: named(view.marks, mark_columns)};
  const whole = {
    ...structuredClone(spec),
    datasets,
    config: theme(width < 600),
    width,
    autosize: {type: 'fit-x', contains: 'padding'}
  };
  listSeries(whole, datasets.data);
  if (spec.vconcat) {
    whole.vconcat = whole.vconcat.flatMap((plot) => sizeRows(plot, datasets.data));
    // Vega-Lite cannot fit stacked plots to a width, so room is left for their axes.
    for (const plot of whole.vconcat) plot.width = width - 70;
    whole.autosize = 'pad';
    delete whole.width;
  }
  if (spec.height?.step) {
    // Vega-Lite cannot both fit the width and step the height.
    const {y, yOffset = {}} = spec.encoding;
    const count = (field) => new Set(datasets.data.map((row) => row[field])).size;
    whole.height =
        spec.height.step * count(y.field) * (count(yOffset.field) + (yOffset.field ? 0.5 : 0));
  }
  if (square) {
    const [across, down] =
        square.map((name) => 1 + Math.max(...datasets.data.map((row) => row[name])));
    const side = Math.min(24, (width - 12) / across);
    Object.assign(
        whole, {width: side * across, height: Math.max(side, 20) * down, autosize: 'pad'});
  }
  return whole;
}

// A cell that a spreadsheet would take for a formula is marked as text.
function csvCell(value) {
  if (typeof value === 'number') return String(value);
  const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return /[",;\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// All that a view draws, in one table. If it has marks, `layer` tells their rows from the data's.
function csvOf({columns, mark_columns = [], layers = ['data', 'marks']}, view, kind) {
  const marked = view.marks.length > 0;
  const header =
      ['kind', 'view', ...new Set(marked ? ['layer', ...columns, ...mark_columns] : columns)];
  const rows = [named(view.data, columns), named(view.marks, mark_columns)].flatMap(
      (part, i) => part.map((row) => ({kind, view: view.label, layer: layers[i], ...row})));
  return [header, ...rows.map((row) => header.map((name) => row[name] ?? ''))]
      .map((cells) => `${cells.map(csvCell).join(',')}\n`)
      .join('');
}

// A file's name has at most 255 bytes. Views that this would give one name are numbered.
function fileName(figure, views, view) {
  const words = ({label}) => label.replace(/\W+/g, '-').slice(0, 200).replace(/-$/, '');
  const alike = views.filter((other) => words(other) === words(view));
  const number = alike.length > 1 ? `-${alike.indexOf(view) + 1}` : '';
  return `${figure.id.replace('chart', 'texprobe')}-${words(view)}${number}`;
}

function save(name, type, text) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], {type}));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10000);
}

// What the reader has chosen lasts as long as the tab, unless the browser forbids that.
function remember(key, value) {
  try {
    sessionStorage.setItem(`${location.pathname}#${key}`, value);
  } catch {
    // The page works without it.
  }
}

function recall(key) {
  try {
    return sessionStorage.getItem(`${location.pathname}#${key}`);
  } catch {
    return null;
  }
}

// The drop-down lists that choose among `views`. One is left out if the others tell the views apart
// without it.
function controlsFor(names, views) {
  const distinct = (kept) =>
      new Set(views.map((view) => kept.map((i) => view.choices[i]).join())).size;
  let kept = [...names.keys()];
  for (const i of [...kept].reverse()) {
    const others = kept.filter((other) => other !== i);
    if (distinct(others) === views.length) kept = others;
  }
  const controls = kept.length === 0 ?
      [{name: 'experiment', whole: true, of: (view) => view.label}] :
      kept.map((i) => ({
                 name: names[i].replace('_bytes', '').replace('carveout', 'carve-out'),
                 of: (view) => view.choices[i]
               }));
  for (const control of controls) {
    control.texts = [...new Set(views.map(control.of))];
    if (control.texts.every((text) => /^(\d+|one lane|-)$/.test(text)))
      control.texts.sort((a, b) => (+a || 0) - (+b || 0));
    // Going back in the browser must not restore a choice that the chart knows nothing of.
    control.select = Object.assign(
        document.createElement('select'),
        {name: control.name, autocomplete: 'off', disabled: control.texts.length < 2});
  }
  return controls;
}

// Sets each list to its text in `choices`. What no view has beside the other lists' is set apart.
function fillControls(controls, views, choices) {
  for (const [i, {select, texts, of}] of controls.entries()) {
    const fits = (view) => controls.every((other, j) => j === i || other.of(view) === choices[j]);
    const present = new Set(views.filter(fits).map(of));
    const options = (wanted) =>
        texts.filter((text) => present.has(text) === wanted).map((text) => new Option(text, text));
    const absent = Object.assign(document.createElement('optgroup'), {label: 'not available'});
    absent.append(...options(false));
    select.replaceChildren(...options(true), ...absent.children.length > 0 ? [absent] : []);
    select.value = choices[i];
  }
}

// Adds the lists to `figure`, and calls `show` with each view that the reader chooses. A list never
// moves another: if there is no such view, the figure says so and offers the nearest.
function addControls(figure, names, views, show) {
  const controls = controlsFor(names, views);
  const offer = figure.querySelector('.missing button');
  const choose = (view) => {
    fillControls(controls, views, controls.map(({of}) => of(view)));
    figure.classList.remove('lacking');
    remember(figure.id, view.label);
    show(view);
  };
  const change = (changed) => {
    const differing = (view) => controls.filter(({select, of}) => of(view) !== select.value);
    // The earlier a list, the more it matters that its choice stays.
    const likeness = (view) =>
        controls.reduce((sum, {select, of}) => 2 * sum + (of(view) === select.value), 0);
    const nearest = views.filter((view) => changed.of(view) === changed.select.value)
                        .reduce((best, view) => likeness(view) > likeness(best) ? view : best);
    if (differing(nearest).length === 0) return choose(nearest);
    fillControls(controls, views, controls.map(({select}) => select.value));
    figure.classList.add('lacking');
    const changes = differing(nearest).map(({name, of}) => `${name} ${of(nearest)}`);
    offer.textContent = `Show the nearest, with ${changes.join(', ')}`;
    offer.onclick = () => {
      choose(nearest);
      changed.select.focus();
    };
  };
  for (const control of controls) {
    control.select.addEventListener('change', () => change(control));
    const label =
        Object.assign(document.createElement('label'), {className: control.whole ? 'whole' : ''});
    label.append(control.name, control.select);
    figure.querySelector('.save-svg').before(label);
  }
  choose(views.find((view) => view.label === recall(figure.id)) ?? views[0]);
}

function setUp(figure) {
  const {spec, controls, views} = JSON.parse(figure.querySelector('script').textContent);
  const box = figure.querySelector('.chart');
  const kind = document.documentElement.dataset.kind;
  let shown;
  const viewOf = (whole, options) =>
      new vega.View(vega.parse(vegaLite.compile(whole).spec), options);
  let drawing = null;
  let width = 0;
  let printing = false;

  async function draw() {
    width = printing ? printedWidth : box.clientWidth;
    figure.querySelector('code').textContent = shown.command;
    drawing?.finalize();
    drawing = viewOf(specification(spec, shown, width), {renderer: 'svg', container: box});
    await drawing.runAsync();
    figure.dataset.drawn = shown.label;
  }

  figure.querySelector('.save-svg').addEventListener('click', async () => {
    // A picture that leaves the page still says what it shows, and where its data came from.
    const title = {
      text: spec.usermeta.title,
      subtitle: [shown.label, `${document.title} (${kind})`],
      anchor: 'start'
    };
    const whole = {...specification(spec, shown, 900), title, background: 'white'};
    save(
        `${fileName(figure, views, shown)}.svg`, 'image/svg+xml',
        await viewOf(whole, {renderer: 'none'}).toSVG());
  });
  figure.querySelector('.save-csv').addEventListener('click', () => {
    save(`${fileName(figure, views, shown)}.csv`, 'text/csv', csvOf(spec.usermeta, shown, kind));
  });
  figure.hidden = false;
  window.addEventListener('resize', () => !printing && box.clientWidth !== width && draw());
  for (const event of ['beforeprint', 'afterprint']) {
    window.addEventListener(event, () => {
      printing = event === 'beforeprint';
      draw();
    });
  }
  addControls(figure, controls, views, (view) => {
    shown = view;
    draw();
  });
}

document.querySelectorAll('figure').forEach(setUp);
for (const details of document.querySelectorAll('details')) {
  const key = details.closest('section').id;
  details.open = recall(key) === 'true';
  details.addEventListener('toggle', () => remember(key, details.open));
}
