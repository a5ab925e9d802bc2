"""The steps of a backward pass as matrices, turned the way that the notation has them."""

import bisect
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from nnstudio.errors import StudioError
from nnstudio.explain.backward_numbers import BackwardNumbers
from nnstudio.explain.formula import Atom, Role
from nnstudio.explain.matrices import Block, Cells, Indices, abridge, grid
from nnstudio.explain.timeline import Phase, Step
from nnstudio.explain.working import Working
from nnstudio.network.descent import Descent
from nnstudio.network.model import Network
from nnstudio.network.naming import Notation
from nnstudio.network.parts import Bias, Edge, Neuron, value_of
from nnstudio.network.trace import predict

_ONLY = (0,)
_NO_EDGE = Atom("")


def backward_blocks(
    working: Working, descent: Descent, step: Step, most_rows: int, most_columns: int
) -> list[Block]:
    numbers = BackwardNumbers(working, descent)
    if step.phase in (Phase.LOSS, Phase.OUTCOME):
        return _outputs(numbers, step, most_rows)
    if step.phase is Phase.DELTA:
        return _deltas(numbers, step, most_rows, most_columns, in_order=True)
    sheet = _Sheet(numbers, step, step.edge(working.network), in_order=True)
    return sheet.blocks(most_rows, most_columns)


def backward_part_blocks(
    working: Working,
    descent: Descent,
    part: Neuron | Edge | Bias,
    most_rows: int,
    most_columns: int,
) -> list[Block]:
    """The matrices in which a computing neuron's δ, or a weight's or bias's gradient, stands."""
    numbers, edge = BackwardNumbers(working, descent), part if isinstance(part, Edge) else None
    owner = part.end if isinstance(part, Edge) else part
    if isinstance(part, Neuron):
        step = Step(Phase.DELTA, owner.layer, owner.index)
        return _deltas(numbers, step, most_rows, most_columns, in_order=False)
    sheet = _Sheet(numbers, Step(Phase.GRADIENT, owner.layer, owner.index), edge, in_order=False)
    return sheet.blocks(most_rows, most_columns)


def _outputs(numbers: BackwardNumbers, step: Step, most_rows: int) -> list[Block]:
    descent, last = numbers.descent, numbers.last
    wanted = int(descent.targets[0].argmax())
    rows = abridge(descent.targets.size, most_rows, wanted)
    now = _column(rows, lambda row: numbers.a(Neuron(last, row)))
    target = Block("target y", _column(rows, numbers.y))
    before_the_step = [Block("output a", now), target]
    if step.phase is Phase.LOSS or numbers.overflow:
        return before_the_step
    try:
        outputs, stepped = descent.trace.a[-1][0], predict(descent.stepped, descent.trace.a[0])[0]
    except StudioError:  # the new weights are finite, but what they give overflows
        return before_the_step
    after = _column(rows, lambda row: numbers.after(stepped[row], near=outputs[row]))
    if not numbers.hides_any():
        now = _column(rows, lambda row: numbers.a(Neuron(last, row), stepped[row]))
    return [Block("a before", now), Block("a after", after, sign="→"), target]


def _deltas(
    numbers: BackwardNumbers, step: Step, most_rows: int, most_columns: int, *, in_order: bool
) -> list[Block]:
    """weights × the next δ = ∂L/∂a → δ, with a row for each neuron of the step's layer."""
    at, network, names = step.layer, numbers.network, numbers.working.names
    rows = abridge(network.sizes[at], most_rows, step.neuron)
    lit = _lit(rows, step.neuron)
    known = step.known_deltas(network, at) if in_order else network.sizes[at]
    deltas = _column(rows, lambda row: numbers.delta(Neuron(at, row), _role(row < known)))
    mark = "ᵀ" if names.notation is Notation.ROW_VECTOR else ""  # its vectors are rows
    blocks: list[Block] = []
    if at == numbers.last:
        blocks += [
            Block(f"a{mark}", _column(rows, lambda row: numbers.a(Neuron(at, row))), lit),
            Block(f"y{mark}", _column(rows, numbers.y), lit),
        ]
        if numbers.descent.loss.includes_activation:
            return [*blocks, Block(f"δ{mark}", deltas, lit, "→")]
    elif leaving := network.outgoing(at):
        receivers = _Stack(network, [each.target for each in leaving])
        columns = abridge(receivers.size, min(most_rows, most_columns))

        def weight(row: int, column: int) -> Atom:
            edge = Edge.between(Neuron(at, row), receivers[column])
            return _NO_EDGE if value_of(network, edge) is None else numbers.parameter(edge)

        ahead = _column(columns, lambda column: numbers.delta(receivers[column]))
        caption = "weightsᵀ" if names.rows_receive else "weights"
        blocks += [
            Block(caption, grid(rows, columns, weight), lit),
            Block(f"next δ{mark}", ahead, sign="×"),
        ]
    blames = numbers.blame(at)
    blame = _column(
        rows, lambda row: numbers.on_the_way(blames[row], Neuron(at, row), _role(row < known))
    )
    sign = "→" if at == numbers.last else _equals(*(b.rows for b in blocks), blame)
    through = "Softmax →" if network.layers[at].function.slope is None else "× ∂a/∂z →"
    return [
        *blocks,
        Block("∂L/∂a", blame, lit, sign if blocks else ""),
        Block(f"δ{mark}", deltas, lit, through),
    ]


