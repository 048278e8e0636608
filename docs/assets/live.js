// Makes a notebook page live. The markup is that of sitebuild/templates; `.notebook[data-state]` is one of
// still, starting, running, live and failed.

import { Python } from "./python.js";

const notebook = document.querySelector(".notebook");
const cells = [...document.querySelectorAll(".notebook > .cell")];
const status = document.querySelector(".live-status");
const isPlayground = Boolean(document.querySelector(".cell.shared"));
const shownOutputs = new Map(); // cell -> the AbortController that takes its widgets down
const sourceOf = (cell) => cell.querySelector(".source code").textContent;
let python, queue, running;

function report(state, text, fraction) {
  notebook.dataset.state = state;
  status.querySelector("[role=status]").textContent = text;
  const progress = status.querySelector("progress");
  if (fraction < 1) progress.value = fraction;
  else progress.removeAttribute("value");
}

function stop(state, text) {
  python?.stop();
  // Starting again must not run straight back into a cell that never ends.
  for (const cell of cells) if (cell.ariaBusy && notebook.dataset.state === "live") cell.stoppedSource = sourceOf(cell);
  for (const cell of cells) setEditable(cell, false);
  for (const widget of notebook.querySelectorAll(".output.mounted")) widget.inert = true;
  report(state, text);
}

async function start() {
  stop("starting", "Loading Python…");
  const failed = ({ reason }) => stop("failed", `Python could not run here: ${reason}. The page still reads as it is.`);
  if (!window.WebAssembly) return failed({ reason: "this browser has no WebAssembly" });
  const settings = { ...JSON.parse(notebook.dataset.runtime), root: new URL("..", import.meta.url).href };
  await new Promise((started) => {
    const progress = ({ fraction }) => {
      if (notebook.dataset.state !== "starting") return;
      report("starting", fraction < 1 ? "Loading Python…" : "Starting Python…", fraction);
    };
    python = new Python(settings, { progress, started, failed, output, clear: () => clear(running), acted });
  });
  queue = Promise.resolve();
  for (const [done, cell] of cells.entries()) {
    report("running", `Running cell ${done + 1} of ${cells.length}…`, done / cells.length);
    if (cell.stoppedSource === sourceOf(cell)) showError(cell, "Stopped. Run this cell to try it again.");
    else await run(cell);
    setEditable(cell, true);
  }
  if (isPlayground) await openBoard();
  report("live", "This page is live.");
}

function run(cell) {
  const runNow = async () => {
    running = cell;
    cell.ariaBusy = "true";
    cell.stoppedSource = null;
    cell.classList.add("stale"); // the old output stays until there is a new one, so that the page does not jump
    const { error } = await python.ask({ method: "run", source: sourceOf(cell) });
    if (cell.classList.contains("stale")) clear(cell);
    if (error) showError(cell, error);
    await cell.mounting;
    cell.querySelector(".outputs").style.minHeight = cell.ariaBusy = null;
  };
  return (queue = queue.then(runNow));
}

function showError(cell, text) {
  append(cell, "pre", "error").textContent = text;
}

function clear(cell) {
  const outputs = cell.querySelector(".outputs");
  shownOutputs.get(cell)?.abort();
  shownOutputs.set(cell, new AbortController());
  cell.classList.remove("stale");
  outputs.style.minHeight = `${outputs.offsetHeight}px`;
  outputs.replaceChildren();
}

function append(cell, tag, kind) {
  const element = Object.assign(document.createElement(tag), { className: `output ${kind}` });
  return cell.querySelector(".outputs").appendChild(element);
}

function output({ text, html, widget }) {
  const cell = running;
  if (cell.classList.contains("stale")) clear(cell);
  if (widget) {
    const element = append(cell, "div", "mounted");
    cell.mounting = python.mount(widget, element, shownOutputs.get(cell).signal).catch((error) => {
      showError(cell, `This widget cannot be shown here; try JupyterLite. (${error})`);
    });
  } else if (html) {
    append(cell, "div", "picture").innerHTML = html;
  } else {
    (cell.querySelector(".output.text:last-child") ?? append(cell, "pre", "text")).append(text);
  }
}

function setEditable(cell, editable) {
  const code = cell.querySelector(".source code");
  code.contentEditable = editable ? "plaintext-only" : "false";
  code.role = editable ? "textbox" : null;
  code.ariaMultiLine = editable ? "true" : null;
  code.ariaLabel = editable ? `Cell ${cells.indexOf(cell) + 1}; Shift+Enter runs it` : null;
  code.spellcheck = false;
  cell.ariaBusy = null;
}

// The playground keeps its board in the address. Python reads and writes it; here it is only text.

const linkMessage = document.querySelector(".link-message");
const hasBoard = () => location.hash.length > 1 && !document.getElementById(location.hash.slice(1));

async function openBoard() {
  if (!hasBoard()) return;
  const { error } = await python.ask({ method: "open_board", fragment: location.hash });
  linkMessage.textContent = error ?? "";
}

async function acted() {
  if (!isPlayground || notebook.dataset.state !== "live") return;
  const { value, error } = await python.ask({ method: "share_board" });
  linkMessage.textContent = error ?? "";
  history.replaceState(null, "", value ?? location.pathname);
  return value;
}

async function copyLink(button) {
  if (!(await acted())) return;
  const copied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = copied ? "Copied" : "Copy it from the address bar";
  setTimeout(() => (button.textContent = label), 2500);
}

function followAddress() {
  if (notebook.dataset.state === "live") openBoard();
  else if (notebook.dataset.state === "still" && hasBoard()) start();
}

const actions = {
  start,
  stop: () => stop("failed", "Python is stopped."),
  run: (control) => {
    if (notebook.dataset.state === "live") report("live", "Running…");
    run(control.closest(".cell")).then(acted);
  },
  share: copyLink,
};

notebook.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-live]");
  if (button) actions[button.dataset.live](button);
  else if (notebook.dataset.state === "still" && target.closest(".output.widget") && !target.closest("a, summary")) start();
});
notebook.addEventListener("keydown", (event) => {
  if (event.target.closest(".cell")) event.stopPropagation(); // or one letter would turn the page, and lose the board
  if (event.target.isContentEditable && event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    actions.run(event.target);
  }
});
// A widget repaints its own markup, so its rule numbers get their explanations and links only when pointed at.
const widgetRule = (target) => target.closest(".output.mounted [data-rule]");
notebook.addEventListener("pointerover", async ({ target }) => {
  const rule = widgetRule(target);
  if (rule) rule.title = (await python.ask({ method: "explain", rule: rule.dataset.rule })).value;
});
notebook.addEventListener("click", ({ target }) => {
  const rule = widgetRule(target);
  if (rule) open(new URL(`../rules/#${rule.dataset.rule}`, import.meta.url));
});

report("still", "");
if (isPlayground) {
  addEventListener("hashchange", followAddress);
  followAddress();
}
