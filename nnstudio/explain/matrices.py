"""A layer as a matrix product, in by-hand notation: a row for each receiving neuron."""

import bisect
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nnstudio.data.encoding import OneHot
from nnstudio.explain.formula import Atom, Role
from nnstudio.explain.timeline import Phase, Step
from nnstudio.explain.working import Working
from nnstudio.network.parts import Bias, Edge, Neuron, value_of

Indices = Sequence[int | None]  # None stands for a run that is left out
_BLANK = Atom("")


@dataclass(frozen=True)
class Block:
    """A grid of cells, and the sign that stands before it. Names are not `boxed`."""

    caption: str
    rows: tuple[tuple[Atom, ...], ...]
    lit: frozenset[int] = frozenset()  # among `rows`
    sign: str = ""
    boxed: bool = True


def abridge(size: int, room: int, focus: int | None = None) -> list[int | None]:
    """At most `room` (3 or more) entries for `size` indices: the first, the focus, the last."""
    if size <= room:
        return list(range(size))
    head = room - 2
    if focus is None or focus < head or focus == size - 1:
        return [*range(head), None, size - 1]
    if focus == size - 2 and room > 3:
        return [*range(room - 3), None, focus, size - 1]
    return [*range(room - 3), None, focus, None]


def layer_product(
    working: Working, step: Step, known: tuple[int, int], most_rows: int, most_columns: int
) -> list[Block]:
    """weights × values + bias = z → a. Several sending layers stack into one column of values."""
    at, names, network = step.layer, working.names, working.network
    layer = network.layers[at]
    rows = abridge(layer.size, most_rows, step.neuron)
    active = _rows_of(rows, step.neuron)
    summing = active if step.phase is Phase.SUM else frozenset()
    blocks: list[Block] = []
    if sources := [connection.source for connection in network.incoming(at)]:
        starts = list(itertools.accumulate((network.sizes[each] for each in sources), initial=0))
        columns = abridge(starts[-1], min(most_rows, most_columns))

        def sender(column: int) -> Neuron:
            which = bisect.bisect_right(starts, column) - 1
            return Neuron(sources[which], column - starts[which])

        def weight(row: int | None, column: int | None) -> Atom:
            if row is None or column is None:
                return Atom("⋯" if row is not None else "⋱" if column is None else "⋮", Role.ASIDE)
            edge = Edge.between(sender(column), Neuron(at, row))
            value = value_of(network, edge)
            return _BLANK if value is None else working.number(value, edge, Role.WEIGHT)

        is_whole = None not in rows and None not in columns
        caption = "weights" if is_whole else f"weights {layer.size}×{starts[-1]}"
        weights = tuple(tuple(weight(row, column) for column in columns) for row in rows)
        values = _column(columns, lambda column: working.a(sender(column)))
        read = frozenset(range(len(columns)) if summing and step.neuron is not None else ())
        blocks += [
            Block(caption, weights, summing if step.neuron is not None else frozenset()),
            Block(", ".join(map(names.layer, sources)), values, read, "×"),
        ]
    if layer.bias is not None:
        biases = _column(rows, lambda row: working.number(layer.bias_of(row) or 0, Bias(at, row)))
        lit = summing if step.neuron is not None else frozenset()
        blocks.append(Block("bias", biases, lit, "+" if blocks else ""))
    z = _column(rows, lambda row: working.z(Neuron(at, row), _role(row < known[0])))
    a = _column(rows, lambda row: working.a(Neuron(at, row), _role(row < known[1])))
    is_exact = all(
        cell.exact for each in (*(b.rows for b in blocks), z) for r in each for cell in r
    )
    return [
        *blocks,
        Block("z", z, active, ("=" if is_exact else "≈") if blocks else ""),
        Block(names.layer(at), a, active - summing, f"{layer.function.title} →"),
    ]


def input_table(working: Working, focus: int | None, most_rows: int) -> list[Block]:
    """Each input's name, its value in the data's own units, and what the network receives."""
    rows = abridge(working.network.sizes[0], most_rows, focus)
    lit, encoding = _rows_of(rows, focus), working.encoding
    names = _names(
        rows, lambda row: encoding.inputs[row].label if encoding else working.names.neuron(0, row)
    )
    received = _column(rows, lambda row: working.a(Neuron(0, row)))
    if encoding is None:
        return [names, Block("input", received, lit)]
    raw = Block("value", _column(rows, working.raw_input))
    return [names, raw, Block("input", received, lit, "→")]


def output_table(working: Working, most_rows: int) -> list[Block]:
    """Each output's name and value, with the predicted class lit or the target's units beside."""
    last, encoding = len(working.network.layers) - 1, working.encoding
    features = encoding.outputs if encoding else ()
    label = working.predicted_class()
    picks = (at for at, f in enumerate(features) if isinstance(f, OneHot) and f.category == label)
    picked = next(picks, None)
    rows = abridge(working.network.sizes[last], most_rows, picked)
    outputs = _column(rows, lambda row: working.a(Neuron(last, row)))
    blocks = [
        _names(
            rows, lambda row: features[row].label if features else working.names.neuron(last, row)
        ),
        Block("output", outputs, frozenset() if picked is None else _rows_of(rows, picked)),
    ]
    if encoding and any(working.own_units(row) for row in rows if row is not None):
        decoded = encoding.decode(working.trace.a[last])[0]
        values = _column(rows, lambda row: working.number(decoded[row], Neuron(last, row)))
        blocks.append(Block("value", values, sign="→"))
    return blocks


def _role(is_known: bool) -> Role:
    return Role.PLAIN if is_known else Role.UNKNOWN


def _rows_of(rows: Indices, focus: int | None) -> frozenset[int]:
    return frozenset(range(len(rows)) if focus is None else [rows.index(focus)])


def _column(rows: Indices, cell: Callable[[int], Atom]) -> tuple[tuple[Atom, ...], ...]:
    return tuple((Atom("⋮", Role.ASIDE) if row is None else cell(row),) for row in rows)


def _names(rows: Indices, name: Callable[[int], str]) -> Block:
    return Block("", _column(rows, lambda row: Atom(name(row), Role.ASIDE)), boxed=False)
