"""Splitting lines into cells."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from nnstudio.data.problems import ReadingError, quoted
from nnstudio.data.reading import cells, layout
from nnstudio.data.sheet import ReadOptions

SPACES = " "
_CANDIDATES = ("\t", ";", "|", ",", SPACES)  # the first wins a tie
_UNSPLIT = re.compile(r"[\t;|,]|^[-+.\d]+ +[-+.\d]+( |$)")


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def guess(lines: Sequence[str], options: ReadOptions) -> str:
    """The separator that gives the most even rows and the fewest cells left to split."""
    lines = [line[:20_000] for line in lines if line.strip()]
    scores = {separator: _score(lines, separator) for separator in _CANDIDATES}
    best = max(scores, key=scores.__getitem__)
    if not scores[best]:
        return ";" if any("," in line for line in lines) else ","  # one column
    below = [line.strip() for line in lines[1:]]
    if best == "," and "," not in lines[0] and all(map(cells.number, below)):
        raise ReadingError(
            f"Lines such as {quoted(next(line for line in below if ',' in line))} could hold "
            "one number or two.",
            [
                "Use ",
                ReadOptions(separator=","),
                " for two, or ",
                ReadOptions(separator=";"),
                " for one.",
            ],
            [
                ("One column", replace(options, separator=";")),
                ("Two columns", replace(options, separator=",")),
            ],
        )
    return best


def _score(lines: Sequence[str], separator: str) -> float:
    try:
        rows = list(split(lines, separator))
    except csv.Error:
        return 0.0
    divided = [row for row in rows if len(row) > 1]
    if 2 * len(divided) < len(rows) or not divided:
        return 0.0
    width = layout.usual_width(divided)
    even = [row for row in divided if len(row) == width]
    texts = [cell.strip() for row in even[-20:] for cell in row[:30]]
    if separator == SPACES and len(even) < len(rows) and not any(map(cells.number, texts)):
        return 0.0  # one column of phrases
    whole = sum(not _UNSPLIT.search(text) or bool(cells.number(text)) for text in texts)
    return len(even) / len(rows) * (0.1 + whole / len(texts))
