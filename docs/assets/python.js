// The page's handle on the worker: requests as promises, and widgets as the models that anywidget scripts expect.

export class Python {
  stopped = false;
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  #waiting = new Map();
  #tickets = 0;
  #models = new Map();

  /** `listeners` has a function for each kind of message that the caller wants: progress, started, output, failed... */
  constructor(settings, listeners) {
    this.#worker.onerror = (event) => listeners.failed({ reason: event.message ?? "its script could not be loaded" });
    this.#worker.onmessage = ({ data: message }) => {
      if (this.stopped) return;
      if (message.type === "answer") {
        this.#waiting.get(message.ticket)(message);
        this.#waiting.delete(message.ticket);
      } else if (message.type === "comm_open") {
        const deliver = (data, buffers) => this.ask({ method: "deliver", id: message.id, data }, buffers);
        this.#models.set(message.id, new Model(message.data.state, (...sent) => deliver(...sent).then(listeners.acted)));
      } else if (message.data?.content?.keep) {
        listeners.keep(message.data.content.keep);
      } else if (message.type === "comm_msg") {
        this.#models.get(message.id).receive(message.data, message.buffers);
      } else {
        listeners[message.type]?.(message);
      }
    };
    this.#worker.postMessage(settings);
  }

  /** Resolves to `{value}` or `{error}`. */
  ask(request, buffers = []) {
    const ticket = this.#tickets++;
    this.#worker.postMessage({ ticket, request, buffers });
    return new Promise((resolve) => this.#waiting.set(ticket, resolve));
  }

  /** Draw a widget in `el`, with the same script and styles as in Jupyter, until `signal` aborts. */
  async mount(id, el, signal) {
    const model = this.#models.get(id).until(signal);
    const script = await load(model.get("_esm"), model.get("_css") ?? "");
    const widget = typeof script.default === "function" ? await script.default() : script.default;
    await widget.initialize?.({ model, signal });
    const cleanUp = await widget.render({ model, el, signal });
    signal.addEventListener("abort", () => cleanUp?.());
  }

  stop() {
    this.stopped = true;
    this.#worker.terminate();
  }
}

class Model {
  #state;
  #unsaved = {};
  #listeners = new Set();
  #send;

  constructor(state, send) {
    this.#state = state;
    this.#send = send;
  }

  /** The model as one view sees it: its listeners go when `signal` aborts. */
  until(signal) {
    const drop = (matches) => this.#listeners.forEach((listener) => matches(listener) && this.#listeners.delete(listener));
    signal.addEventListener("abort", () => drop((listener) => listener.signal === signal));
    return {
      get: (key) => this.#state[key],
      set: (key, value) => this.#update({ [key]: (this.#unsaved[key] = value) }),
      save_changes: () => {
        this.#send({ method: "update", state: this.#unsaved, buffer_paths: [] });
        this.#unsaved = {};
      },
      send: (content, _callbacks, buffers) => this.#send({ method: "custom", content }, buffers),
      on: (event, call) => this.#listeners.add({ event, call, signal }),
      off: (event, call) => drop((listener) => listener.event === event && (!call || listener.call === call)),
    };
  }

  receive({ method, state, content }, buffers) {
    if (method === "update") this.#update(state);
    if (method === "custom") this.#emit("msg:custom", content, buffers.map((bytes) => new DataView(bytes.buffer)));
  }

  #update(changes) {
    Object.assign(this.#state, changes);
    for (const key in changes) this.#emit(`change:${key}`);
  }

  #emit(event, ...values) {
    for (const listener of this.#listeners) if (listener.event === event) listener.call(...values);
  }
}

const loaded = new Map();

function load(esm, css) {
  if (!loaded.has(esm + css)) {
    document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
    loaded.set(esm + css, import(URL.createObjectURL(new Blob([esm], { type: "text/javascript" }))));
  }
  return loaded.get(esm + css);
}
