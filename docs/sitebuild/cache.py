"""Slow build steps, each done once for the same inputs and kept under `.cache/site`."""

import shutil
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.exceptions import PluginError

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CACHE = ROOT / ".cache" / "site"
KEPT_SECONDS = 24 * 60 * 60

Input = str | bytes | Path


def cached(name: str, inputs: list[Input], make: Callable[[Path], object]) -> Path:
    """A folder that `make` has filled. Its name changes with `inputs`; a path among them stands for its contents."""
    digest = sha256()
    for each in inputs:
        data = each.read_bytes() if isinstance(each, Path) else each.encode() if isinstance(each, str) else each
        digest.update(sha256(data).digest())
    folder = CACHE / f"{name}-{digest.hexdigest()[:12]}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        for old in CACHE.glob(f"{name}-*"):
            if old.stat().st_mtime < time.time() - KEPT_SECONDS:
                shutil.rmtree(old, ignore_errors=True)
        with TemporaryDirectory(dir=CACHE) as scratch:
            draft = Path(scratch, folder.name)
            draft.mkdir()
            make(draft)
            with suppress(OSError):  # another build has just made the same
                draft.rename(folder)
    return folder


def run(*command: str | Path, cwd: Path) -> None:
    """Run a build tool quietly, and fail the build with the tool's own words if it fails."""
    program = shutil.which(command[0])
    if not program:
        raise PluginError(f"Building the site needs `{command[0]}`, which is not on PATH. It comes with Node.js.")
    done = subprocess.run([program, *command[1:]], cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise PluginError(f"`{' '.join(map(str, command))}` failed:\n{(done.stdout + done.stderr)[-4000:]}")
