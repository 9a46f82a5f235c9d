// Puts the engine, the handouts and the page's own files into one HTML file.
// Usage: bundle.js ENGINE.js TOOLS VERSION OUTPUT, where TOOLS holds node_modules/marked.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const {gzipSync} = require('node:zlib');

const [engine, tools, version, output] = process.argv.slice(2);
const {Marked} = require(require.resolve('marked', {paths: [tools]}));
const labs = path.join(__dirname, '../../../labs');
const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');
const own = (name) => read(__dirname, 'web', name);
const escaped = (text) => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);

// The page's script makes a form of each element that is left empty here.
const renderer = {
  code({text, lang}) {
    if (lang !== 'sh') return `<pre tabindex="0">${escaped(text)}</pre>`;
    if (text.includes('texprobe lab sheet')) return '<div data-sheet></div>';
    const commands = text.replace(/ \\\n */g, ' ').split('\n');
    if (commands.every((command) => command.startsWith('texprobe ')))
      return commands.map((command) => `<div data-command="${escaped(command)}"></div>`).join('');
    return `<pre tabindex="0">${
        escaped(text)}</pre><p class="note">This step needs a terminal.</p>`;
  },
  paragraph: ({raw}) => (raw.startsWith('**In a terminal') ? '' : false),
};
const markdown = new Marked({renderer});

const handouts =
    fs.readdirSync(labs)
        .filter((name) => /^\d.*\.md$/.test(name))
        .sort()
        .map((name) => ({number: name.split('-')[0], html: markdown.parse(read(labs, name))}));
const packed = (file) => gzipSync(fs.readFileSync(file), {level: 9}).toString('base64');
const parts = {
  version,
  style: own('page.css'),
  links: handouts.map(({number}) => `<a href="#lab${number}">Lab ${number}</a>`).join('\n'),
  labs: handouts
            .map(
                ({number, html}) =>
                    `<section id="lab${number}" data-lab="${number}" hidden>${html}</section>`)
            .join('\n'),
  mystery: markdown.parse(read(labs, 'mystery.md').replace(/^# .*/, '')),
  wasm: packed(engine.replace(/\.js$/, '.wasm')),
  glue: packed(engine),
  script: [
    'stored.js', 'engine.js', 'drawing.js', 'bench.js', 'lanes.js', 'commands.js', 'notes.js',
    'sheets.js', 'sections.js', 'page.js'
  ].map(own).join('\n'),
};
fs.writeFileSync(output, own('page.html').replace(/@(\w+)@/g, (mark, name) => parts[name]));
