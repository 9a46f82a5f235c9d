// Sets the page up, opens a mystery cache, and shows one section at a time.

const sections = [...document.querySelectorAll('main > section')];
// The functions that draw the interactive tabs, once the engine has started.
const updates = {};

function showSection() {
  const shown = sections.find(({id}) => `#${id}` === location.hash) ?? sections[0];
  for (const section of sections) section.hidden = section !== shown;
  for (const link of document.querySelectorAll('nav a'))
    link.ariaCurrent = link.hash === `#${shown.id}` ? 'page' : null;
  shown.querySelectorAll('textarea').forEach(fitRows);
  updates[shown.id]?.();
  return shown.querySelector('h1');
}

addEventListener('hashchange', () => Object.assign(showSection(), {tabIndex: -1}).focus());
addEventListener('resize', showSection);
// The handouts can be read while the engine starts.
showSection();

const {paths, questions, error} = await ask({ask: 'setup'});
if (error) throw new Error(document.getElementById('state').textContent = error);

const mysterySection = document.getElementById('mystery');
let mystery;

async function openMystery(text) {
  const reply = await ask({ask: 'open', mystery: text});
  const state = document.getElementById('cache-state');
  if (reply.error)
    return say(
        state,
        `That file cannot be opened: ${reply.error}.${
            mystery ? ' The earlier cache is still open.' : ''}`,
        true);
  mystery = text;
  stored.set('mystery', text);
  say(state,
      `The ${reply.sealed ? 'sealed ' : ''}cache of ${
          reply.student} is open. The commands below run on it, and the bench offers it too.`);
  for (const output of mysterySection.querySelectorAll('.command pre')) output.hidden = true;
  addSheet(
      mysterySection.querySelector('[data-sheet]'), reply.questions, {mystery},
      `mystery ${reply.stamp}`);
}

for (const section of document.querySelectorAll('[data-lab]')) {
  const {lab} = section.dataset;
  const student = {key: 'student', ask: 'your student ID, if you hand this in'};
  for (const place of section.querySelectorAll('[data-command]'))
    addCommand(place, (command) => (command.includes('mystery:') ? {mystery} : {}));
  addSheet(
      section.querySelector('[data-sheet]'), [...questions[lab], student], {lab}, `lab ${lab}`);
}
for (const place of mysterySection.querySelectorAll('[data-command]'))
  addCommand(place, () => (mystery ? {mystery} : {error: 'First open your .cache file, above.'}));

document.getElementById('cache-file')
    .addEventListener('change', async ({target}) => openMystery(await takeText(target)));
document.getElementById('forget').addEventListener('click', () => {
  if (!confirm('Forget every answer and your mystery cache in this tab?')) return;
  stored.forget();
  location.reload();
});
if (stored.get('mystery')) await openMystery(stored.get('mystery'));

updates.bench = startBench(paths, () => mystery);
updates.lanes = startLanes();
showSection();
document.getElementById('state').hidden = true;
