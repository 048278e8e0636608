"""Reading a file that may be compressed, without letting it expand beyond reason."""

import io
from importlib import import_module
from typing import IO, Any

from protocol.errors import BadInput

MAX_EXPANSION = {"gzip": 400, "zstd": 4000, "lzma": 4000}
"""Recorded games expand 25 to 100 times under gzip, and 200 to 700 under the others, which see whole states repeat."""
FREE_BYTES = 16_000_000
"""What any archive may unpack to, however small it is."""

_BLOCK = 1 << 16
_FORMATS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd", b"\xfd7zXZ\x00": "lzma"}
"""The module of `compression` that reads a file, by the file's first bytes."""


class DamagedArchive(BadInput):
    """What was read before it is still good."""


def unpacked(file: IO[bytes]) -> io.BufferedReader:
    """The contents of a file or a pipe, which stays open."""
    counted = _Counted(file)
    plain: io.BufferedReader = io.BufferedReader(counted, _BLOCK)
    for magic, name in _FORMATS.items():
        if plain.peek().startswith(magic):
            contents = import_module(f"compression.{name}").open(plain)
            return io.BufferedReader(_Unpacked(contents, counted, name), _BLOCK)
    return plain


class _Counted(io.RawIOBase):
    """A file that knows how much of it has been read."""

    def __init__(self, file: io.BufferedIOBase | IO[bytes]) -> None:
        self.file, self.size = file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self.next_block(min(len(buffer), _BLOCK))
        buffer[: len(block)] = block
        self.size += len(block)
        return len(block)

    def next_block(self, size: int) -> bytes:
        return self.file.read(size)


class _Unpacked(_Counted):
    file: io.BufferedIOBase

    def __init__(self, contents: io.BufferedIOBase, packed: _Counted, format: str) -> None:
        super().__init__(contents)
        self.packed, self.format, self.limit = packed, format, MAX_EXPANSION[format]

    def next_block(self, size: int) -> bytes:
        if self.size > max(FREE_BYTES, self.limit * self.packed.size):
            raise BadInput(f"too large: it expands more than {self.limit} times; if it is genuine, unpack it first")
        try:
            return self.file.read1(size)
        except Exception as error:  # each format has errors of its own, with no common base
            raise DamagedArchive(f"the {self.format} file is cut off or damaged ({error})") from None
