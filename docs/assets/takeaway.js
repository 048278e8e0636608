// The page as a notebook with the reader's work in it, to download or to open in JupyterLite.
// That work is a list of `{id, source, widgets}`, one for each cell that they changed; `source` only if they edited it.

import { keptAt } from "./kept.js";

const SITE = new URL("..", import.meta.url);
const handedOver = keptAt(new URL("lite/", SITE).pathname);

/** For a board that Python has not opened yet: code that will. */
export function workOfLink(id, fragment) {
  const imports = "from protocol.ui import CombatTable\nfrom protocol.ui.share import read_link";
  const source = `${imports}\n\ntable = CombatTable()\ntable.lay_out(read_link(${JSON.stringify(fragment)}))\ntable`;
  return { id, source, widgets: { link: { picture: "<p data-combatlab>This cell opens the board in the link.</p>" } } };
}

export async function download(link, work) {
  const response = await fetch(link.href);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const notebook = JSON.parse((await response.text()).replaceAll("&lt;this site&gt;/", SITE.href));
  const href = URL.createObjectURL(new Blob([JSON.stringify(withWork(notebook, work), null, 1)]));
  Object.assign(document.createElement("a"), { href, download: link.download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Point `link` at a notebook that is named for the work, so that it replaces nothing done in JupyterLite before. */
export async function handOver(link, work) {
  const address = new URL(link.href);
  const original = (link.dataset.original ??= address.searchParams.get("path"));
  const name = work.length ? original.replace(/\.ipynb$/, `-${digest(JSON.stringify(work))}$&`) : original;
  address.searchParams.set("path", name);
  link.href = address;
  if (work.length) await handedOver.write(name, "notebook", { original, work });
}

/** In JupyterLite: add whatever was handed over to its files. */
export async function receive(contents) {
  for (const { cell: name, part, value } of await handedOver.read()) {
    const { content: files } = await contents.get("");
    if (!files.some((file) => file.name === name)) {
      const notebook = await (await fetch(new URL(`lite/files/${value.original}`, SITE))).json();
      await contents.save(name, { type: "notebook", format: "json", content: withWork(notebook, value.work) });
    }
    await handedOver.write(name, part, null);
  }
}

function withWork(notebook, work) {
  for (const { id, source, widgets } of work) {
    const cell = notebook.cells.find((cell) => cell.id === id);
    if (!cell) continue;
    const changed = Object.entries(widgets);
    const records = changed.filter(([, { record }]) => record).map(([name, { record }]) => [name, record]);
    if (records.length) cell.metadata.combatlab = Object.fromEntries(records);
    cell.source = source ?? cell.source;
    cell.outputs = changed.filter(([, { picture }]) => picture).map(([, { picture }]) => ({
      output_type: "display_data",
      data: { "text/html": picture },
      metadata: { widget: true },
    }));
  }
  return notebook;
}

function digest(text) {
  let hash = 0;
  for (let place = 0; place < text.length; place++) hash = (Math.imul(hash, 31) + text.charCodeAt(place)) >>> 0;
  return hash.toString(16);
}
