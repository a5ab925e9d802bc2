"""What commands write to the terminal. No name from a file can steer it."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import click


def print_json(result: Mapping[str, object]) -> None:
    click.echo(json.dumps(result, allow_nan=False))


def print_lines(*lines: str) -> None:
    click.echo("\n".join(map(_printable, lines)))


def print_note(*lines: str) -> None:
    """On standard error, so that it never gets into JSON."""
    click.echo("\n".join(map(_printable, lines)), err=True)


def print_table(rows: Iterable[Sequence[str]], indent: str = "") -> None:
    """Align columns: the first to the left, the others to the right."""
    cells = list(rows)
    first_width, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    aligned = ([first.ljust(first_width), *map(str.rjust, rest, widths)] for first, *rest in cells)
    print_lines(*(indent + "  ".join(row) for row in aligned))


def plain_number(value: float) -> str:
    """Ten significant digits, with an ASCII minus so that other programs can read it."""
    return f"{value + 0.0:.10g}"


@contextmanager
def progress_bar() -> Iterator[Callable[[float], object]]:
    """Gives a function to report the share done to. The bar shows on a terminal only."""
    from tqdm import tqdm

    with tqdm(total=1.0, bar_format="{l_bar}{bar}", leave=False, disable=None) as bar:
        yield lambda share: bar.update(share - bar.n)


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)
