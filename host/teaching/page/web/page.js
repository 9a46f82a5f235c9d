// Sets the page up, and opens a mystery cache. Whatever a student does while the engine starts
// waits for it.

const setup = ask({ask: 'setup'});
const mysterySection = document.getElementById('mystery');
let mystery;

// A cache's outputs are stored under its `key`, so that no other cache shows them.
function addMysteryCommands(key) {
  addCommands(
      mysterySection, key,
      () => (mystery ? {mystery} : {error: 'First open your .cache file, above.'}));
}

async function openMystery(text) {
  const state = document.getElementById('cache-state');
  say(state, 'Opening the cache.');
  const reply = await ask({ask: 'open', mystery: text});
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
  const key = `mystery ${reply.stamp}`;
  addMysteryCommands(key);
  const method = document.getElementById('method');
  method.hidden = false;
  method.lastElementChild.replaceChildren();
  addSheet(
      mysterySection.querySelector('[data-sheet]'), reply.questions, {mystery}, key,
      addNotes([[1, method.lastElementChild]], key));
  drawSection();
}

for (const section of document.querySelectorAll('[data-lab]')) {
  const {lab} = section.dataset;
  const key = `lab ${lab}`;
  addCommands(section, key, (command) => (command.includes('mystery:') ? {mystery} : {}));
  const notes = addNotes(questionsIn(section), key);
  const student = {key: 'student', ask: 'your student ID, if you hand this in'};
  setup.then(
      ({questions}) => questions &&
          addSheet(section.querySelector('[data-sheet]'), [...questions[lab], student], {lab}, key,
                   notes));
}
addMysteryCommands('no cache');

const reopened = stored.get('mystery') && openMystery(stored.get('mystery'));
const cacheFile = document.getElementById('cache-file');
const openChosen = async () => cacheFile.files.length > 0 && openMystery(await takeText(cacheFile));
cacheFile.addEventListener('change', openChosen);
// A file may have been chosen while the page was still loading.
openChosen();
document.getElementById('forget').addEventListener('click', () => {
  if (!confirm('Forget your answers, notes, outputs and mystery cache in this tab?')) return;
  stored.forget();
  location.reload();
});
updates.lanes = startLanes();
const completeSection = startSections();

const {paths, error} = await setup;
if (error) throw new Error(document.getElementById('state').textContent = error);
await reopened;
updates.bench = startBench(paths, () => mystery);
document.getElementById('state').hidden = true;
completeSection();
