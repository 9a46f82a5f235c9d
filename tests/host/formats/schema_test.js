// Holds real output to the JSON Schemas. Usage: schema_test.js TEXPROBE. Status 77 is a skip.
'use strict';

const assert = require('node:assert/strict');
const {execFileSync} = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

try {
  require.resolve('ajv');
} catch {
  console.log('skipped: ajv is not installed');
  process.exit(77);
}
const Ajv = require('ajv/dist/2020');

const root = path.join(__dirname, '../../..');
const read = (...parts) => fs.readFileSync(path.join(root, ...parts), 'utf8');
const texprobe = (line, input) => JSON.parse(execFileSync(
    'sh', ['-c', `cat | "$0" ${line} --quiet`, process.argv[2]],
    {input: input ?? '', maxBuffer: 1 << 28}));

// The published schemas allow the fields of later releases. Here a field that they lack is a fault.
function validator(name) {
  const closed = (key, value) => value?.type === 'object' && value.properties ?
      {...value, additionalProperties: false} :
      value;
  const ajv = new Ajv({strictTypes: false});
  const validate = ajv.compile(JSON.parse(read('schemas', `${name}.schema.json`), closed));
  return (document) => validate(document) ? '' : ajv.errorsText(validate.errors);
}
const recordingFaults = {
  'texprobe.recording/1': validator('recording-1'),
  'texprobe.recording/2': validator('recording-2')
};
const recordingFault = (recording) => recordingFaults[recording.schema](recording);
const findingsFault = validator('findings-1');

const recordings = new Map();
for (const folder of ['data', 'tests/fixtures']) {
  for (const file of fs.readdirSync(path.join(root, folder)).filter((f) => f.endsWith('.json')))
    recordings.set(file, JSON.parse(read(folder, file)));
}
assert.ok(recordings.size >= 6);
for (const line
         of ['probe size --device model:interrupts=1 --note x', 'probe reuse --device model',
             'probe bandwidth --device model', 'advise rotate --device model',
             'probe size --device replay:builtin:h100'])
  recordings.set(line, texprobe(`${line} --record -`));

const statuses = new Set();
function checkFindings(name, input) {
  const findings = texprobe('analyze /dev/stdin --json -', input);
  assert.equal(findingsFault(findings), '', name);
  for (const estimate of findings.estimates) statuses.add(estimate.status);
  return findings;
}
for (const [name, recording] of recordings) {
  assert.equal(recordingFault(recording), '', name);
  checkFindings(name, JSON.stringify(recording));
}
const findings = checkFindings('a flat curve', '1024,30\n2048,30\n4096,30\n8192,30\n16384,30\n');
assert.equal(statuses.size, 4);



const broken = structuredClone(recordings.get('recording-1.json'));
broken.series[0].common.texel_bytes = 3;
assert.match(recordingFault(broken), /texel_bytes/);
findings.estimates[0].status = 'undetermined';
assert.notEqual(findingsFault(findings), '');

// A launch's reader refuses unknown fields, so its schema is closed as it is published.
const isLaunch = new Ajv({strictTypes: false, strictTuples: false})
                     .compile(JSON.parse(read('schemas', 'launch-1.schema.json')));
const launchWith = (argument) => ({
  schema: 'texprobe.launch/1',
  grid: 4,
  block: [8, 8],
  arguments: [argument],
  constants: {'a::view': 'view.npy', table: argument}
});
for (const argument
         of [{value: [1, 2.5], type: 'float32'}, {value: true, type: 'bool'},
             {zeros: [4, 4], type: 'uint8', buffer: 'out'}, {array: 'a.npy', offset_bytes: 8},
             {surface: 'a.npy', channels: 2, layered: true},
             {texture: 'a.npy', channels: 4, memory: 'array', read: 'normalized', border: [0]},
             {texture: 'a.npy', memory: 'pitched', pitch_bytes: 512, address: ['wrap', 'border']},
             {bytes: 'a.bin', fields: [{at_byte: 8, texture: 'a.npy', filter: 'linear'}]}])
  assert.ok(isLaunch(launchWith(argument)), JSON.stringify(argument));
for (const argument
         of [{}, {value: 1}, {value: 1.5, type: 'int32'}, {value: 1, type: 'float16'},
             {array: 'a.npy', at_byte: 0}, {array: 'a.npy', texture: 'a.npy'},
             {surface: 'a.npy', filter: 'linear'}, {texture: 'a.npy', channels: 3},
             {texture: 'a.npy', pitch_bytes: 512}, {bytes: 'a.bin', fields: [{array: 'a.npy'}]},
             {bytes: 'a.bin', fields: [{at_byte: 4, array: 'a.npy'}]}])
  assert.ok(!isLaunch(launchWith(argument)), JSON.stringify(argument));
console.log(`held ${recordings.size} recordings and their findings to the schemas`);
