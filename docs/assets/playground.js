// The playground keeps its board in the address. Python reads and writes it; here it is only text.
// While `.notebook[data-link]` is there, the table is hidden: the address holds a board that is not on it.

export class Playground {
  #notebook;
  #message;
  #ask;
  #link = ""; // the fragment of the board that the address stands for

  constructor(notebook, ask) {
    this.#notebook = notebook;
    this.#message = notebook.querySelector(".link-message");
    this.#ask = ask;
  }

  /** The fragment of a link that has not been opened, if there is one. */
  get awaited() {
    return this.#notebook.dataset.link ? this.#link : "";
  }

  /** Take note of the address. Returns whether it holds a board to open. */
  follow() {
    const heading = document.getElementById(location.hash.slice(1));
    if (location.hash && !heading) this.#await(location.hash);
    else if (this.#link) this.#writeAddress(this.#link); // a link to a heading must not cost the board
    else delete this.#notebook.dataset.link; // the page sets it for any fragment, before this script has loaded
    return Boolean(location.hash && !heading);
  }

  /** A new Python starts from the kept board, which another tab may have changed, so the link is opened again. */
  restart() {
    if (this.#link) this.#await(this.#link);
  }

  async open() {
    const link = this.awaited;
    if (!link) return;
    const { error } = await this.#ask({ method: "open_board", fragment: link });
    if (link !== this.awaited) return this.open();
    this.#message.textContent = error ?? "";
    if (error) this.#notebook.dataset.link = "refused";
    else delete this.#notebook.dataset.link;
  }

  /** Give up on a link, for the reader's own board. */
  leave() {
    delete this.#notebook.dataset.link;
    this.#message.textContent = "";
    this.#writeAddress("");
  }

  /** Put the table's board in the address. Resolves to whether it is there. */
  async share() {
    const { value, error } = await this.#ask({ method: "share_board" });
    if (this.awaited) return false;
    this.#message.textContent = error ?? "";
    this.#writeAddress(value ?? "");
    return Boolean(value);
  }

  async copy(button) {
    if (!(await this.share())) {
      if (!this.awaited) this.#message.textContent ||= "A link cannot hold a pasted prompt. Download the notebook to send it.";
      return;
    }
    const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
    const label = (button.dataset.label ??= button.textContent);
    button.textContent = copied ? "Copied" : "Copy it from the address bar";
    setTimeout(() => (button.textContent = label), 2500);
  }

  #await(link) {
    this.#link = link;
    this.#notebook.dataset.link = "awaited";
    this.#message.textContent = "";
  }

  #writeAddress(link) {
    this.#link = link;
    history.replaceState(null, "", link || location.pathname);
  }
}
