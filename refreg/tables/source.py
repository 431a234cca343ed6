"""A file's text, as often as it is wanted and the same each time."""

import io
import os
import sys
import weakref
import zlib
from collections.abc import Generator, Iterator
from typing import Any, BinaryIO

from refreg.errors import Error, quoted

BLOCK = 1 << 18  # characters
MAX_LINE = 1_000_000

NOT_TEXT = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or an archive: save it as CSV",
    (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "compressed: unpack it, or pipe it in as -",
}


class Source:
    """A path, or - for standard input. What can be read only once is copied to a temporary file."""

    def __init__(self, path: str | os.PathLike[str], encoding: str | None = None) -> None:
        self.name = "standard input" if path == "-" else quoted(os.fspath(path), 200)
        self._encoding = encoding or "UTF-8"
        self._checksums: dict[int, int] = {}
        try:
            self._origin = _lasting(path, self)
            with self._open() as file:
                start = file.read(8)
            where = self._origin if isinstance(self._origin, str) else self._origin.fileno()
            self.size = os.stat(where).st_size
        except (OSError, ValueError) as error:
            raise self._unreadable(error) from None
        for signatures, kind in NOT_TEXT.items():
            if start.startswith(signatures):
                raise Error(f"{self.name} is {kind}")

    def blocks(self, skip: int = 0) -> Generator[str, None, None]:
        """Whole lines with their ends, many at a time, after the first `skip` of them."""
        for block in self._checked():
            rest = "".join(block.split("\n", skip)[skip:]) if skip else block
            skip = skip and max(skip - block.count("\n"), 0)
            if rest:
                yield rest

    def _checked(self) -> Iterator[str]:
        """A block that differs from its first reading is refused."""
        for number, block in enumerate(self._decoded()):
            checksum = zlib.crc32(block.encode(errors="replace"))
            if self._checksums.setdefault(number, checksum) != checksum:
                raise Error(f"{self.name} has changed since it was first read")
            if "\0" in block:
                raise self._not_text()
            if block := block.removeprefix("\ufeff") if number == 0 else block:
                yield block if block.endswith("\n") else block + "\n"

    def _decoded(self) -> Iterator[str]:
        try:
            with io.TextIOWrapper(self._open(), self._encoding) as file:
                while block := file.read(BLOCK):
                    block += file.readline(MAX_LINE + 1)
                    if len(block.removesuffix("\n").rpartition("\n")[2]) > MAX_LINE:
                        raise Error(f"{self.name} has a line of over {MAX_LINE:,} characters")
                    yield block
        except UnicodeError:
            raise self._not_text() from None
        except (LookupError, TypeError):
            raise Error(f"unknown encoding {quoted(self._encoding)}") from None
        except OSError as error:
            raise self._unreadable(error) from None
        yield ""  # so that a file that has grown or shrunk differs too

    def _open(self) -> BinaryIO:
        if isinstance(self._origin, str):
            return open(self._origin, "rb")
        return io.BufferedReader(_Cursor(self._origin))

    def _unreadable(self, error: Exception) -> Error:
        return Error(f"cannot read {self.name}: {getattr(error, 'strerror', error)}")

    def _not_text(self) -> Error:
        return Error(
            f"{self.name} is not {self._encoding} text: name its encoding with --encoding"
            " (such as cp1252, shift_jis or utf-16)"
        )


class _Cursor(io.RawIOBase):
    """A place of its own in an open file, so that two passes can overlap."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._place = file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._place)
        data = self._file.read(len(buffer))
        buffer[: len(data)], self._place = data, self._place + len(data)
        return len(data)


def _lasting(path: str | os.PathLike[str], owner: Source) -> str | BinaryIO:
    """The full path of an ordinary file, or else a copy of what it holds."""
    if path == "-":
        if not hasattr(sys.stdin, "buffer"):
            raise ValueError("it is closed")
        return _copy(sys.stdin.buffer, owner)
    if os.path.isfile(full := os.path.realpath(path)):
        return full
    with open(path, "rb") as stream:
        return _copy(stream, owner)


def _copy(stream: BinaryIO, owner: Source) -> BinaryIO:
    """A file with no name, so that nothing is left behind however the process ends."""
    from tempfile import TemporaryFile

    copy = TemporaryFile()  # noqa: SIM115
    weakref.finalize(owner, copy.close)
    while block := stream.read(4 * MAX_LINE + 1):
        if len(block) > 4 * MAX_LINE and b"\n" not in block and b"\r" not in block:
            raise ValueError(f"it has a line of over {MAX_LINE:,} characters")  # and may never end
        copy.write(block)
    copy.flush()
    return copy
