// The commands in the handouts, which a student may change and run.

const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

// As many as fit, but a table needs 40.
function columnsOf(pre) {
  const pen = document.createElement('canvas').getContext('2d');
  const {fontSize, fontFamily} = getComputedStyle(pre);
  pen.font = `${fontSize} ${fontFamily}`;
  return Math.max(
      40, Math.min(80, Math.floor((pre.clientWidth - 10) / pen.measureText('0').width)));
}

// A longer text scrolls.
const mostRows = 12;

function fitRows(text) {
  text.rows = 1;
  while (text.scrollHeight > text.clientHeight + 2 && text.rows < mostRows) ++text.rows;
}

// A longer output is not kept for a reload, so that outputs cannot crowd answers out of the
// storage.
const mostKeptLetters = 30000;

// The command and its output are stored under `key`. `more` gives what else its request needs.
function addCommand(place, key, more) {
  const form = copyOf('command');
  const {command: text, run: button} = form.elements;
  const output = form.querySelector('pre');
  let result = stored.get(key)?.result;
  let running;

  function show() {
    button.textContent = running ? 'Stop' : 'Run';
    output.hidden = !running && !result;
    output.ariaBusy = Boolean(running);
    if (running)
      say(output, 'Running.');
    else if (result)
      say(output, result.text ?? result.error, 'error' in result);
    form.querySelector('.stale').hidden = !result?.text || running || result.command === text.value;
    stored.set(
        key,
        {typed: text.value, result: result?.text?.length > mostKeptLetters ? undefined : result});
  }

  async function run() {
    const command = text.value;
    const extra = more(command);
    output.hidden = false;
    const request = {ask: 'run', command, columns: columnsOf(output), ...extra};
    running?.stop();
    const own = running = extra.error ? undefined : ask(request, command);
    result = undefined;
    show();
    const reply = await own ?? extra;
    if (own !== running) return;
    running = undefined;
    result = {...reply, command};
    show();
  }

  text.value =
      stored.get(key)?.typed ?? place.querySelector('textarea')?.value ?? place.dataset.command;
  text.addEventListener('input', () => {
    fitRows(text);
    show();
  });
  text.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    run();
  });
  button.addEventListener('click', () => running ? running.stop() : run());
  place.replaceChildren(form);
  show();
}

function addCommands(section, key, more) {
  for (const [i, place] of section.querySelectorAll('[data-command]').entries())
    addCommand(place, `${key} command ${i}`, more);
}
