"""The steps of a backward pass as matrices, turned the way that the notation has them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from nnstudio.errors import StudioError
from nnstudio.explain.backward_numbers import BackwardNumbers
from nnstudio.explain.definitions import constant
from nnstudio.explain.formula import Atom, Role
from nnstudio.explain.matrices import (
    FEWEST,
    NO_EDGE,
    Block,
    Cells,
    Indices,
    abridge,
    as_column,
    as_row,
    equals_sign,
    grid,
)
from nnstudio.explain.timeline import Phase, Step
from nnstudio.explain.wiring import Stack
from nnstudio.explain.working import Working
from nnstudio.network.descent import Descent
from nnstudio.network.naming import Notation
from nnstudio.network.parts import Bias, Edge, Neuron, value_of
from nnstudio.network.trace import predict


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
    now = as_column(rows, lambda row: numbers.a(Neuron(last, row)))
    target = Block("target y", as_column(rows, numbers.y))
    before_the_step = [Block("output a", now), target]
    if step.phase is Phase.LOSS or numbers.overflow:
        return before_the_step
    try:
        outputs, stepped = descent.trace.a[-1][0], predict(descent.stepped, descent.trace.a[0])[0]
    except StudioError:  # the new weights are finite, but what they give overflows
        return before_the_step
    after = as_column(rows, lambda row: numbers.after(stepped[row], near=outputs[row]))
    if not numbers.hides_any():
        now = as_column(rows, lambda row: numbers.a(Neuron(last, row), stepped[row]))
    return [Block("a before", now), Block("a after", after, sign="→"), target]


def _deltas(
    numbers: BackwardNumbers, step: Step, most_rows: int, most_columns: int, *, in_order: bool
) -> list[Block]:
    """weights × the next δ = ∂L/∂a → δ, with a row for each neuron of the step's layer."""
    at, network, names = step.layer, numbers.network, numbers.working.names
    rows = abridge(network.sizes[at], most_rows, step.neuron)
    lit = _lit(rows, step.neuron)
    known = step.known_deltas(network, at) if in_order else network.sizes[at]
    deltas = as_column(rows, lambda row: numbers.delta(Neuron(at, row), _role(row < known)))
    mark = "ᵀ" if names.notation is Notation.ROW_VECTOR else ""  # its vectors are rows
    blocks: list[Block] = []
    if at == numbers.last:
        blocks += [
            Block(f"a{mark}", as_column(rows, lambda row: numbers.a(Neuron(at, row))), lit),
            Block(f"y{mark}", as_column(rows, numbers.y), lit),
        ]
        if numbers.descent.loss.includes_activation:
            return [*blocks, Block(f"δ{mark}", deltas, lit, "→")]
    elif leaving := network.outgoing(at):
        receivers = Stack(network, [each.target for each in leaving])
        columns = abridge(receivers.size, min(most_rows, most_columns))

        def weight(row: int, column: int) -> Atom:
            edge = Edge.between(Neuron(at, row), receivers[column])
            return NO_EDGE if value_of(network, edge) is None else numbers.parameter(edge)

        ahead = as_column(columns, lambda column: numbers.delta(receivers[column]))
        caption = "weightsᵀ" if names.rows_receive else "weights"
        blocks += [
            Block(caption, grid(rows, columns, weight), lit),
            Block(f"next δ{mark}", ahead, sign="×"),
        ]
    blames = numbers.errors.blame(at)
    blame = as_column(
        rows, lambda row: numbers.on_the_way(blames[row], Neuron(at, row), _role(row < known))
    )
    sign = "→" if at == numbers.last else equals_sign(*(b.rows for b in blocks), blame)
    through = "Softmax →" if network.layers[at].function.slope is None else "× ∂a/∂z →"
    return [
        *blocks,
        Block("∂L/∂a", blame, lit, sign if blocks else ""),
        Block(f"δ{mark}", deltas, lit, through),
    ]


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
        senders = Stack(network, [each.source for each in network.incoming(step.layer)])
        # A shared bias has one gradient, which is no row or column of δ × a.
        has_bias = layer.bias_kind == "each" or (is_update and layer.bias_kind == "shared")
        width = senders.size + (1 if has_bias else 0)
        if width == 0:
            return []
        rows_receive = numbers.working.names.rows_receive
        focus = senders.place_of(self.edge.start) if self.edge else None
        narrow = max(FEWEST, most_columns // 2)  # two matrices stand side by side
        receiving = abridge(layer.size, most_rows if rows_receive else narrow, step.neuron)
        sending = abridge(width, narrow if rows_receive else most_rows, focus)
        lit, lit_columns = _lit(receiving, step.neuron), _lit(sending, focus)
        if not rows_receive:
            lit, lit_columns = lit_columns, lit

        def block(caption: str, cells: Cells, sign: str = "") -> Block:
            return Block(caption, cells, lit, sign, lit_columns=lit_columns)

        def matrix(show: Callable[[Edge | Bias, Role], Atom]) -> Cells:
            def cell(receiver: int, sender: int) -> Atom:
                part: Edge | Bias = Bias(step.layer, receiver)
                if sender < senders.size:
                    part = Edge.between(senders[sender], Neuron(step.layer, receiver))
                if value_of(network, part) is None:
                    return NO_EDGE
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
            return numbers.a(senders[place]) if place < senders.size else constant(1)

        def delta(place: int) -> Atom:
            return numbers.delta(Neuron(step.layer, place))

        values = "a, 1" if has_bias else "a"
        if rows_receive:
            left = Block("δ", as_column(receiving, delta), lit)
            right = Block(values, as_row(sending, value))
        else:
            left = Block(values, as_column(sending, value), lit)
            right = Block("δ", as_row(receiving, delta))
        gradients = matrix(numbers.gradient)
        right = replace(right, sign="×", lit_columns=lit_columns)
        sign = equals_sign(left.rows, right.rows, gradients)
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
