// What outlasts a reload. It belongs to this tab alone, so neither another tab nor the browser's
// next user meets it. A browser may refuse to store anything, and the page works all the same.
const stored = {
  prefix: 'texprobe-labs:',
  get(key) {
    try {
      return JSON.parse(sessionStorage.getItem(this.prefix + key));
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      sessionStorage.setItem(this.prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },
  forget() {
    try {
      for (const key of Object.keys(sessionStorage))
        if (key.startsWith(this.prefix)) sessionStorage.removeItem(key);
    } catch {
      // Then nothing was stored.
    }
  },
};

// "Back" and "reopen the closed tab" bring a tab's storage back, perhaps for somebody else. A
// reload returns at once, and no change of students is this quick.
const longestAbsenceMs = 10000;

// Returns whether the page was left for too long, and has forgotten its student.
function forgetAfterAbsence(returnedAt) {
  const tooLong = returnedAt - (stored.get('left') ?? returnedAt) > longestAbsenceMs;
  if (tooLong) stored.forget();
  stored.set('left', null);
  return tooLong;
}

// The time that the page took to load is no absence.
forgetAfterAbsence(Date.now() - performance.now());
addEventListener('pagehide', () => stored.set('left', Date.now()));
addEventListener('pageshow', ({persisted}) => {
  if (!persisted || !forgetAfterAbsence(Date.now())) return;
  document.body.hidden = true;
  location.reload();
});
addEventListener('beforeunload', (event) => {
  if (stored.get('unsaved')?.length > 0) event.preventDefault();
});

const notKept = 'This browser will not keep what you write, so save the sheet before you leave.';

// Records whether the sheet `key` has text that is in no file, which closing the tab would lose.
function markUnsaved(key, unsaved) {
  const others = (stored.get('unsaved') ?? []).filter((other) => other !== key);
  stored.set('unsaved', unsaved ? [...others, key] : others);
}

// Keeps the settings of the named controls of `form`, and puts back those from before a reload.
function keepControls(form) {
  const kept = stored.get(form.id);
  for (const control of kept ? form.querySelectorAll('[name]') : []) {
    if (control.type === 'checkbox' || control.type === 'radio')
      control.checked = kept[control.name] === control.value;
    else
      control.value = kept[control.name] ?? control.value;
  }
  form.addEventListener('input', () => stored.set(form.id, Object.fromEntries(new FormData(form))));
}
