"""What stops a table from being read, and the ways on."""

from collections.abc import Sequence

from nnstudio.data.sheet import ReadOptions
from nnstudio.errors import StudioError

Remedy = tuple[str, ReadOptions]


class ReadingError(StudioError):
    """`problem` is the message without the command-line `advice`, for showing beside buttons.

    Each remedy is a label and the complete options to read again with.
    """

    def __init__(self, problem: str, advice: str = "", remedies: Sequence[Remedy] = ()) -> None:
        super().__init__(f"{problem} {advice}".strip())
        self.problem = problem
        self.remedies = tuple(remedies)


def quoted(text: str) -> str:
    """A cell or a name, short and harmless enough for a message."""
    shown = "".join(each if each.isprintable() else " " for each in text[:40])
    return f"“{shown}{'…' if len(text) > 40 else ''}”"
