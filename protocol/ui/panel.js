// Shows the HTML that Python draws, and reports what the user does. actions.py describes the attributes.

const PIECE_BYTES = 2 ** 22;
const MAX_UPLOAD_BYTES = 1e9;
const DRAG_PIXELS = 6;
const SAVE_WAIT_MS = 2000;
const FIELDS = "input, select, textarea";

const keyOf = (node) => `${node.nodeName} ${node.dataset?.key ?? node.dataset?.action ?? ""}`;

/** Edit `node` until it matches `model`, keeping every element that can stay. Fields in `drafts` keep their values. */
function morph(node, model, drafts) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== model.nodeValue) node.nodeValue = model.nodeValue;
    return;
  }
  if (node.isEqualNode(model) && !node.matches(FIELDS) && !node.querySelector(FIELDS)) return;
  const { value, checked } = model;
  const isTheUsers = (name) => name === "open" && node.localName === "details";
  for (const name of node.getAttributeNames()) {
    if (!model.hasAttribute(name) && !isTheUsers(name)) node.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (node.getAttribute(name) !== value && !isTheUsers(name)) node.setAttribute(name, value);
  }
  morphChildren(node, model, drafts);
  if (node.matches(FIELDS) && !drafts.has(node)) {
    if (node.value !== value) node.value = value;
    if (node.checked !== checked) node.checked = checked;
  }
}

function morphChildren(parent, model, drafts) {
  const spare = new Map();
  for (const child of [...parent.childNodes].reverse()) {
    const key = keyOf(child);
    if (!spare.get(key)?.push(child)) spare.set(key, [child]);
  }
  const pairs = [...model.childNodes].map((wanted) => [spare.get(keyOf(wanted))?.pop(), wanted]);
  for (const child of [...spare.values()].flat()) child.remove();
  let next = parent.firstChild;
  for (const [kept, wanted] of pairs) {
    if (kept && kept === next) next = next.nextSibling;
    else parent.insertBefore(kept ?? wanted, next);
    if (kept) morph(kept, wanted, drafts);
  }
}

/** Give a form's text box back what was typed in it and not yet taken, before another stage hid it. */
function restoreDrafts(el, drafts) {
  for (const [old, answer] of [...drafts]) {
    if (old.isConnected || !old.matches("form textarea") || !old.value) continue;
    const box = [...el.querySelectorAll("form textarea")].find((area) => area.ariaLabel === old.ariaLabel);
    if (!box) continue;
    box.value = old.value;
    box.closest("details")?.toggleAttribute("open", true);
    drafts.delete(old);
    drafts.set(box, answer);
  }
}

