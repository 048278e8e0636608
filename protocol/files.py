"""Opening files, reading small JSON documents and saving, the same way everywhere."""

import json
import sys
from collections import Counter
from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from pathlib import Path
from stat import S_IMODE
from typing import IO, Any
from uuid import uuid4

from protocol.errors import BadInput, quoted

FilePath = str | PathLike[str]

MAX_DOCUMENT_BYTES = 4_000_000
STANDARD_STREAM = "-"


def open_file(path: FilePath) -> AbstractContextManager[IO[bytes]]:
    """A file to read as bytes. `-` is standard input, which stays open."""
    if str(path) != STANDARD_STREAM:
        return Path(path).open("rb")
    if sys.stdin is None:
        raise BadInput("standard input is closed")
    return nullcontext(sys.stdin.buffer)


def read_document(path: FilePath) -> Any:
    """The JSON value in a file of at most `MAX_DOCUMENT_BYTES`."""
    with open_file(path) as file:
        return parse_document(file.read(MAX_DOCUMENT_BYTES + 1))


def parse_document(text: str | bytes) -> Any:
    """The JSON value in `text`. A repeated key is refused, since one of its values would be lost."""
    if len(text) > MAX_DOCUMENT_BYTES:
        raise BadInput(f"too large: the limit is {MAX_DOCUMENT_BYTES // 10**6} MB")
    if not text.strip():
        raise BadInput("it is empty")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise BadInput("the JSON is nested too deeply") from None
    except UnicodeDecodeError:
        raise BadInput("not UTF-8 text; save the file as UTF-8") from None
    except ValueError as error:
        raise BadInput(f"not valid JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    if len(merged) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {quoted(key)} appears twice in one object")
    return merged


def save_text(path: FilePath, text: str, *, overwrite: bool = False) -> None:
    """Write a whole file or nothing, and replace an existing one only if asked to.

    A link is followed, and a file that is replaced keeps its permissions.
    """
    target = Path(path)
    check_can_save(target, overwrite=overwrite)
    try:
        if target.exists() and not target.is_file():  # a device or a pipe, which has to stay what it is
            target.write_text(text, encoding="utf-8", newline="")
        else:
            _replace(target.resolve(), text)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None  # not the draft, which the user never named


def check_can_save(target: Path, *, overwrite: bool) -> None:
    """For a command to call before long work, too."""
    if str(target) == STANDARD_STREAM:
        raise BadInput("saving needs a file, and - is only for standard input")
    if target.is_dir():
        raise IsADirectoryError(f"{target} is a folder; give the name of a file")
    if target.exists() and not overwrite:
        raise FileExistsError(f"{target} already exists, and was left as it is")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"{target} cannot be saved: there is no folder {target.parent}")


def _replace(target: Path, text: str) -> None:
    draft = target.with_name(f".combatlab-{uuid4().hex}")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            if target.exists():
                draft.chmod(S_IMODE(target.stat().st_mode))
            file.write(text)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
