// Shows the HTML that Python draws, and reports what the user does. panel.py describes the attributes.

const PIECE_BYTES = 2 ** 22;
const MAX_UPLOAD_BYTES = 1e9;
const DRAG_PIXELS = 6;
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

function download(filename, text) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.dataset.copied = "Copied";
  } catch {
    button.dataset.copied = "Not allowed here: select the text";
  }
  setTimeout(() => delete button.dataset.copied, 2000);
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
  const pending = new Set();
  const drafts = new Map(); // each field that the user has changed, to the ticket that reports it
  let tickets = 0;

  const revealed = () => el.querySelector("[data-reveal]")?.dataset.reveal;

  function paint() {
    const before = revealed();
    const focused = el.contains(document.activeElement) && document.activeElement;
    const template = document.createElement("template");
    template.innerHTML = model.get("html");
    morphChildren(el, template.content, drafts);
    if (focused && focused !== document.activeElement) {
      const twin = [...el.querySelectorAll("[data-key], [data-action]")].find((each) => keyOf(each) === keyOf(focused));
      (focused.isConnected ? focused : (twin ?? el)).focus({ preventScroll: true });
    }
    if (pending.size && revealed() !== before) el.querySelector("[data-reveal]")?.scrollIntoView({ block: "nearest" });
  }

  function report(source, action, extra = [], upload = false) {
    const ticket = `${view} ${++tickets}`;
    for (const field of drafts.keys()) if (source.contains(field) && (source === field || source.elements)) drafts.set(field, ticket);
    pending.add(ticket);
    el.ariaBusy = "true";
    el.style.setProperty("--acted-at", `${source.getBoundingClientRect().bottom - el.getBoundingClientRect().top}px`);
    model.send({ action: [...JSON.parse(action), ...extra], ticket, upload });
  }

  function receive(message) {
    if (message.download && pending.size) download(message.download, message.text);
    if (!pending.delete(message.done)) return;
    el.ariaBusy = String(pending.size > 0);
    // A refused form keeps its text, to be corrected. Any other field goes back to what Python drew.
    const settled = [...drafts].filter(([field, ticket]) => ticket === message.done && (message.ok || field.dataset.action));
    for (const [field] of settled) drafts.delete(field);
    if (settled.length) paint();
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
      report(input, input.dataset.action, [file.name], true);
    }
    drafts.delete(input);
    input.value = "";
  }

  const reportField = (field) => report(field, field.dataset.action, [field.type === "checkbox" ? field.checked : field.value]);
  const listeners = {
    click({ target }) {
      const source = target.closest("[data-action], [data-copy]");
      if (!source || source.matches(`form, ${FIELDS}, [aria-disabled=true]`)) return;
      if ("copy" in source.dataset) copy(source);
      else report(source, source.dataset.action);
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
      report(event.target, event.target.dataset.action, [Object.fromEntries(new FormData(event.target, event.submitter))]);
    },
    keydown(event) {
      // JupyterLab would take Enter and the letters for its own commands, some even where it is asked not to.
      if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
      const scope = event.key === "Escape" && event.target.closest("[data-escape]");
      if (scope) report(event.target, scope.dataset.escape);
    },
    pointerdown(event) {
      // A finger on a card has to be free to scroll the page.
      const source = event.button === 0 && event.pointerType !== "touch" && event.target.closest("[data-drag]");
      if (!source) return;
      drag(event, source, {
        lift: () => source.dataset.lift && report(source, source.dataset.lift),
        drop: (place) => report(place, place.dataset.drop, [source.dataset.drag]),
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
  return () => {
    model.off("change:html", paint);
    model.off("msg:custom", receive);
  };
}

export default { render };
