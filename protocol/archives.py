"""Reading a file that may be gzipped, without letting it expand beyond reason."""

import gzip
import io
import zlib
from typing import IO, Any

from protocol.errors import BadInput

MAX_EXPANSION = 400
"""Recorded games expand 25 to 100 times."""
FREE_BYTES = 16_000_000
"""What any archive may unpack to, however small it is."""

_BLOCK = 1 << 16


class DamagedArchive(BadInput):
    """What was read before it is still good."""


def unpacked(file: IO[bytes]) -> io.BufferedReader:
    """The contents of a file or a pipe, which stays open."""
    counted = _Counted(file)
    plain: io.BufferedReader = io.BufferedReader(counted, _BLOCK)
    return io.BufferedReader(_Gunzipped(plain, counted), _BLOCK) if plain.peek(2).startswith(b"\x1f\x8b") else plain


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


class _Gunzipped(_Counted):
    file: gzip.GzipFile

    def __init__(self, file: io.BufferedReader, packed: _Counted) -> None:
        super().__init__(gzip.GzipFile(fileobj=file))
        self.packed = packed

    def next_block(self, size: int) -> bytes:
        if self.size > max(FREE_BYTES, MAX_EXPANSION * self.packed.size):
            raise BadInput(f"too large: it expands more than {MAX_EXPANSION} times; if it is genuine, unpack it first")
        try:
            return self.file.read1(size)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise DamagedArchive(f"the gzip file is cut off or damaged ({error})") from None
