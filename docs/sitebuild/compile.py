"""Adds bytecode to the runtime's archives. It runs under Pyodide, since bytecode belongs to one version of Python.

Bytecode is twice the size of source, so only the modules that a page loads get it.
"""

import marshal
import sys
from contextlib import suppress
from importlib import import_module
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

NEVER_STALE = (1).to_bytes(4, "little")  # PEP 552's unchecked hash


def module_of(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def load_as_a_page_does() -> None:
    with ZipFile("package.zip") as package:
        package.extractall("package")
    sys.path += [str(Path(place).resolve()) for place in ("package", "libraries.zip")]
    kernel = import_module("browser.kernel").Kernel(lambda *_: None, "")
    for file in package.namelist():
        if file.startswith("protocol/") and file.endswith(".py"):
            with suppress(ImportError):  # such as the Scryfall client, whose HTTP library the site does not serve
                import_module(module_of(file))
    kernel.run("import protocol; protocol.Scenario(['1/1']).resolve()", "", {})


def add_bytecode(path: str, *, drop_source: bool) -> None:
    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    for name, source in list(files.items()):
        if name.endswith(".py") and module_of(name) in loaded:
            code = marshal.dumps(compile(source, name, "exec", dont_inherit=True))
            place = f"{name}c" if drop_source else cache_from_source(name)
            files[place] = MAGIC_NUMBER + NEVER_STALE + source_hash(source) + code
            if drop_source:
                del files[name]
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)


load_as_a_page_does()
loaded = set(sys.modules)
add_bytecode("package.zip", drop_source=False)  # its source shows in tracebacks
add_bytecode("libraries.zip", drop_source=True)
