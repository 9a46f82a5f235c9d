// The boxes in which a student writes predictions and explanations. They are saved with the sheet.

// The handout's numbered questions, each with its number.
const questionsIn = (section) => [...section.querySelectorAll('ol')].flatMap(
    (list) => [...list.children].map((item, i) => [list.start + i, item]));

// Puts a box into each of `places`, which are pairs of a question's number and an element. `key` is
// that of their sheet.
function addNotes(places, key) {
  const notesKey = `${key} notes`;
  let texts = stored.get(notesKey) ?? {};
  const boxes = new Map();
  for (const [number, place] of places) {
    const note = place.appendChild(copyOf('note'));
    const box = note.querySelector('textarea');
    box.ariaLabel = `What you write on question ${number}`;
    box.value = texts[number] ?? '';
    box.addEventListener('input', () => {
      texts = {...texts, [number]: box.value};
      fitRows(box);
      markUnsaved(key, true);
      const kept = stored.set(notesKey, texts);
      say(note.querySelector('span'), kept ? '' : notKept, !kept);
    });
    boxes.set(number, box);
  }
  return {
    texts: () => texts,
    replace(opened) {
      texts = opened;
      stored.set(notesKey, texts);
      for (const [number, box] of boxes) {
        box.value = texts[number] ?? '';
        fitRows(box);
      }
    },
  };
}
