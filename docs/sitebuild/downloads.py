"""The pinned packages that the site serves to browsers."""

import shutil
import sys
from pathlib import Path
from zipfile import ZipFile

from sitebuild.cache import HERE, ROOT, cached, run

PINS = ROOT / "constraints.txt"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"  # those of the Pyodide in package.json

# Named one by one because pip would resolve dependencies for this machine, not for a browser.
FOR_NOTEBOOKS = """annotated-types anywidget charset-normalizer comm defusedxml et-xmlfile ipywidgets lark
    markupsafe openpyxl psygnal pydantic pydantic-core traitlets typing-extensions typing-inspection""".split()
FOR_JUPYTERLITE = """asttokens executing ipython ipython-pygments-lexers jedi matplotlib-inline micropip parso
    prompt-toolkit pure-eval pygments stack-data wcwidth""".split()
OPTIONALLY_COMPILED = {"markupsafe"}  # no wheel for a browser, but any of its wheels works without the C speed-ups


def npm_package(name: str) -> Path:
    """The folder of a package that package.json pins."""

    def install(folder: Path) -> None:
        shutil.copy(HERE / "package.json", folder)
        run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock", cwd=folder)

    return cached("npm", [HERE / "package.json"], install) / "node_modules" / name


def wheels(names: list[str]) -> list[Path]:
    """Wheels that run under Pyodide, at the versions in constraints.txt."""
    pins = [pin for pin in PINS.read_text(encoding="utf-8").splitlines() if pin.partition("==")[0] in names]

    def download(folder: Path) -> None:
        _pip_download([name for name in names if name not in OPTIONALLY_COMPILED], PLATFORM, folder)
        for name in OPTIONALLY_COMPILED.intersection(names):
            _pip_download([name], "manylinux2014_x86_64", folder)
            _drop_compiled_code(next(folder.glob("*linux*.whl")))

    return sorted(cached("wheels", [PLATFORM, *names, *pins], download).glob("*.whl"))


def _pip_download(names: list[str], platform: str, folder: Path) -> None:
    target = ("--only-binary=:all:", "--python-version", PYTHON, "--platform", platform)
    run(sys.executable, "-m", "pip", "download", "--no-deps", *target, "--constraint", PINS, *names, cwd=folder)


def _drop_compiled_code(wheel: Path) -> None:
    name, version, _ = wheel.name.split("-", 2)
    with ZipFile(wheel) as before, ZipFile(wheel.with_name(f"{name}-{version}-py3-none-any.whl"), "w") as after:
        for entry in before.infolist():
            if not entry.filename.endswith(".so"):
                after.writestr(entry, before.read(entry))
    wheel.unlink()
