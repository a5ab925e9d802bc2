"""A text file as numbered lines, of which only the next few are in memory."""

import gzip
import io
import sys
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from msgspec.structs import replace

from nnstudio.data.problems import ReadingError
from nnstudio.data.reading import limits
from nnstudio.data.sheet import ReadOptions, Report

_PIECE = 1 << 14
_SMALL = 1 << 16  # not worth importing pandas for
_SAMPLE = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # given all, it takes French for Czech


class Block(NamedTuple):
    content: bytes  # UTF-8, ending with a line end
    first: int  # the number of its first line
    lines: int


class Lines:
    """Iterates over lines. `number` is that of the last one taken, counting from 1."""

    def __init__(self, stream: IO[str], pulse: Callable[[], float]) -> None:
        self._stream = stream
        self.pulse = pulse  # reports the share read so far, and so may cancel; then returns it
        self._waiting: deque[str] = deque()
        self.number = 0
        self.is_spent = False  # a line past the last was asked for

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> str:
        if not self._waiting and not self._read():
            self.is_spent = True
            raise StopIteration
        self.number += 1
        return self._waiting.popleft() + "\n"

    def peek(self, count: int, characters: int) -> list[str]:
        """The next `count` lines, without their ends; fewer if they pass `characters`."""
        while len(self._waiting) < count and characters > 0 and self._read():
            characters -= _PIECE
        return list(islice(self._waiting, count))

    def take_block(self, characters: int, spare: int) -> Block | None:
        """Take about that much text unsplit, leaving the last `spare` lines and any small rest."""
        text = self._piece(characters, "".join(f"{line}\n" for line in self._waiting))
        self._waiting.clear()
        if len(self.peek(spare, sys.maxsize)) < spare:
            body = text.rsplit("\n", spare + 1)
            cut = len(body[0]) + 1 if len(body) > spare + 1 and len(text) > _SMALL else 0
            self._unread(text[cut:])
            text = text[:cut]
        if not text:
            return None
        content = text.encode()
        # Several times faster than str.count, and it lets other threads run.
        count = int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))
        self.number += count
        return Block(content, self.number - count + 1, count)

    def put_back(self, block: Block) -> None:
        self._unread(block.content.decode())
        self.number -= block.lines

    def _unread(self, text: str) -> None:
        self._waiting.extendleft(reversed(text.split("\n")[:-1]))

    def _read(self) -> bool:
        text = self._piece(_PIECE)
        self._waiting.extend(text.split("\n")[:-1])
        return bool(text)

    def _piece(self, characters: int, before: str = "") -> str:
        """Whole lines. `before` is joined on here, as each copy of a large piece takes time."""
        limits.check(self.number, limits.ROWS, "lines")
        text = self._stream.read(characters)
        rest = self._stream.readline(limits.LINE_LENGTH + 1)
        limits.check(len(rest), limits.LINE_LENGTH, "characters in a line")
        self.pulse()
        end = "\n" if (rest or text or "\n")[-1] != "\n" else ""
        text = "".join((before, text.removeprefix("\ufeff"), rest, end))
        return text.replace("\0", "") if "\0" in text else text


@contextmanager
def opened(path: Path, options: ReadOptions, report: Report) -> Iterator[tuple[Lines, ReadOptions]]:
    """The file's lines, and the options with its encoding filled in."""
    size = path.stat().st_size
    if not path.is_file():
        raise ReadingError(f"Could not read {path}: it is not a file.")
    limits.check(size, limits.BYTES, "bytes")
    with path.open("rb") as file:
        content = gzip.GzipFile(fileobj=file) if path.suffix.lower() == ".gz" else file

        def on_read() -> float:
            limits.check(content.tell(), limits.BYTES, "bytes unpacked")
            ratio = content.tell() // (file.tell() + 1)
            if content.tell() > 16 * _SAMPLE:
                limits.check(ratio, limits.PACKING_RATIO, "bytes unpacked from each byte")
            report(share := file.tell() / max(size, 1))
            return share

        try:
            encoding = options.encoding or _encoding_of(content.read(_SAMPLE), path)
            content.seek(0)
            try:
                stream = io.TextIOWrapper(content, encoding)
            except LookupError:
                raise ReadingError(f"“{encoding}” is not a text encoding. Try utf-8.") from None
            with stream:
                yield Lines(stream, on_read), replace(options, encoding=encoding)
        except UnicodeError:
            raise ReadingError(
                f"Part of {path.name} is not {encoding} text.",
                ["Name its encoding, as in ", ReadOptions(encoding="cp1252"), "."],
                [("Read as Windows-1252", replace(options, encoding="cp1252"))],
            ) from None
        except (EOFError, zlib.error):
            raise ReadingError(f"{path.name} is damaged or cut short.") from None


def _encoding_of(sample: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    whole_lines = sample if len(sample) < _SAMPLE else sample.rpartition(b"\n")[0]
    match = from_bytes(whole_lines, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if match is None:
        raise ReadingError(
            f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252.",
            ["If it is a table, name its encoding, as in ", ReadOptions(encoding="cp1251"), "."],
        )
    return match.encoding.replace("_", "-")
