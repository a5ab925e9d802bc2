"""Which numbers an exercise hides, and what has been answered so far."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct, structs

from nnstudio.errors import StudioError
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.model import Network
from nnstudio.network.parts import Bias, Edge, Neuron, Renumbering, value_of

MAX_ANSWERS = 2_000
MAX_HIDDEN_WEIGHTS = 64
MAX_SEED = 2**31

Index = Annotated[int, Meta(ge=0)]
Ends = tuple[Index, Index, Index, Index]  # an `Edge`: from, to, sender, receiver


class Verdict(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    SHOWN = "shown"


class Answer(Struct, frozen=True, forbid_unknown_fields=True):
    kind: Kind
    at: tuple[Index, ...]  # a layer and a neuron, or the ends of an edge
    value: float
    verdict: Verdict

    @property
    def quantity(self) -> Quantity:
        if len(self.at) == 4:
            return Quantity(self.kind, Edge(*self.at))
        return Quantity(self.kind, (Bias if self.kind is Kind.GRADIENT else Neuron)(*self.at))


class Exercise(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    hide: tuple[Kind, ...] = ()
    weights: Annotated[tuple[Ends, ...], Meta(max_length=MAX_HIDDEN_WEIGHTS)] = ()
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = 0  # of the variant; 0 is the original
    answers: Annotated[tuple[Answer, ...], Meta(max_length=MAX_ANSWERS)] = ()  # the newest last

    @property
    def edges(self) -> tuple[Edge, ...]:
        return tuple(Edge(*ends) for ends in self.weights)

    def hiding(self, edges: Sequence[Edge]) -> "Exercise":
        return structs.replace(self, weights=tuple(map(_ends, edges)))

    def answered(self, quantity: Quantity, value: float, verdict: Verdict) -> "Exercise":
        answer = Answer(quantity.kind, _place(quantity.part), value, verdict)
        others = [each for each in self.answers if each.quantity != quantity]
        return structs.replace(self, answers=(*others, answer)[-MAX_ANSWERS:])

    def unanswered(self) -> "Exercise":
        return structs.replace(self, answers=())

    def following(self, old: Network, new: Network) -> "Exercise":
        """The same exercise on an edited network. What concerns a part that has gone is dropped."""
        follow = Renumbering(old, new).follow
        edges = {edge.end: edge for edge in map(follow, self.edges) if isinstance(edge, Edge)}
        answers = (
            structs.replace(answer, at=_place(part))
            for answer in self.answers
            if isinstance(part := follow(answer.quantity.part), Neuron | Edge | Bias)
        )
        return structs.replace(self.hiding(list(edges.values())), answers=tuple(answers))

    def check(self, network: Network) -> None:
        """Refuse an exercise that does not fit the network, naming the key at fault."""
        if not self.hide:
            raise StudioError("exercise.hide must name something to hide.")
        if self.weights and Kind.WEIGHT not in self.hide:
            raise StudioError("exercise.weights is given, but exercise.hide lacks “weight”.")
        receivers: set[Neuron] = set()
        for at, edge in enumerate(self.edges):
            if not _exists(network, edge):
                raise StudioError(f"exercise.weights[{at}] is not an edge of the network.")
            if edge.end in receivers:
                raise StudioError(
                    f"exercise.weights[{at}] is a second hidden weight into one neuron, "
                    "whose sum can determine only one."
                )
            receivers.add(edge.end)
        for at, answer in enumerate(self.answers):
            lengths = {Kind.WEIGHT: (4,), Kind.GRADIENT: (2, 4)}.get(answer.kind, (2,))
            if len(answer.at) not in lengths or not _exists(network, answer.quantity.part):
                raise StudioError(f"exercise.answers[{at}].at is no {answer.kind} of the network.")


def _ends(edge: Edge) -> Ends:
    return edge.source, edge.target, edge.sender, edge.receiver


def _place(part: Neuron | Edge | Bias) -> tuple[int, ...]:
    return _ends(part) if isinstance(part, Edge) else (part.layer, part.index)


def _exists(network: Network, part: Neuron | Edge | Bias) -> bool:
    neurons = (part.start, part.end) if isinstance(part, Edge) else (part,)
    sizes = network.sizes
    if not all(each.layer < len(sizes) and each.index < sizes[each.layer] for each in neurons):
        return False
    return isinstance(part, Neuron) or value_of(network, part) is not None
