// One cell of a page: its code, its outputs, and the reader's work in both. The markup is that of sitebuild/templates.

const CODE = "code"; // the part that holds the cell's code; any other is a widget's, by its name

export class Cell {
  /** By name, the `{record, picture}` of each widget that the reader has changed. Only Python reads a record. */
  widgets = {};
  #code;
  #outputs;
  #original;
  #keep;
  #unfinished = false;
  #shown = new AbortController(); // takes the cell's widgets down

  /** `keep(part, value)` stores a part of the cell's work, or with no value deletes it. */
  constructor(element, keep) {
    this.element = element;
    this.id = element.dataset.cell;
    this.#code = element.querySelector(".source code");
    this.#outputs = element.querySelector(".outputs");
    this.#original = this.#code.cloneNode(true);
    this.#keep = keep;
    this.#code.addEventListener("input", () => (this.unfinished = false));
  }

  get source() {
    return this.#code.textContent;
  }

  get edited() {
    return this.source !== this.#original.textContent;
  }

  get hasWork() {
    return this.edited || Object.keys(this.widgets).length > 0;
  }

  get records() {
    return Object.fromEntries(Object.entries(this.widgets).map(([name, { record }]) => [name, record]));
  }

  /** Whether its code was started and never came back. This is kept, so that not even a reload runs into it again. */
  get unfinished() {
    return this.#unfinished;
  }

  set unfinished(unfinished) {
    this.#unfinished = unfinished;
    this.element.classList.toggle("edited", this.edited);
    this.#keep(CODE, this.edited && { source: this.source, unfinished });
  }

  restore(part, value) {
    if (part === CODE) {
      this.#code.textContent = value.source;
      this.#unfinished = value.unfinished;
      this.element.classList.toggle("edited", this.edited);
    } else {
      this.widgets[part] = value;
    }
    this.clear(); // what the page came with is not the result of their work
    this.append("p", "note").textContent = "Your work is kept. It shows here once Python is running.";
  }

  resetCode() {
    this.#code.replaceChildren(...this.#original.cloneNode(true).childNodes);
    this.unfinished = false;
  }

  makeEditable(number) {
    Object.assign(this.#code, {
      contentEditable: "plaintext-only",
      spellcheck: false,
      role: "textbox",
      ariaMultiLine: "true",
      ariaLabel: `Cell ${number}; Shift+Enter runs it`,
    });
  }

  /** The old output stays until there is a new one, so that the page does not jump. */
  begin() {
    this.element.ariaBusy = "true";
    this.element.classList.add("stale");
  }

  end() {
    if (this.element.classList.contains("stale")) this.clear();
    this.#outputs.style.minHeight = this.element.ariaBusy = null;
  }

  show({ text, html, widget }, python) {
    if (this.element.classList.contains("stale")) this.clear();
    if (widget) {
      this.mounting = python.mount(widget, this.append("div", "mounted"), this.#shown.signal).catch((error) => {
        this.showError(`This widget cannot be shown here; try JupyterLite. (${error})`);
      });
    } else if (html) {
      this.append("div", "picture").innerHTML = html;
    } else {
      const last = this.#outputs.lastElementChild;
      (last?.matches(".text") ? last : this.append("pre", "text")).append(text);
    }
  }

  showError(text) {
    if (this.element.classList.contains("stale")) this.clear();
    this.append("pre", "error").textContent = text;
  }

  clear() {
    this.#shown.abort();
    this.#shown = new AbortController();
    this.element.classList.remove("stale");
    this.#outputs.style.minHeight = `${this.#outputs.offsetHeight}px`;
    this.#outputs.replaceChildren();
  }

  append(tag, kind) {
    return this.#outputs.appendChild(Object.assign(document.createElement(tag), { className: `output ${kind}` }));
  }
}
