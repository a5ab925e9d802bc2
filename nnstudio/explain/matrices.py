"""A layer as a matrix product, turned the way that the notation writes it."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from nnstudio.data.features import OneHot
from nnstudio.explain.formula import Atom, Role
from nnstudio.explain.forward_chain import exponential, exponential_sum, softmax_shift
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.timeline import Phase, Step
from nnstudio.explain.wiring import Stack
from nnstudio.explain.working import Working
from nnstudio.network.parts import Bias, Edge, Neuron

Indices = Sequence[int | None]  # None stands for a run that is left out
Cells = tuple[tuple[Atom, ...], ...]
NO_EDGE = Atom("")
_DOWN, _ACROSS, _BOTH = (Atom(dots, Role.ASIDE) for dots in "⋮⋯⋱")
FEWEST = 3  # rows or columns of an abridged matrix


@dataclass(frozen=True)
class Block:
    """A grid of cells, and the sign that stands before it. Names are not `boxed`."""

    caption: str | Atom
    rows: Cells
    lit: frozenset[int] = frozenset()  # among `rows`
    sign: str = ""
    boxed: bool = True
    lit_columns: frozenset[int] = frozenset()
    shape: str = ""  # written after the caption
    under: bool = False  # it stands below the block before it, as in a sum on paper

    @property
    def is_whole(self) -> bool:
        return not any(cell is _DOWN or cell is _ACROSS for row in self.rows for cell in row)

    def transposed(self) -> "Block":
        turned = {id(_DOWN): _ACROSS, id(_ACROSS): _DOWN}
        columns = zip(*self.rows, strict=True)
        rows = tuple(tuple(turned.get(id(cell), cell) for cell in each) for each in columns)
        return replace(self, rows=rows, lit=self.lit_columns, lit_columns=self.lit)


@lru_cache(maxsize=64)
def abridge(size: int, room: int, *foci: int | None) -> Indices:
    """At most `room` (3 or more) entries for `size` indices: the foci, the first, the last."""
    if size <= room:
        return tuple(range(size))
    kept: list[int] = []
    for index in (*foci, 0, size - 1, *range(1, room)):
        if index is not None and len(_with_gaps(more := sorted({*kept, index}), size)) <= room:
            kept = more
    return _with_gaps(kept, size)


def grid(rows: Indices, columns: Indices, cell: Callable[[int, int], Atom]) -> Cells:
    return tuple(
        tuple(_BOTH if column is None else _DOWN for column in columns)
        if row is None
        else tuple(_ACROSS if column is None else cell(row, column) for column in columns)
        for row in rows
    )


def as_column(rows: Indices, cell: Callable[[int], Atom]) -> Cells:
    return tuple((_DOWN if row is None else cell(row),) for row in rows)


def as_row(columns: Indices, cell: Callable[[int], Atom]) -> Cells:
    return (tuple(_ACROSS if column is None else cell(column) for column in columns),)


def equals_sign(*grids: Cells) -> str:
    return "=" if all(cell.exact for cells in grids for row in cells for cell in row) else "≈"


def layer_product(
    working: Working,
    step: Step,
    known: tuple[int, int],
    most_rows: int,
    most_columns: int,
    sought: Edge | None = None,
) -> list[Block]:
    """weights × values + bias = z → a. Several sending layers stack into one vector of values.

    An abridged matrix keeps the `sought` edge in view.
    """
    at, network, symbols = step.layer, working.network, working.symbols
    layer, by_hand = network.layers[at], working.names.rows_receive
    sought = sought if sought and sought.target == at else None
    room = most_rows if by_hand else most_columns
    rows = abridge(layer.size, room, sought.receiver if sought else None, step.neuron)
    active = _positions(rows, step.neuron)
    summing = active if step.phase is Phase.SUM and step.neuron is not None else frozenset()
    factors: list[Block] = []
    if network.incoming(at):
        # Beneath a row-vector product stand its bias, z and a.
        room = min(most_columns, most_rows if by_hand else max(FEWEST, most_rows - 3))
        factors = _factors(working, step, rows, summing, room, sought)
    sums: list[Block] = []
    if layer.bias is not None:
        biases = as_column(rows, lambda row: working.number(layer.bias_of(row) or 0, Bias(at, row)))
        lit = summing if step.term is None else frozenset()
        sums.append(
            Block("bias" if by_hand else symbols.b(at), biases, lit, "+" if factors else "")
        )
    z, a = _results(working, step, rows, known)
    if factors or sums:
        z = replace(z, sign=equals_sign(*(block.rows for block in (*factors, *sums, z))))
    sums += [z, a]
    if by_hand:
        return [*factors, *sums]
    if not factors:
        return _as_rows(working, at, sums)
    weights, values = (block.transposed() for block in factors)
    return [replace(values, sign=""), *_as_rows(working, at, sums, replace(weights, sign="×"))]


def layer_activation(
    working: Working, step: Step, known: tuple[int, int], most_rows: int, most_columns: int
) -> list[Block]:
    """z → a. A softmax goes by way of its exponentials and their sum."""
    at, by_hand = step.layer, working.names.rows_receive
    rows = abridge(working.network.sizes[at], most_rows if by_hand else most_columns, step.neuron)
    z, a = _results(working, step, rows, known)
    if working.network.layers[at].activation != "softmax":
        return [z, a] if by_hand else _as_rows(working, at, [z, a])
    powers = as_column(rows, lambda row: exponential(working, Neuron(at, row)))
    caption = "exp(z − max)" if softmax_shift(working, at) else "exp(z)"
    exponentials = Block(caption, powers, z.lit, "→")
    total = Block("their sum", ((exponential_sum(working, at),),), frozenset({0}), "÷")
    if by_hand:
        return [z, exponentials, total, replace(a, sign="→")]
    return [
        *_as_rows(working, at, [z, exponentials, replace(a, sign="÷ sum →")]),
        replace(total, sign=" "),
    ]


def input_table(working: Working, focus: int | None, most_rows: int) -> list[Block]:
    """Each input's name, its value in the data's own units, and what the network receives."""
    rows = abridge(working.network.sizes[0], most_rows, focus)
    lit, encoding = _positions(rows, focus), working.encoding
    names = _names(
        rows, lambda row: encoding.input_labels[row] if encoding else working.names.neuron(0, row)
    )
    received = as_column(rows, lambda row: working.a(Neuron(0, row)))
    if encoding is None:
        return [names, Block("input", received, lit)]
    raw = Block("value", as_column(rows, working.raw_input))
    return [names, raw, Block("input", received, lit, "→")]


def output_table(working: Working, most_rows: int) -> list[Block]:
    """Each output's name and value, with the predicted class lit or the target's units beside."""
    last, encoding = len(working.network.layers) - 1, working.encoding
    features = encoding.outputs if encoding else ()
    label = working.predicted_class()
    picks = (at for at, f in enumerate(features) if isinstance(f, OneHot) and f.category == label)
    picked = next(picks, None)
    rows = abridge(working.network.sizes[last], most_rows, picked)
    outputs = as_column(rows, lambda row: working.a(Neuron(last, row)))
    blocks = [
        _names(rows, lambda row: working.names.neuron(last, row)),
        Block("output", outputs, frozenset() if picked is None else _positions(rows, picked)),
    ]
    if encoding and any(working.own_units(row) for row in rows if row is not None):
        decoded = encoding.decode(working.trace.a[last])[0]

        def value(row: int) -> Atom:
            output = Quantity(Kind.ACTIVATION, Neuron(last, row))
            return working.number(decoded[row], output.part, reveals=(output,))

        blocks.append(Block("value", as_column(rows, value), sign="→"))
    return blocks


def _factors(
    working: Working, step: Step, rows: Indices, lit: frozenset[int], room: int, sought: Edge | None
) -> list[Block]:
    """The weights, a row for each receiver, and the column of values that they multiply."""
    at, network, names, symbols = step.layer, working.network, working.names, working.symbols
    arriving = {connection.source: connection for connection in network.incoming(at)}
    sources = list(arriving)
    stack = Stack(network, sources)
    wanted, current = (
        stack.place_of(edge.start) if edge else None for edge in (sought, step.edge(network))
    )
    columns = abridge(stack.size, room, wanted, current)
    senders = {column: stack[column] for column in columns if column is not None}

    def weight(row: int, column: int) -> Atom:
        source, sender = senders[column].layer, senders[column].index
        if not arriving[source].present.item(sender, row):
            return NO_EDGE
        return working.cell(arriving[source].weights.item(sender, row), source, at, sender, row)

    weights = grid(rows, columns, weight)
    values = as_column(columns, lambda column: working.a(senders[column]))
    read = _positions(columns, current) if lit else frozenset()
    only = frozenset() if current is None else read
    if names.rows_receive:
        shape = f"{network.sizes[at]}×{stack.size}" if None in (*rows, *columns) else ""
        return [
            Block("weights", weights, lit, lit_columns=only, shape=shape),
            Block(", ".join(map(names.layer, sources)), values, read, "×"),
        ]
    layers = ",".join(map(str, sources))
    sent = symbols.a(sources[0])
    sent = replace(sent, sup=sent.sup.replace(str(sources[0]), layers))
    matrix = symbols.matrix(sources[0] if len(sources) == 1 else at - 1, at)
    return [
        Block(matrix, weights, lit, lit_columns=only, shape=f"{stack.size}×{network.sizes[at]}"),
        Block(sent, values, read, shape=f"1×{stack.size}"),
    ]


def _results(
    working: Working, step: Step, rows: Indices, known: tuple[int, int]
) -> tuple[Block, Block]:
    at, by_hand, symbols = step.layer, working.names.rows_receive, working.symbols
    known_z, known_a = known
    z = as_column(rows, lambda row: _once_known(working.z(Neuron(at, row)), row < known_z))
    a = as_column(rows, lambda row: _once_known(working.a(Neuron(at, row)), row < known_a))
    active = _positions(rows, step.neuron)
    activated = frozenset() if step.phase is Phase.SUM else active
    arrow = f"{working.network.layers[at].function.title} →"
    return (
        Block("z" if by_hand else symbols.z(at), z, active),
        Block(working.names.layer(at) if by_hand else symbols.a(at), a, activated, arrow),
    )


def _as_rows(working: Working, at: int, columns: list[Block], *above: Block) -> list[Block]:
    """Columns of one layer's values, laid down as rows beneath one another."""
    shape = f"1×{working.network.sizes[at]}"
    first, *others = (*above, *(replace(each.transposed(), shape=shape) for each in columns))
    return [first, *(replace(each, under=True) for each in others)]


def _with_gaps(kept: list[int], size: int) -> tuple[int | None, ...]:
    entries: list[int | None] = []
    for before, index in itertools.pairwise([-1, *kept, size]):
        entries += [index] if index == before + 1 else [None, index]
    return tuple(entries[:-1])


def _once_known(atom: Atom, is_known: bool) -> Atom:
    return atom if is_known or atom.role is Role.BLANK else replace(atom, role=Role.UNKNOWN)


def _positions(rows: Indices, focus: int | None) -> frozenset[int]:
    return frozenset(at for at, row in enumerate(rows) if focus is None or row == focus)


def _names(rows: Indices, name: Callable[[int], str]) -> Block:
    return Block("", as_column(rows, lambda row: Atom(name(row), Role.ASIDE)), boxed=False)
