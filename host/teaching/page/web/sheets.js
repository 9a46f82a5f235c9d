// The answer sheets, which are checked, saved and opened again.

function saveFile(name, text) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], {type: 'text/csv'}));
  link.download = name;
  link.click();
}

// The text of the file chosen in `input`, which then does not show its name to the next user.
async function takeText(input) {
  // No cache or sheet comes near this size.
  const text = await input.files[0].slice(0, 1 << 20).text();
  input.value = '';
  return text;
}

// `about` names the lab or the mystery cache, and the answers are stored under `key`. The `notes`
// are saved and opened with them.
function addSheet(place, questions, about, key, notes) {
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
  const showHint = ({key, verdict, hint}) => {
    const shown = rows[key].querySelector('.hint');
    shown.textContent = `${verdict}. ${hint}`;
    shown.dataset.verdict = verdict;
  };
  form.querySelector('.questions').addEventListener('input', ({target}) => {
    rows[target.name].querySelector('.hint').textContent = '';
    markUnsaved(key, true);
    const kept = stored.set(key, answers());
    say(state, kept ? '' : notKept, !kept);
  });
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    say(state, 'Checking.');
    const checked = answers();
    const {feedback, error} =
        await ask({ask: 'check', answers: checked, ...about}, 'the check of your sheet');
    if (error) return say(state, error, true);
    if (JSON.stringify(answers()) !== JSON.stringify(checked))
      return say(state, 'You changed the sheet while it was being checked. Check it again.', true);
    feedback.forEach(showHint);
    const failed = feedback.filter(({passes}) => !passes).length;
    const fine = about.lab ?
        'No answer needs another look.' :
        'Every answer is one that some mystery cache could have. Whether it is right for yours shows only when it is graded.';
    say(state, failed === 0 ? fine : `Look again at ${failed} of the ${feedback.length} answers.`,
        failed > 0);
  });
  form.querySelector('.save').addEventListener('click', async () => {
    const written = () => ({answers: answers(), notes: notes.texts()});
    const saved = written();
    const {name, text, too_long: tooLong, feedback, error} =
        await ask({ask: 'sheet', ...saved, ...about});
    if (error) return say(state, error, true);
    saveFile(name, text);
    markUnsaved(key, JSON.stringify(written()) !== JSON.stringify(saved));
    const failed = feedback.filter(({passes}) => !passes);
    failed.forEach(showHint);
    const faults = [
      failed.length > 0 && `${failed.length} of the ${feedback.length} answers need another look`,
      tooLong && 'its notes are too long for it to be graded',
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
    const wouldLose = (typed, opened) => Object.entries(typed).some(
        ([name, text]) => text.trim() && text.trim() !== opened[name]?.trim());
    if ((wouldLose(answers(), reply.answers) || wouldLose(notes.texts(), reply.notes)) &&
        !confirm('Replace your answers and notes with those of the file?'))
      return;
    for (const [name, row] of Object.entries(rows)) {
      row.querySelector('input').value = reply.answers[name] ?? '';
      row.querySelector('.hint').textContent = '';
    }
    stored.set(key, answers());
    notes.replace(reply.notes);
    markUnsaved(key, false);
    say(state, 'The sheet is open.');
  });
  place.replaceChildren(form);
}
