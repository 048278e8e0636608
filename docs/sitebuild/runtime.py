"""The Python that runs in a page: Pyodide, and two archives for it.

Compiling source is most of what makes Python slow to start in a browser, so both archives hold bytecode. The
libraries replace Pyodide's standard library and are imported straight from their zip. The package is unpacked,
since it has data files and pydantic's compiled core.
"""

import gzip
import json
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

from sitebuild.cache import HERE, ROOT, Input, cached, run
from sitebuild.downloads import FOR_NOTEBOOKS, npm_package, wheels

PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
COMPILER = (HERE / "compile.mjs", HERE / "compile.py")
UNUSED = ("pydantic/v1/", "anywidget/nbextension/", "psygnal/", "protocol/cli/")


@dataclass(frozen=True)
class Runtime:
    wheel: Path
    archives: Path
    """Their folder, whose name changes with its contents, so that no browser keeps a stale one."""

    @classmethod
    def build(cls, scratch: Path, explanations: Mapping[str, str]) -> Runtime:
        wheel = Path(next(iter(WheelBuilder(str(ROOT)).build(directory=str(scratch), versions=["standard"]))))
        pure = [each for each in wheels(FOR_NOTEBOOKS) if each.name.endswith("-any.whl")]
        compiled = [each for each in wheels(FOR_NOTEBOOKS) if each not in pure]
        kernel = {f"browser/{path.name}": path.read_bytes() for path in (HERE / "browser").glob("*.py")}
        kernel["browser/rules.json"] = json.dumps(explanations).encode()
        libraries = _contents([npm_package("pyodide") / "python_stdlib.zip", *pure])
        return cls(wheel, _compile({"libraries.zip": libraries, "package.zip": _contents([wheel, *compiled]) | kernel}))

    @property
    def manifest(self) -> str:
        """What a page has to know to start Python, as JSON."""
        downloads = [*self.archives.iterdir(), npm_package("pyodide") / "pyodide.asm.wasm"]
        return json.dumps({"archives": self.archives.name, "bytes": sum(file.stat().st_size for file in downloads)})

    def install(self, folder: Path) -> None:
        shutil.copytree(self.archives, folder / self.archives.name, dirs_exist_ok=True)
        for name in PYODIDE_FILES:
            shutil.copyfile(npm_package("pyodide") / name, folder / name)


def _contents(archives: Iterable[Path]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for path in archives:
        with ZipFile(path) as archive:
            files |= {name: archive.read(name) for name in archive.namelist() if _is_needed(name)}
    return files


def _is_needed(name: str) -> bool:
    return not (name.startswith(UNUSED) or name.endswith((".ipynb", ".pyi", "/RECORD")) or ".data/" in name)


def _packed(files: dict[str, bytes]) -> bytes:
    """A line of JSON that gives each file's size, and then the files, all gzipped. `worker.js` unpacks it.

    The browser inflates this by itself while Pyodide loads, where a zip would have to wait for Python.
    """
    files = {name: data for name, data in files.items() if not name.endswith("/")}
    sizes = json.dumps({name: len(data) for name, data in files.items()})
    return gzip.compress(b"".join((sizes.encode(), b"\n", *files.values())))


def _compile(archives: dict[str, dict[str, bytes]]) -> Path:
    pyodide = npm_package("pyodide")

    def make(folder: Path) -> None:
        for archive_name, files in archives.items():
            with ZipFile(folder / archive_name, "w") as archive:
                for name, data in files.items():
                    archive.writestr(name, data)
        run("node", COMPILER[0], pyodide, cwd=folder)
        (folder / "package.bin").write_bytes(_packed(_contents([folder / "package.zip"])))
        (folder / "package.zip").unlink()

    contents: list[Input] = [part for files in archives.values() for file in sorted(files.items()) for part in file]
    return cached("python", [Path(__file__), *COMPILER, pyodide / "package.json", *contents], make)
