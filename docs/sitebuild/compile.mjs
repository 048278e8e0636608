// node compile.mjs PYODIDE: run compile.py on the archives in this folder, under the Python that will load them.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL(join(process.argv[2], "pyodide.mjs")));
const python = await loadPyodide();
const archives = ["libraries.zip", "package.zip"];
for (const name of archives) python.FS.writeFile(name, readFileSync(name));
try {
  python.runPython(readFileSync(new URL("compile.py", import.meta.url), "utf8"));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
for (const name of archives) writeFileSync(name, python.FS.readFile(name));
