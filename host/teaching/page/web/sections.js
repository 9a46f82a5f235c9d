// Shows one section at a time, each at the place where the student left it.

const sections = [...document.querySelectorAll('main > section')];
// The functions that draw the interactive tabs, once the engine has started.
const updates = {};
let shown;

function drawSection() {
  shown.querySelectorAll('textarea').forEach(fitRows);
  updates[shown.id]?.();
}

const keepPlace = () => stored.set(`place in ${shown.id}`, scrollY);
const returnToPlace = () => scrollTo(0, stored.get(`place in ${shown.id}`) ?? 0);

function showSection() {
  shown = sections.find(({id}) => `#${id}` === location.hash) ?? sections[0];
  for (const section of sections) section.hidden = section !== shown;
  for (const link of document.querySelectorAll('nav a'))
    link.ariaCurrent = link.hash === `#${shown.id}` ? 'page' : null;
  drawSection();
  returnToPlace();
}

// Shows the first section. Returns the function to call when the page has all of its contents.
function startSections() {
  history.scrollRestoration = 'manual';
  showSection();
  addEventListener('hashchange', () => {
    keepPlace();
    showSection();
    Object.assign(shown.querySelector('h1'), {tabIndex: -1}).focus({preventScroll: true});
  });
  // A phone's height changes whenever its keyboard or its address bar comes and goes.
  let width = innerWidth;
  addEventListener('resize', () => {
    if (width !== innerWidth) drawSection();
    width = innerWidth;
  });
  addEventListener('pagehide', keepPlace);
  let moved = false;
  for (const input of ['wheel', 'pointerdown', 'keydown'])
    addEventListener(input, () => moved = true, {once: true, passive: true});
  return () => {
    drawSection();
    if (!moved) returnToPlace();
  };
}
