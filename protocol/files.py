"""Reading small JSON documents and saving files, the same way everywhere."""

import json
from collections import Counter
from os import PathLike
from pathlib import Path
from typing import Any
from uuid import uuid4

from protocol.errors import BadInput, quoted

FilePath = str | PathLike[str]

MAX_DOCUMENT_BYTES = 4_000_000


def read_document(path: FilePath) -> Any:
    """The JSON value in a file of at most `MAX_DOCUMENT_BYTES`."""
    with Path(path).open("rb") as file:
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
    """Write a whole file or nothing, and replace an existing one only if asked to."""
    target = Path(path)
    if target.exists() and not overwrite:
        raise FileExistsError(f"{target} already exists, and was left as it is")
    draft = target.with_name(f".{target.name}.{uuid4().hex}")
    try:
        draft.write_text(text, encoding="utf-8", newline="")
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
