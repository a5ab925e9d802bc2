"""Values as Python source. Users' text enters a script only through here."""

from collections.abc import Iterable
from typing import Any

from numpy.typing import NDArray

INDENT = "    "
_WIDTH = 96


def quoted(text: str) -> str:
    return '"' + _printable(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def comment(text: str) -> str:
    return f"# {_printable(text)}".rstrip()


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def cell(value: float | str) -> str:
    return quoted(value) if isinstance(value, str) else number(float(value))


def number(value: Any) -> str:
    """The shortest text that reads back as this value, at its own precision."""
    text = str(value)
    return f'float("{text}")' if text in ("nan", "inf", "-inf") else text


def bracketed(before: str, items: Iterable[str], after: str = "") -> str:
    """`before[items]after`, on one line if it fits."""
    items = list(items)
    line = f"{before}[{', '.join(items)}]{after}"
    if len(line) <= _WIDTH:
        return line
    margin = before[: len(before) - len(before.lstrip())]
    lines = [margin + INDENT + items[0] + ","]
    for item in items[1:]:
        if len(lines[-1]) + len(item) + 2 > _WIDTH:
            lines.append(f"{margin}{INDENT}{item},")
        else:
            lines[-1] += f" {item},"
    return "\n".join([f"{before}[", *lines, f"{margin}]{after}"])


def assignment(name: str, array: NDArray[Any]) -> str:
    """`name = np.array(…)`, one matrix row a line. A mask is written in ones and zeros."""
    is_mask = array.dtype == bool
    values, end = (array.astype(int), ", dtype=bool)") if is_mask else (array, ")")
    if values.ndim == 0:
        return f"{name} = np.array({number(values[()])})"
    if values.ndim == 1:
        return bracketed(f"{name} = np.array(", map(number, values), end)
    rows = (bracketed(INDENT, map(number, row), ",") for row in values)
    return "\n".join([f"{name} = np.array([", *rows, f"]{end}"])


def indented(lines: Iterable[str], depth: int = 1) -> str:
    return "\n".join(INDENT * depth + line for line in lines)
