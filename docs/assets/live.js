// Makes a notebook page live. `.notebook[data-state]` is one of still, starting, running, live and failed.

import { Cell } from "./cell.js";
import { keptAt } from "./kept.js";
import { Playground } from "./playground.js";
import { Python } from "./python.js";
import { download, handOver, workOfLink } from "./takeaway.js";

const notebook = document.querySelector(".notebook");
const status = notebook.querySelector(".live-status");
const kept = keptAt(location.pathname);
const cells = [...notebook.querySelectorAll(":scope > .cell")].map(
  (element) => new Cell(element, (part, value) => keep(element.dataset.cell, part, value)),
);
const cellOf = (control) => cells.find((cell) => cell.element.contains(control));
const cellWithId = (id) => cells.find((cell) => cell.id === id);
const sharedCell = cellOf(notebook.querySelector(".cell.shared"));
const playground = sharedCell && new Playground(notebook, (request) => python.ask(request));
const isIn = (...states) => states.includes(notebook.dataset.state);
let python, queue, running;

// Python

function report(state, text, fraction) {
  notebook.dataset.state = state;
  status.querySelector("[role=status]").textContent = text;
  const progress = status.querySelector("progress");
  if (fraction < 1) progress.value = fraction;
  else progress.removeAttribute("value");
}

function stop(state, text) {
  python?.stop();
  if (running?.element.ariaBusy) running.end();
  for (const widget of notebook.querySelectorAll(".output.mounted")) widget.inert = true;
  report(state, text);
}

async function start() {
  stop("starting", "Loading Python…");
  const failed = ({ reason }) => stop("failed", `Python could not run here: ${reason}. The page still reads as it is.`);
  if (!window.WebAssembly) return failed({ reason: "this browser has no WebAssembly" });
  for (const [place, cell] of cells.entries()) cell.makeEditable(place + 1);
  playground?.restart();
  const settings = { ...JSON.parse(notebook.dataset.runtime), root: new URL("..", import.meta.url).href };
  await new Promise((started) => {
    const progress = ({ fraction }) => {
      if (isIn("starting")) report("starting", fraction < 1 ? "Loading Python…" : "Starting Python…", fraction);
    };
    const output = (message) => running.show(message, python);
    const clear = () => running.clear();
    python = new Python(settings, { progress, started, failed, output, clear, acted, keep: keepWidget });
  });
  queue = Promise.resolve();
  for (const [done, cell] of cells.entries()) {
    report("running", `Running cell ${done + 1} of ${cells.length}…`, done / cells.length);
    await (cell.unfinished ? skip(cell) : run(cell));
  }
  await playground?.open();
  report("live", "This page is live.");
  acted();
}

function skip(cell) {
  cell.begin();
  cell.showError("Stopped before it had finished. Run this cell to try it again.");
  cell.end();
}

function run(cell) {
  const asked = python;
  const runNow = async () => {
    running = cell;
    cell.begin();
    for (const widget of Object.values(cell.widgets)) delete widget.picture; // those that still exist send theirs again
    if (cells.some((other) => other.edited)) cell.unfinished = true; // our own code always ends
    const { error } = await asked.ask({ method: "run", source: cell.source, cell: cell.id, saved: cell.records });
    if (cell.unfinished) cell.unfinished = false;
    if (error) cell.showError(error);
    await cell.mounting;
    if (asked.stopped) return new Promise(() => {}); // like any other request to it
    cell.end();
  };
  return (queue = queue.then(runNow));
}

function runAgain(cell) {
  if (isIn("live")) report("live", "Running…");
  if (isIn("live", "running")) return run(cell).then(acted);
  cell.unfinished = false;
  if (!isIn("starting")) start();
}

function acted() {
  if (isIn("live")) playground?.share();
}

// The reader's work

function warn(text) {
  notebook.querySelector(".kept-message").textContent = text;
}

function keep(cell, part, value) {
  showWhetherChanged();
  kept.write(cell, part, value).catch(cannotKeep);
}

function cannotKeep(error) {
  warn(`This browser cannot keep your changes (${error?.name}). Download the notebook before you leave the page.`);
}

function keepWidget({ cell: id, name, record, picture }) {
  const { widgets } = cellWithId(id);
  const isNews = JSON.stringify(record ?? null) !== JSON.stringify(widgets[name]?.record ?? null);
  if (record) widgets[name] = { record, picture };
  else delete widgets[name];
  // To look at a link is not to give up one's own board, nor is a restart to undo what another tab has kept.
  if (isNews && !playground?.awaited) keep(id, name, widgets[name]);
}

function showWhetherChanged() {
  notebook.classList.toggle("changed", cells.some((cell) => cell.hasWork));
}

async function restore() {
  for (const { cell, part, value } of await kept.read()) cellWithId(cell)?.restore(part, value);
  showWhetherChanged();
}

async function resetPage() {
  if (!confirm("Throw away your changes to this page?")) return;
  stop("still", "");
  await kept.clear().catch(cannotKeep);
  playground?.leave();
  location.reload();
}

function work() {
  if (playground?.awaited) return [workOfLink(sharedCell.id, playground.awaited)];
  return cells.filter((cell) => cell.hasWork).map(({ id, edited, source, widgets }) => ({ id, widgets, ...(edited && { source }) }));
}

// Controls

const actions = {
  start,
  stop: () => stop("failed", "Python is stopped."),
  run: (button) => runAgain(cellOf(button)),
  "reset-cell": (button) => {
    cellOf(button).resetCode();
    runAgain(cellOf(button));
  },
  "reset-page": resetPage,
  share: (button) => playground.copy(button),
  "leave-link": () => {
    playground.leave();
    acted();
  },
};

notebook.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-live]");
  if (button) actions[button.dataset.live](button);
  else if (isIn("still") && target.closest(".output.widget") && !target.closest("a, summary")) start();
});
notebook.addEventListener("keydown", (event) => {
  if (event.target.closest(".cell")) event.stopPropagation(); // or one letter would turn the page
  if (event.target.isContentEditable && event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    actions.run(event.target);
  }
});

const downloadLink = notebook.querySelector(".live-bar [download]");
downloadLink.addEventListener("click", (event) => {
  event.preventDefault();
  download(downloadLink, work()).catch((error) => warn(`The notebook could not be downloaded (${error.message}).`));
});
const liteLink = notebook.querySelector(".live-bar .lite");
for (const type of ["pointerdown", "click"]) {
  // The first comes ahead of "open in a new tab", and the second is all that a keyboard gives.
  liteLink.addEventListener(type, () => handOver(liteLink, work()).catch(cannotKeep));
}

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

function followAddress() {
  if (!playground.follow()) return;
  if (isIn("live")) playground.open();
  else if (isIn("still")) start();
}

await restore().catch(cannotKeep);
report("still", "");
if (playground) {
  addEventListener("hashchange", followAddress);
  followAddress();
}
if (isIn("still") && cells.some((cell) => cell.hasWork)) start();
