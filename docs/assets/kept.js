// A reader's work, kept in their browser. It is data only, and a stored format: see docs/publishing.md.
// Each part is an entry of its own, so a keystroke does not write a whole card set, nor one tab undo another's cell.

const VERSION = 1;

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database;

async function open() {
  const request = indexedDB.open("combatlab", VERSION);
  request.onupgradeneeded = () => request.result.createObjectStore("work", { keyPath: ["page", "cell", "part"] });
  return settled(request);
}

/** Resolves to the result of `use(store)` once the transaction is written. */
async function transact(mode, use) {
  const transaction = (await (database ??= open())).transaction("work", mode);
  const request = use(transaction.objectStore("work"));
  transaction.commit(); // at once, since the reader may be leaving the page
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** The work on one page, by its path, so that two sites on one host keep theirs apart. */
export function keptAt(path) {
  const page = path.replace(/index\.html$/, "");
  const everything = () => IDBKeyRange.bound([page], [page, []]); // an array sorts after any text
  return {
    read: () => transact("readonly", (store) => store.getAll(everything())),
    write: (cell, part, value) =>
      transact("readwrite", (store) => (value ? store.put({ page, cell, part, value }) : store.delete([page, cell, part]))),
    clear: () => transact("readwrite", (store) => store.delete(everything())),
  };
}
