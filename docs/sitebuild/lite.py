"""JupyterLite, with every notebook of the site, and the wheels that its kernel installs."""

import json
import shutil
import sys
import zipfile
from collections.abc import Mapping
from hashlib import sha256
from importlib.metadata import PathDistribution
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from sitebuild.cache import HERE, Input, cached, run
from sitebuild.downloads import FOR_JUPYTERLITE, FOR_NOTEBOOKS, PINS, npm_package, wheels

EXTENSION = HERE / "lite-extension"
INSTALLED_EXTENSION = Path(sys.prefix, "share/jupyter/labextensions/combatlab")  # the build takes it from there
SETTINGS = {
    "appName": "Combat Lab",
    "disabledExtensions": ["jupyterlab-jupytext"],
    "litePluginSettings": {
        "@jupyterlite/pyodide-kernel-extension:kernel": {
            "pyodideUrl": "./../runtime/pyodide.mjs",
            "disablePyPIFallback": True,
        }
    },
}


def build_app(files: Mapping[str, bytes]) -> Path:
    """A folder to serve, in which `notebooks/?path=NAME` opens one of `files` and `files/NAME` downloads it."""

    def make(folder: Path) -> None:
        with TemporaryDirectory() as scratch:
            settings = {"jupyter-lite-schema-version": 0, "jupyter-config-data": SETTINGS}
            Path(scratch, "jupyter-lite.json").write_text(json.dumps(settings), encoding="utf-8")
            for name, data in files.items():
                path = Path(scratch, "files", name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            options = "--apps notebooks --apps tree --apps edit --no-sourcemaps".split()
            options += ["--LiteBuildConfig.federated_extensions", str(EXTENSION)]
            run(sys.executable, "-m", "jupyterlite_core", "build", *options, "--output-dir", folder, cwd=Path(scratch))

    inputs: list[Input] = [Path(__file__), PINS, *sorted(EXTENSION.rglob("*.*"))]
    inputs += sorted(INSTALLED_EXTENSION.rglob("*.*"))
    inputs += (part for name in sorted(files) for part in (name, files[name]))
    return cached("lite", inputs, make)


def install_wheels(runtime: Path, own_wheel: Path) -> None:
    """Make `runtime` a Pyodide distribution in which `import protocol` installs what it needs."""
    pyodide = npm_package("pyodide")
    served = [own_wheel, *wheels(FOR_NOTEBOOKS), *wheels(FOR_JUPYTERLITE)]
    for file in (pyodide / "python_stdlib.zip", *served):
        shutil.copyfile(file, runtime / file.name)
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    lock["packages"] = {entry["name"]: entry for entry in map(_lock_entry, served)}
    (runtime / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")


def _lock_entry(wheel: Path) -> dict[str, Any]:
    with zipfile.ZipFile(wheel) as archive:
        tops = list(zipfile.Path(archive).iterdir())
        [info] = (PathDistribution(top) for top in tops if top.suffix == ".dist-info")
        required = [Requirement(line) for line in info.requires or ()]
        needs = {canonicalize_name(each.name) for each in required if "extra" not in str(each.marker)}
        return {
            "name": canonicalize_name(info.name),
            "version": info.version,
            "file_name": wheel.name,
            "sha256": sha256(wheel.read_bytes()).hexdigest(),
            "imports": [top.stem for top in tops if top.suffix in ("", ".py")],
            "depends": sorted(needs.intersection(FOR_NOTEBOOKS + FOR_JUPYTERLITE)),
            "install_dir": "site",
            "package_type": "package",
        }
