// Combat Lab's JupyterLab extension. It stores the records of ../keeping.py in cell metadata, and shows a widget
// whose kernel has gone as a picture, with a button that makes it live. pyproject.toml installs it.

(() => {
  const VIEW = "application/vnd.jupyter.widget-view+json";
  const FOLDER = document.currentScript.src;
  const NOT_RUNNING = "This widget is not running. Your work is kept.";
  const CUT_OFF = "Python cannot be reached. Is Combat Lab still running?";

  const isWidget = (output) => String(output.data?.["text/html"]).includes("data-combatlab") && (VIEW in output.data || output.metadata.widget);
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  /** One open notebook. */
  class Watcher {
    #panel;
    #actions;
    #ran = new Set(); // the cells that have run in this kernel
    #stale = new WeakSet(); // outputs that hold a dead widget inside another, of which there is no picture
    #bars = new WeakMap();
    #state = "This is a picture.";

    constructor(panel, NotebookActions) {
      this.#panel = panel;
      this.#actions = NotebookActions;
    }

    async watch() {
      const { context, sessionContext: session } = this.#panel;
      const stopped = () => this.#showPictures("Python has stopped or restarted, so this is now a picture. Your work is kept.");
      session.iopubMessage.connect((_, { content }) => content.data?.content?.keep && this.#keep(content.comm_id, content.data.content.keep));
      session.statusChanged.connect((_, status) => ["restarting", "autorestarting", "dead"].includes(status) && stopped());
      session.kernelChanged.connect((_, { oldValue }) => oldValue && stopped());
      session.connectionStatusChanged.connect(() => this.#drawBars());
      this.#actions.executed.connect((_, { notebook, cell, success }) => {
        if (notebook === this.#panel.content && success) this.#ran.add(cell.model.id);
      }, this.#panel);
      await context.ready;
      context.model.contentChanged.connect(() => this.#drawBars());
      this.#showPictures(this.#state);
      await session.ready;
      await this.#reconnect();
    }

    get #cells() {
      return this.#panel.content.widgets.filter((cell) => cell.model.type === "code");
    }

    /** A record goes in its cell's metadata, and the picture that is saved follows the widget. */
    #keep(widgetId, { cell: cellId, name, record, picture }) {
      // JupyterLite's kernel sends None as undefined, which a file would leave out.
      record &&= JSON.parse(JSON.stringify(record, (_, value) => value ?? null));
      for (const { model } of this.#cells) {
        if (model.id === cellId) {
          const records = { ...model.getMetadata("combatlab"), [name]: record };
          if (!record) delete records[name];
          model.setMetadata("combatlab", Object.keys(records).length ? records : undefined);
        }
        for (const [place, output] of model.sharedModel.getOutputs().entries()) {
          if (!picture || output.data?.[VIEW]?.model_id !== widgetId || output.data["text/html"] === picture) continue;
          // With this origin the file changes and the page does not, so that the widget keeps its focus.
          const pictured = { ...output, data: { ...output.data, "text/html": picture } };
          model.sharedModel.updateOutputs(place, place + 1, [pictured], "silent-change");
        }
      }
    }

    /** Replace each widget's output for which `change` gives another. That alone is nothing to be saved. */
    #changeWidgets(change) {
      const notebook = this.#panel.context.model;
      const { dirty } = notebook;
      for (const { model } of this.#cells) {
        for (const [place, output] of model.sharedModel.getOutputs().entries()) {
          const changed = isWidget(output) && change(output, model);
          if (changed) model.outputs.set(place, changed);
        }
      }
      notebook.dirty = dirty;
      this.#drawBars();
    }

    #showPictures(state) {
      if (this.#panel.isDisposed) return;
      this.#state = state;
      this.#ran.clear();
      for (const cell of this.#cells) {
        const { outputs } = cell.model;
        if (outputs.length && cell.node.querySelector(".jupyter-widgets .combatlab")) this.#stale.add(outputs.get(0));
      }
      this.#changeWidgets(({ data: { [VIEW]: view, ...data }, ...output }) => view && { ...output, data, metadata: { widget: true, view } });
    }

    /** After a reload, the kernel may still have the widgets. */
    async #reconnect() {
      const reply = await this.#panel.sessionContext.session?.kernel?.requestCommInfo({ target_name: "jupyter.widget" });
      if (!reply?.content.comms || this.#panel.isDisposed) return;
      for (const { model } of this.#cells) {
        const isDead = ({ data }) => data?.[VIEW] && !(data[VIEW].model_id in reply.content.comms);
        const holdsWork = model.getMetadata("combatlab") && !this.#ran.has(model.id);
        if (holdsWork && model.sharedModel.getOutputs().some(isDead)) this.#stale.add(model.outputs.get(0));
      }
      this.#changeWidgets((output, cell) => {
        const { view } = output.metadata;
        return cell.trusted && view?.model_id in reply.content.comms && { ...output, data: { ...output.data, [VIEW]: view }, metadata: {} };
      });
    }

    #drawBars() {
      if (this.#panel.isDisposed) return;
      const kernel = this.#panel.sessionContext.session?.kernel;
      for (const cell of this.#cells) {
        const { outputs } = cell.model;
        const all = Array.from({ length: outputs.length }, (_, place) => outputs.get(place));
        const widgets = all.filter(isWidget);
        const pictured = widgets.some((output) => !(VIEW in output.data));
        const asleep = pictured || this.#stale.has(all[0]);
        const cutOff = widgets.length > 0 && kernel && kernel.connectionStatus !== "connected";
        const words = pictured ? this.#state : asleep ? NOT_RUNNING : cutOff ? CUT_OFF : "";
        if (words || this.#bars.has(cell)) cell.ready.then(() => this.#drawBar(cell, words, asleep));
      }
    }

    #drawBar(cell, words, asleep) {
      if (cell.isDisposed) return;
      if (!this.#bars.has(cell)) {
        const button = element("button", { className: "button primary", textContent: "▶ Make it live" });
        button.title = "Runs this cell, and those above it that have not run";
        button.onclick = () => this.#makeLive(cell);
        const row = element("p", { className: "row" });
        row.append(button, element("span", { role: "status" }));
        const bar = element("div", { className: "combatlab-bar" });
        bar.append(row);
        this.#bars.set(cell, { bar, button, status: row.lastChild });
      }
      const { bar, button, status } = this.#bars.get(cell);
      if (!words) return bar.remove();
      if (!bar.isConnected) cell.node.querySelector(".jp-Cell-outputWrapper")?.before(bar);
      button.hidden = !asleep;
      if (!button.disabled && bar.dataset.words !== words) status.textContent = bar.dataset.words = words;
    }

    async #makeLive(cell) {
      const { content: notebook, sessionContext: session } = this.#panel;
      const { bar, button, status } = this.#bars.get(cell);
      const run = (cells) => this.#actions.runCells(notebook, cells, session);
      button.disabled = true;
      try {
        status.textContent = "Waiting for Python to start…";
        await this.#kernelReady();
        status.textContent = "Running…";
        const above = this.#cells.slice(0, this.#cells.indexOf(cell)).filter(({ model }) => !this.#ran.has(model.id));
        if (above.length && !(await run(above))) throw new Error("a cell above this one failed");
        await run([cell]);
        delete bar.dataset.words;
      } catch (error) {
        status.textContent = `This could not be made live: ${error.message}.`;
      }
      button.disabled = false;
      this.#drawBars();
    }

    /** A cell that is run before there is a kernel loses its output, and nothing else happens. */
    async #kernelReady() {
      const { sessionContext: session } = this.#panel;
      await session.ready;
      if (session.session?.kernel?.status === "dead") await session.shutdown();
      if (!session.session?.kernel) await session.changeKernel({ name: session.specsManager.specs.default });
      const kernel = session.session?.kernel;
      if (!kernel) throw new Error("Python did not start");
      await new Promise((resolve, reject) => {
        const look = () => {
          if (kernel.status === "dead") reject(new Error("Python stopped"));
          else if (kernel.connectionStatus === "disconnected") reject(new Error("Python cannot be reached"));
          else if (kernel.connectionStatus === "connected" && ["idle", "busy"].includes(kernel.status)) resolve();
        };
        kernel.statusChanged.connect(look);
        kernel.connectionStatusChanged.connect(look);
        look();
      });
    }
  }

  /** JupyterLab strips the styles from the pictures in someone else's notebook, so the page has its own copy. */
  async function addStyles() {
    const read = async (name) => (await fetch(new URL(name, FOLDER))).text();
    const [base, board, bar] = await Promise.all(["base.css", "board.css", "bar.css"].map(read));
    document.head.append(element("style", { textContent: `:is(.combatlab, #combatlab) { ${base} ${board} } ${bar}` }));
  }

  // What a bundler would write around a plugin: JupyterLab calls `init` with its own modules, and then `get`.
  let shared;
  (window._JUPYTERLAB ??= {}).combatlab = {
    init: (modules) => void (shared = modules),
    async get() {
      const [module] = Object.values(shared["@jupyterlab/notebook"]);
      const { INotebookTracker, NotebookActions } = (await module.get())();
      const activate = (_, notebooks) => {
        const watch = (panel) => void new Watcher(panel, NotebookActions).watch();
        notebooks.forEach(watch);
        notebooks.widgetAdded.connect((_, panel) => watch(panel));
        addStyles();
      };
      const plugin = { id: "combatlab:plugin", autoStart: true, requires: [INotebookTracker], activate };
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