function download(filename, text) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** `text` is a promise. Safari lets a page copy only during the click, so the clipboard is handed that promise. */
async function copy(button, text) {
  try {
    const blob = text.then((settled) => new Blob([settled], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    button.dataset.copied = "Copied";
  } catch {
    button.dataset.copied = "Not allowed here: select the text";
  }
  setTimeout(() => delete button.dataset.copied, 2000);
}

/** Move the notice and the progress bar of a new drawing to just below the row of the control for `action`. */
function placeBeside(drawing, action) {
  let row = [...drawing.querySelectorAll("[data-action]")].find((control) => control.dataset.action === action);
  if (!row || row.closest(".beside")) return;
  while (!row.parentElement.matches(".stack, .combatlab, details")) row = row.parentElement;
  row.after(...drawing.querySelectorAll(".beside:not(:empty)"));
}

/** Carry a copy of `source` under the pointer, and call `drop` with the `data-drop` element where it is let go. */
function drag(start, source, { lift, drop }) {
  const done = new AbortController();
  const on = (type, listener) => window.addEventListener(type, listener, { signal: done.signal, capture: true });
  const frame = source.closest(".combatlab");
  const box = source.getBoundingClientRect();
  const carrier = Object.assign(document.createElement("div"), { className: "combatlab" });
  const finish = () => {
    carrier.remove();
    setTimeout(() => done.abort()); // after the click that ends a drag
  };
  on("pointermove", ({ clientX, clientY }) => {
    const [x, y] = [clientX - start.clientX, clientY - start.clientY];
    if (!carrier.isConnected) {
      if (Math.hypot(x, y) < DRAG_PIXELS) return;
      carrier.append(source.cloneNode(true));
      document.body.append(carrier);
      on("click", (click) => click.stopPropagation());
      lift();
    }
    carrier.style.cssText = `position: fixed; z-index: 9999; pointer-events: none; opacity: .9; rotate: 3deg;
      --card: ${box.width}px; width: ${box.width}px; left: ${box.left + x}px; top: ${box.top + y}px`;
  });
  on("pointercancel", finish);
  on("pointerup", ({ clientX, clientY }) => {
    const place = document.elementFromPoint(clientX, clientY)?.closest("[data-drop]");
    if (carrier.isConnected && frame.contains(place)) drop(place);
    finish();
  });
}

function render({ model, el }) {
  const view = Math.random();
  const pending = new Map(); // each unanswered ticket, to what to do with Python's answer
  const drafts = new Map(); // each field that the user has changed, to the answer awaited for it, if any
  let tickets = 0;
  let lastAction;
  let lastAnswer = Promise.resolve();
  let clickedOnce = false;

  const revealed = () => el.querySelector("[data-reveal]")?.dataset.reveal;
  const show = (selector) => el.querySelector(selector)?.scrollIntoView({ block: "nearest" });

  function paint() {
    const before = revealed();
    const focused = el.contains(document.activeElement) && document.activeElement;
    const template = document.createElement("template");
    template.innerHTML = model.get("html");
    placeBeside(template.content, lastAction);
    morphChildren(el, template.content, drafts);
    restoreDrafts(el, drafts);
    if (focused && focused !== document.activeElement) {
      const twin = [...el.querySelectorAll("[data-key], [data-action]")].find((node) => keyOf(node) === keyOf(focused));
      (focused.isConnected ? focused : (twin ?? el)).focus({ preventScroll: true });
    }
    if (pending.size && revealed() !== before) show("[data-reveal]");
  }

  /** Resolves to whether Python accepted the action. */
  function report(action, given = [], upload = false) {
    lastAction = action;
    return ask({ action, given, upload });
  }

  function ask(message) {
    const ticket = `${view} ${++tickets}`;
    lastAnswer = new Promise((resolve) => pending.set(ticket, resolve));
    el.ariaBusy = "true";
    model.send({ ...message, ticket });
    return lastAnswer;
  }

  function receive({ ticket, ok, unfinished, download: filename, text }) {
    if (filename && pending.size) download(filename, text);
    if (!pending.has(ticket)) return;
    if (unfinished) return model.send({ ticket }); // asking for each slice leaves room for a Cancel in between
    pending.get(ticket)(ok);
    pending.delete(ticket);
    el.ariaBusy = String(pending.size > 0);
    if (!ok) show(".notice");
  }

  /** Once it is answered, a field goes back to what Python drew, unless the user has typed on. */
  async function reportField(field) {
    const answer = report(field.dataset.action, [field.type === "checkbox" ? field.checked : field.value]);
    drafts.set(field, answer);
    await answer;
    if (drafts.get(field) === answer && drafts.delete(field)) paint();
  }

  /** A form clears at once, for whatever is typed next. Refused text comes back, to be corrected. */
  async function reportForm(form, submitter) {
    const answer = report(form.dataset.action, [Object.fromEntries(new FormData(form, submitter))]);
    const typed = [...form.elements].filter((field) => drafts.has(field)).map((field) => [field, field.value]);
    for (const [field] of typed) {
      // Text that Python drew is being edited, not entered, and stays until Python draws it again.
      if (field.defaultValue === "" && field.type !== "checkbox") field.value = "";
      drafts.set(field, answer);
    }
    const ok = await answer;
    for (const [field, text] of typed.filter(([field]) => drafts.get(field) === answer)) {
      if (ok) drafts.delete(field);
      else field.value = text;
    }
    if (ok && typed.length) paint();
  }

  /** Resolves when Python has answered everything on screen, including a field that is still being typed in. */
  function settled() {
    for (const [field, answer] of drafts) {
      if (!answer && field.isConnected && field.dataset.action && field.type !== "file") reportField(field);
    }
    return lastAnswer;
  }

  /** JupyterLab hears no shortcut from in here, so Ctrl+S is pressed again outside, once there is all to save. */
  async function saveNotebook(event) {
    event.preventDefault();
    await Promise.race([settled(), new Promise((resolve) => setTimeout(resolve, SAVE_WAIT_MS))]);
    el.parentElement.dispatchEvent(new KeyboardEvent("keydown", event));
  }

  async function upload(input) {
    for (const file of [...input.files]) {
      input.setCustomValidity(file.size > MAX_UPLOAD_BYTES ? `${file.name} is too large: the limit is 1 GB.` : "");
      if (!input.reportValidity()) continue;
      el.ariaBusy = "true";
      for (let piece = 0; piece * PIECE_BYTES <= file.size; piece++) {
        const bytes = await file.slice(piece * PIECE_BYTES, (piece + 1) * PIECE_BYTES).arrayBuffer();
        model.send({ piece }, undefined, [bytes]);
      }
      await report(input.dataset.action, [file.name], true); // the next action would cancel a long one
    }
    drafts.delete(input);
    input.value = "";
  }

  const listeners = {
    click(event) {
      if (event.detail > 1 && clickedOnce) return event.preventDefault();
      clickedOnce = Boolean(event.target.closest("[data-once], form button:not([type=button])"));
      const source = event.target.closest("[data-action], [data-copy]");
      if (!source || source.matches(`form, ${FIELDS}, [aria-disabled=true]`)) return;
      if ("copy" in source.dataset) copy(source, settled().then(() => source.dataset.copy));
      else report(source.dataset.action);
    },
    input({ target }) {
      drafts.set(target, null);
      if ("live" in target.dataset) reportField(target);
    },
    change({ target }) {
      if (target.type === "file") upload(target);
      else if (target.dataset.action && !("live" in target.dataset)) reportField(target);
    },
    submit(event) {
      event.preventDefault();
      reportForm(event.target, event.submitter);
    },
    keydown(event) {
      // JupyterLab would take Enter and the letters for its own commands, some even where it is asked not to.
      if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
      else if (event.key === "s" && el.closest(".jp-OutputArea")) saveNotebook(event);
      const scope = event.key === "Escape" && event.target.closest("[data-escape]");
      if (scope) report(scope.dataset.escape);
    },
    pointerdown(event) {
      // A finger on a card has to be free to scroll the page.
      const source = event.button === 0 && event.pointerType !== "touch" && event.target.closest("[data-drag]");
      if (!source) return;
      drag(event, source, {
        lift: () => source.dataset.lift && report(source.dataset.lift),
        drop: (place) => report(place.dataset.drop, [source.dataset.drag]),
      });
    },
  };

  for (const [type, listener] of Object.entries(listeners)) el.addEventListener(type, listener);
  el.tabIndex = -1;
  el.style.outline = "none";
  el.dataset.lmSuppressShortcuts = "true";
  model.on("change:html", paint);
  model.on("msg:custom", receive);
  paint();
  model.send({ shown: true });
  if (el.querySelector("[data-key=progress]")) ask({}); // a task that was under way before a reload
  return () => {
    model.off("change:html", paint);
    model.off("msg:custom", receive);
  };
}

export default { render };
