"""What stops a table from being read, and the ways on."""

from collections.abc import Callable, Sequence

import msgspec

from nnstudio.data.sheet import ReadOptions
from nnstudio.errors import StudioError

Remedy = tuple[str, ReadOptions]
Advice = Sequence[str | ReadOptions]  # a sentence in pieces, with the options that it names


class ReadingError(StudioError):
    """`problem` is the message without its advice, for showing beside buttons.

    Each remedy is a label and the complete options to read again with.
    """

    def __init__(self, problem: str, advice: Advice = (), remedies: Sequence[Remedy] = ()) -> None:
        self.problem = problem
        self.remedies = tuple(remedies)
        self._advice = advice
        super().__init__(self.worded(_as_python))

    def suggesting(self, remedy: Remedy, reason: str) -> "ReadingError":
        """The same question, with one of its remedies first and the reason for that."""
        others = (each for each in self.remedies if each != remedy)
        return ReadingError(f"{self.problem} {reason}", self._advice, (remedy, *others))

    def worded(self, spell: Callable[[ReadOptions], str]) -> str:
        """The message, with the options written the way its reader would give them."""
        pieces = (each if isinstance(each, str) else spell(each) for each in self._advice)
        return f"{self.problem} {''.join(pieces)}".strip()


def _as_python(options: ReadOptions) -> str:
    given = (f"{name}={value!r}" for name, value in msgspec.to_builtins(options).items())
    return f"options=ReadOptions({', '.join(given)})"


def quoted(text: str) -> str:
    """A cell or a name, short and harmless enough for a message."""
    shown = "".join(each if each.isprintable() else " " for each in text[:40])
    return f"“{shown}{'…' if len(text) > 40 else ''}”"
