"""How large a network may be. Checked from sizes alone, before anything is allocated."""

from collections.abc import Iterable, Sequence

import numpy as np

from nnstudio.errors import StudioError

MAX_NEURONS = 4096
MAX_LAYERS = 256
MAX_WEIGHTS = 5_000_000


def is_whole(number: object) -> bool:
    return isinstance(number, (int, np.integer))


def check_whole(number: object, what: str) -> None:
    if not is_whole(number):
        raise StudioError(f"{what} must be an integer, not {number!r}.")


def check_index(index: int, count: int, noun: str) -> None:
    if not (is_whole(index) and 0 <= index < count):
        known = f"Use 0 to {count - 1:,}." if count else "The network is empty."
        raise StudioError(f"There is no {noun} {index!r}. {known}")


def check_layer_size(size: int) -> None:
    check_whole(size, "A layer's size")
    if not 1 <= size <= MAX_NEURONS:
        raise StudioError(f"A layer holds 1 to {MAX_NEURONS:,} neurons, not {size:,}.")


def check_size(sizes: Sequence[int], joined: Iterable[tuple[int, int]]) -> None:
    """Refuse layers of these `sizes`, with a matrix for each `joined` pair, if past a limit."""
    if len(sizes) > MAX_LAYERS:
        raise StudioError(f"A network holds at most {MAX_LAYERS} layers, not {len(sizes):,}.")
    for size in sizes:
        check_layer_size(size)
    weights = sum(sizes[source] * sizes[target] for source, target in joined)
    if weights > MAX_WEIGHTS:
        raise StudioError(f"A network holds at most {MAX_WEIGHTS:,} weights, not {weights:,}.")
