// Python, off the page's thread. The first message starts it; each later one is a request for browser/kernel.py.

const PACKAGES = "/site-packages";
let started;

self.onmessage = async ({ data }) => {
  if (!started) {
    started = start(data).catch(fail);
    return;
  }
  const kernel = await started;
  try {
    const answer = JSON.parse(kernel.answer(JSON.stringify(data.request), data.buffers));
    postMessage({ type: "answer", ticket: data.ticket, ...answer });
  } catch (error) {
    fail(error);
  }
};

async function start({ root, archives, bytes }) {
  const runtime = new URL("runtime/", root).href;
  const plainFetch = fetch;
  self.fetch = watched(plainFetch, bytes);
  const archive = fetch(`${runtime}${archives}/package.bin`).then(inflated);
  const { loadPyodide } = await import(`${runtime}pyodide.mjs`);
  const stdLibURL = `${runtime}${archives}/libraries.zip`;
  const env = { PYDANTIC_DISABLE_PLUGINS: "1", COMBATLAB_PLAYGROUND: new URL("playground/", root).href };
  const python = await loadPyodide({ stdLibURL, env });
  python.pyimport("gc").set_threshold(100_000); // imports make many objects and little garbage
  unpack(await archive, python.FS);
  python.FS.mkdirTree(`${PACKAGES}/protocol/notebooks`);
  python.FS.chdir(`${PACKAGES}/protocol/notebooks`);
  python.pyimport("sys").path.append(PACKAGES);
  const post = (json, buffers) => postMessage({ ...JSON.parse(json), buffers: buffers.toJs() });
  const kernel = python.pyimport("browser.kernel").Kernel(post, new URL("rules/", root).href);
  self.fetch = plainFetch; // a request of the reader's may fail without ending Python
  postMessage({ type: "started" });
  return kernel;
}

async function inflated({ body }) {
  return new Uint8Array(await new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/** The format is that of `_packed` in sitebuild/runtime.py. */
function unpack(bytes, files) {
  let place = bytes.indexOf("\n".charCodeAt(0)) + 1;
  for (const [name, size] of Object.entries(JSON.parse(new TextDecoder().decode(bytes.subarray(0, place))))) {
    const path = `${PACKAGES}/${name}`;
    files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    files.writeFile(path, bytes.subarray(place, (place += size)));
  }
}

/** Pyodide tells of no progress, and waits for ever on a file that it cannot get, so look over its shoulder. */
function watched(plainFetch, total) {
  let received = 0;
  const count = (chunk) => postMessage({ type: "progress", fraction: (received += chunk.length) / total });
  return async (...request) => {
    const name = String(request[0]).split("/").pop();
    const refuse = (why) => fail(new Error(`${name} ${why}`));
    const response = await plainFetch(...request).catch(() => refuse("could not be downloaded"));
    if (!response.ok) return refuse(`could not be downloaded (HTTP ${response.status})`);
    if (name.endsWith(".wasm") && response.headers.get("content-type") !== "application/wasm") {
      return refuse("is not served as application/wasm");
    }
    response.clone().body.pipeTo(new WritableStream({ write: count })).catch(() => refuse("was cut short"));
    return response;
  };
}

/** Tell the page, which ends this worker. */
function fail(error) {
  postMessage({ type: "failed", reason: error.message.trim().split("\n").pop() });
  return new Promise(() => {});
}
