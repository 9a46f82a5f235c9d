// Runs texprobe, compiled to WebAssembly, beside the page, so that a long command cannot freeze the
// page and can be stopped. requests.hpp lists the requests.

function unpacked(id) {
  const bytes =
      Uint8Array.from(atob(document.getElementById(id).textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')));
}

// Runs in the worker, whose first message is the engine's code.
function serve() {
  onmessage = ({data: wasmBinary}) => {
    const engine = startEngine({wasmBinary, locateFile: () => ''});
    onmessage = async ({data}) => {
      try {
        postMessage(JSON.parse(
            (await engine).ccall('texprobe_answer', 'string', ['string'], [JSON.stringify(data)])));
      } catch (error) {
        postMessage({error: `the simulation failed (${error.message})`, broken: true});
      }
    };
  };
}

const engineCode = (async () => {
  const script = [await unpacked('glue').text(), `;(${serve})();`];
  return {
    url: URL.createObjectURL(new Blob(script, {type: 'text/javascript'})),
    wasm: await unpacked('wasm').arrayBuffer()
  };
})();

// The requests that await a reply. The worker is busy with the first.
const jobs = [];
let worker;

async function sendFirstJob() {
  const job = jobs[0];
  const {url, wasm} = await engineCode;
  if (!job || job !== jobs[0]) return;
  if (!worker) {
    worker = new Worker(url);
    worker.postMessage(wasm);
  }
  worker.onmessage = ({data}) => finish(job, data);
  worker.postMessage(job.request);
}

function finish(job, reply) {
  const place = jobs.indexOf(job);
  if (place < 0) return;
  jobs.splice(place, 1);
  if (place === 0 && (reply.broken || reply.stopped)) {
    worker?.terminate();
    worker = undefined;
  }
  if (place === 0) sendFirstJob();
  job.resolve(reply);
  showBusy();
}

// Resolves to the reply, and has a method `stop`. A request with a `title` is announced if it takes
// long.
function ask(request, title) {
  const job = {request, title, since: performance.now()};
  job.stop = () => finish(job, {error: 'You stopped this before it had finished.', stopped: true});
  const reply = new Promise((resolve) => job.resolve = resolve);
  if (jobs.push(job) === 1) sendFirstJob();
  setTimeout(showBusy, patienceMs + 1);
  return Object.assign(reply, {stop: job.stop});
}

// A shorter wait passes without a sign, which would only flicker.
const patienceMs = 400;

function showBusy() {
  const job = jobs.find(({title, since}) => title && performance.now() - since >= patienceMs);
  const sign = document.getElementById('busy');
  sign.hidden = !job;
  sign.querySelector('span').textContent = job ? `Busy with ${job.title}` : '';
  sign.querySelector('button').onclick = job?.stop;
  document.body.classList.toggle('waiting', Boolean(job));
}

function say(element, text, isFault = false) {
  element.textContent = text;
  element.classList.toggle('fault', isFault);
}
