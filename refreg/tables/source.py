"""A file's text, as often as it is wanted and the same each time."""

import os
import sys
import weakref
import zlib
from collections.abc import Generator, Iterator
from typing import BinaryIO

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
            self._path = self._lasting(path)
            with open(self._path, "rb") as file:
                start, self.size = file.read(8), file.seek(0, os.SEEK_END)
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
            with open(self._path, encoding=self._encoding) as file:
                while block := file.read(BLOCK):
                    block += file.readline(MAX_LINE + 1)
                    if len(block) - block.rfind("\n", 0, -1) - 2 > MAX_LINE - (block[-1] != "\n"):
                        raise Error(f"{self.name} has a line of over {MAX_LINE:,} characters")
                    yield block
        except UnicodeError:
            raise self._not_text() from None
        except LookupError:
            raise Error(f"unknown encoding {quoted(self._encoding)}") from None
        except OSError as error:
            raise self._unreadable(error) from None
        yield ""  # so that a file that has grown or shrunk differs too

    def _lasting(self, path: str | os.PathLike[str]) -> str:
        if path == "-":
            return self._copy(sys.stdin.buffer)
        if os.path.isfile(path):
            return os.path.realpath(path) if os.path.exists(os.path.realpath(path)) else str(path)
        with open(path, "rb") as stream:
            return self._copy(stream)

    def _copy(self, stream: BinaryIO) -> str:
        import tempfile

        descriptor, path = tempfile.mkstemp(prefix="refreg-")
        weakref.finalize(self, _remove, path, os.getpid())
        with open(descriptor, "wb") as copy:
            while block := stream.read(MAX_LINE + 1):
                if len(block) > MAX_LINE and b"\n" not in block and b"\r" not in block:
                    raise ValueError(f"a line is over {MAX_LINE:,} bytes long")  # and may never end
                copy.write(block)
        return path

    def _unreadable(self, error: Exception) -> Error:
        return Error(f"cannot read {self.name}: {getattr(error, 'strerror', error)}")

    def _not_text(self) -> Error:
        return Error(
            f"{self.name} is not {self._encoding} text: name its encoding with --encoding"
            " (such as cp1252, shift_jis or utf-16)"
        )


def _remove(path: str, owner: int) -> None:
    if os.getpid() == owner and os.path.exists(path):  # a forked process must leave it
        os.remove(path)