class _Stack:
    """The neurons of several layers, one after another."""

    def __init__(self, network: Network, layers: Sequence[int]) -> None:
        self._layers = layers
        self._starts = list(itertools.accumulate((network.sizes[at] for at in layers), initial=0))
        self.size = self._starts[-1]

    def __getitem__(self, place: int) -> Neuron:
        which = bisect.bisect_right(self._starts, place) - 1
        return Neuron(self._layers[which], place - self._starts[which])

    def place_of(self, neuron: Neuron) -> int:
        return self._starts[self._layers.index(neuron.layer)] + neuron.index


@dataclass(frozen=True)
class _Sheet:
    """All that leads into a layer. Its biases come after the weights, as edges from a 1."""

    numbers: BackwardNumbers
    step: Step
    edge: Edge | None
    in_order: bool  # what the steps have not reached yet is left open

    def blocks(self, most_rows: int, most_columns: int) -> list[Block]:
        numbers, step, network = self.numbers, self.step, self.numbers.network
        layer, is_update = network.layers[step.layer], step.phase is Phase.UPDATE
        senders = _Stack(network, [each.source for each in network.incoming(step.layer)])
        # A shared bias has one gradient, which is no row or column of δ × a.
        has_bias = layer.bias_kind == "each" or (is_update and layer.bias_kind == "shared")
        if senders.size + has_bias == 0:
            return []
        rows_receive = numbers.working.names.rows_receive
        focus = senders.place_of(self.edge.start) if self.edge else None
        rooms = (most_rows, max(3, most_columns // 2))[:: 1 if rows_receive else -1]
        receiving = abridge(layer.size, rooms[0], step.neuron)
        sending = abridge(senders.size + has_bias, rooms[1], focus)
        marks = (_lit(receiving, step.neuron), _lit(sending, focus))
        lit, lit_columns = marks if rows_receive else marks[::-1]

        def block(caption: str, cells: Cells, sign: str = "") -> Block:
            return Block(caption, cells, lit, sign, lit_columns=lit_columns)

        def matrix(show: Callable[[Edge | Bias, Role], Atom]) -> Cells:
            def cell(receiver: int, sender: int) -> Atom:
                part: Edge | Bias = Bias(step.layer, receiver)
                if sender < senders.size:
                    part = Edge.between(senders[sender], Neuron(step.layer, receiver))
                if value_of(network, part) is None:
                    return _NO_EDGE
                return show(part, _role(self._has_reached(receiver, sender, focus)))

            if rows_receive:
                return grid(receiving, sending, cell)
            return grid(sending, receiving, lambda row, column: cell(column, row))

        what = "weights, bias" if has_bias else "weights"
        if is_update:
            old = matrix(lambda part, _: numbers.old_and_new(part)[0])
            new = matrix(lambda part, role: numbers.old_and_new(part, role)[1])
            return [block(f"old {what}", old), block(f"new {what}", new, "→")]

        def value(place: int) -> Atom:
            return numbers.a(senders[place]) if place < senders.size else Atom("1", value=1)

        def delta(place: int) -> Atom:
            return numbers.delta(Neuron(step.layer, place))

        values = "a, 1" if has_bias else "a"
        if rows_receive:
            left = Block("δ", _column(receiving, delta), lit)
            right = Block(values, _row(sending, value))
        else:
            left = Block(values, _column(sending, value), lit)
            right = Block("δ", _row(receiving, delta))
        gradients = matrix(numbers.gradient)
        right = replace(right, sign="×", lit_columns=lit_columns)
        sign = _equals(left.rows, right.rows, gradients)
        return [left, right, block("gradients", gradients, sign)]

    def _has_reached(self, receiver: int, sender: int, focus: int | None) -> bool:
        neuron = self.step.neuron
        if not self.in_order or neuron is None or receiver < neuron:
            return True
        return receiver == neuron and (focus is None or sender <= focus)


def _role(is_known: bool) -> Role:
    return Role.PLAIN if is_known else Role.UNKNOWN


def _lit(rows: Indices, focus: int | None) -> frozenset[int]:
    return frozenset(() if focus is None else [rows.index(focus)])


def _equals(*grids: Cells) -> str:
    return "=" if all(cell.exact for cells in grids for row in cells for cell in row) else "≈"


def _column(rows: Indices, cell: Callable[[int], Atom]) -> Cells:
    return grid(rows, _ONLY, lambda row, _: cell(row))


def _row(columns: Indices, cell: Callable[[int], Atom]) -> Cells:
    return grid(_ONLY, columns, lambda _, column: cell(column))
