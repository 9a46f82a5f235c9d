// The commands and answer sheets in the handouts.

const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

// As many as fit, but a table needs 40.
function columnsOf(pre) {
  const pen = document.createElement('canvas').getContext('2d');
  const {fontSize, fontFamily} = getComputedStyle(pre);
  pen.font = `${fontSize} ${fontFamily}`;
  return Math.max(
      40, Math.min(80, Math.floor((pre.clientWidth - 18) / pen.measureText('0').width)));
}

function fitRows(text) {
  text.rows = 1;
  while (text.scrollHeight > text.clientHeight + 2 && text.rows < 8) ++text.rows;
}

// `more` gives what else the request for a command needs.
function addCommand(place, more) {
  const form = place.appendChild(copyOf('command'));
  const text = form.elements.command;
  const output = form.querySelector('pre');
  text.value = place.dataset.command;
  text.addEventListener('input', () => fitRows(text));
  text.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    output.hidden = false;
    output.setAttribute('aria-busy', true);
    say(output, 'Running. To stop it, reload the page.');
    const extra = more(text.value);
    const reply = extra.error ?
        extra :
        await ask({ask: 'run', command: text.value, columns: columnsOf(output), ...extra});
    say(output, reply.text ?? reply.error, 'error' in reply);
    output.setAttribute('aria-busy', false);
  });
}

function saveFile(name, text) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], {type: 'text/csv'}));
  link.download = name;
  link.click();
}

// The text of the file chosen in `input`, which then does not show its name to the next user.
async function takeText(input) {
  // A cache or a sheet is some hundred bytes.
  const text = await input.files[0].slice(0, 65536).text();
  input.value = '';
  return text;
}

// `about` names the lab or the mystery cache, and the answers are stored under `key`.
function addSheet(place, questions, about, key) {
  const form = copyOf('sheet');
  const state = form.querySelector('[role=status]');
  const rows = {};
  for (const question of questions) {
    const row = rows[question.key] =
        form.querySelector('.questions').appendChild(copyOf('question'));
    row.querySelector('span').textContent = `Give ${question.ask}:`;
    Object.assign(
        row.querySelector('input'),
        {name: question.key, value: stored.get(key)?.[question.key] ?? ''});
  }
  const answers = () => Object.fromEntries(new FormData(form));
  const showHint = ({key, verdict, hint, passes}) => {
    const shown = rows[key].querySelector('.hint');
    shown.textContent = `${verdict}. ${hint}`;
    shown.classList.toggle('passes', passes);
  };
  form.querySelector('.questions').addEventListener('input', ({target}) => {
    rows[target.name].querySelector('.hint').textContent = '';
    noteUnsaved(key, true);
    const kept = stored.set(key, answers());
    say(state,
        kept ? '' : 'This browser will not keep your answers, so save the sheet before you leave.',
        !kept);
  });
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    say(state, 'Checking.');
    const {feedback, error} = await ask({ask: 'check', answers: answers(), ...about});
    if (error) return say(state, error, true);
    feedback.forEach(showHint);
    const failed = feedback.filter(({passes}) => !passes).length;
    const fine = about.lab ?
        'No answer needs another look.' :
        'Every answer is readable. Whether it is right shows only when it is graded.';
    say(state, failed === 0 ? fine : `Look again at ${failed} of the ${feedback.length} answers.`,
        failed > 0);
  });
  form.querySelector('.save').addEventListener('click', async () => {
    const {name, text, feedback, error} = await ask({ask: 'sheet', answers: answers(), ...about});
    if (error) return say(state, error, true);
    saveFile(name, text);
    noteUnsaved(key, false);
    const failed = feedback.filter(({passes}) => !passes);
    failed.forEach(showHint);
    const faults = [
      failed.length > 0 &&
          `${failed.length} of the ${feedback.length} answers cannot earn their marks as they are`,
      about.lab && !answers().student.trim() && 'it has no student ID',
    ].filter(Boolean);
    say(state,
        faults.length > 0 ?
            `Saved as ${name}, but it is not ready to hand in: ${faults.join(', and ')}.` :
            `Saved as ${name}. Hand that file in as it is.`,
        faults.length > 0);
  });
  form.querySelector('[type=file]').addEventListener('change', async ({target}) => {
    const reply = await ask({ask: 'resume', text: await takeText(target), ...about});
    if (reply.error) return say(state, `That file cannot be opened: ${reply.error}.`, true);
    const typed = Object.entries(answers()).filter(([, text]) => text);
    if (typed.some(([name, text]) => text !== reply.answers[name]) &&
        !confirm('Replace the answers on this sheet with those of the file?'))
      return;
    for (const [name, row] of Object.entries(rows)) {
      row.querySelector('input').value = reply.answers[name] ?? '';
      row.querySelector('.hint').textContent = '';
    }
    stored.set(key, answers());
    noteUnsaved(key, false);
    say(state, 'The sheet is open.');
  });
  place.replaceChildren(form);
}
