// Starts texprobe, compiled to WebAssembly, beside the page so that a long command cannot freeze
// it. classroom.hpp lists the requests.

function unpacked(id) {
  const bytes =
      Uint8Array.from(atob(document.getElementById(id).textContent), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')));
}

// Runs in the worker, whose first message is the engine's code.
function serve() {
  let engine;
  onmessage = async ({data, ports}) => {
    engine ??= startEngine({wasmBinary: data, locateFile: () => ''});
    if (ports.length === 0) return;
    try {
      const reply =
          (await engine).ccall('texprobe_answer', 'string', ['string'], [JSON.stringify(data)]);
      ports[0].postMessage(JSON.parse(reply));
    } catch (error) {
      ports[0].postMessage({error: `the simulation failed (${error.message}); reload the page`});
    }
  };
}

const worker = new Worker(URL.createObjectURL(
    new Blob([await unpacked('glue').text(), `;(${serve})();`], {type: 'text/javascript'})));
worker.postMessage(await unpacked('wasm').arrayBuffer());

function ask(request) {
  const {port1, port2} = new MessageChannel();
  worker.postMessage(request, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({data}) => resolve(data);
  });
}

function say(element, text, isFault = false) {
  element.textContent = text;
  element.classList.toggle('fault', isFault);
}
