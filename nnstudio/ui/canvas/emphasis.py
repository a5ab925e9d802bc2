"""What stands out in a scene: the selection, the thing under the pointer and the current step."""

from dataclasses import dataclass
from functools import cached_property

from nnstudio.explain.quantities import Kind
from nnstudio.explain.timeline import Phase, Step
from nnstudio.network.parts import Bias, Block, Edge, Neuron, Part, WholeConnection
from nnstudio.ui.canvas import badges
from nnstudio.ui.canvas.labels import MIDDLE, NEAR_END, NEAR_START
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.canvas.spots import Caption
from nnstudio.ui.canvas.strands import Strand, made_of, touching, within_block

_MOST_EDGES = 128  # of one neuron on one connection
_MOST_LABELLED = 16


@dataclass(frozen=True, eq=False)
class Emphasis:
    scene: Scene
    selection: tuple[Part, ...] = ()
    hover: Part | None = None
    step: Step | None = None
    known_deltas: tuple[int, ...] = ()  # by layer, in the backward pass

    @cached_property
    def selected(self) -> frozenset[Part]:
        return frozenset(self.selection)

    @cached_property
    def active(self) -> Neuron | None:
        """The neuron that the stepper is working out."""
        if self.step is None or self.step.neuron is None:
            return None
        return Neuron(self.step.layer, self.step.neuron)

    @cached_property
    def focus(self) -> Neuron | None:
        """The neuron whose edges are brought out."""
        alone = self.selection[0] if len(self.selection) == 1 else None
        for part in (self.hover, self.active, None if self.step else alone):
            if isinstance(part, Neuron | Bias):
                return Neuron(part.layer, part.index)
        return None

    def _focused(self, most: int) -> list[Strand]:
        if self.focus is None:
            return []
        if self.focus == self.active:
            return self.flowing(most)
        return touching(self.scene.network, self.focus, most)

    @cached_property
    def strands(self) -> list[Strand]:
        """Edges drawn at full strength while all others fade."""
        if self.focus or self.step:
            return self.scene.veiled(self._focused(_MOST_EDGES) if self.focus else self.flowing())
        chosen = self.selected | {self.hover}
        whole = [each for each in self.scene.strands if WholeConnection(*each.ends) in chosen]
        return whole + self.scene.veiled(self._in_blocks)

    @cached_property
    def _in_blocks(self) -> list[Strand]:
        blocks = [part for part in self.selection if isinstance(part, Block)][:_MOST_LABELLED]
        network = self.scene.network
        return [each for block in blocks for each in within_block(network, block, _MOST_EDGES)]

    def flowing(self, most: int = _MOST_EDGES) -> list[Strand]:
        """The edges that the step works along. A δ comes back over those that leave."""
        step, network = self.step, self.scene.network
        if step is None or step.phase in (Phase.INPUT, Phase.LOSS):
            return []
        if edge := step.edge(network):
            return made_of(network, [edge])
        leaving = step.phase is Phase.DELTA
        if self.active:
            return touching(network, self.active, most, incoming=not leaving, outgoing=leaving)
        side = 0 if leaving else 1
        return [each for each in self.scene.strands if each.ends[side] == step.layer]

    @property
    def fades_the_rest(self) -> bool:
        return bool(self.strands or self.step)

    @cached_property
    def picked_edges(self) -> list[Edge]:
        return [part for part in (self.hover, *self.selection) if isinstance(part, Edge)]

    @cached_property
    def labels(self) -> list[Caption]:
        """The labels on show. With a neuron in focus, those of its edges alone."""
        scene, labels = self.scene, self._badges()
        taken = [each.rect for each in labels]
        labels += [
            each
            for each in scene.labels
            if (not self.fades_the_rest or self._is_brought_out(each.spot.part))
            and not any(map(each.rect.intersects, taken))
        ]
        standing = {each.spot.part: each for each in scene.labels}
        for strand in self._focused(_MOST_LABELLED):
            if self.focus and strand.edge(0) not in standing:
                arrives = strand.ends[1] == self.focus.layer
                labels += scene.labels_for(strand, NEAR_START if arrives else NEAR_END, labels)
        labels += self._backward_labels(labels)
        for edge in (*scene.document.veil.hidden_weights, *self.picked_edges[:_MOST_LABELLED]):
            if all(each.spot.part != edge for each in labels):
                extra = [standing[edge]] if edge in standing else self._label_for(edge, labels)
                clear = [a for a in labels if not any(a.rect.intersects(b.rect) for b in extra)]
                labels = clear + extra
        return labels

    def _label_for(self, edge: Edge, others: list[Caption]) -> list[Caption]:
        """Clear of the `others` if it can be, and otherwise in their way."""
        (strand,) = made_of(self.scene.network, [edge])
        place = self.scene.labels_for
        return place(strand, MIDDLE, others) or place(strand, MIDDLE, [])

    def _badges(self) -> list[Caption]:
        deltas, sizes = self.known_deltas, self.scene.network.sizes
        if self.step is None and self._asks_for(Kind.DELTA, Kind.GRADIENT):
            deltas = (0, *sizes[1:])
        return list(badges.beside_neurons(self.scene, deltas or [0] * len(sizes)))

    def _asks_for(self, *kinds: Kind) -> bool:
        return any(map(self.scene.document.veil.hides_any, kinds))

    def _backward_labels(self, others: list[Caption]) -> list[Caption]:
        """Gradients or new weights, beside the weights of the edges that are brought out."""
        document, phase = self.scene.document, self.step.phase if self.step else None
        strands = self.flowing(_MOST_LABELLED)
        if phase is None and self.focus and self._asks_for(Kind.GRADIENT):
            strands = touching(document.network, self.focus, _MOST_LABELLED, outgoing=False)
        elif phase is not Phase.GRADIENT and (phase is not Phase.UPDATE or document.veil.is_active):
            return []
        word = badges.new_weights if phase is Phase.UPDATE else badges.gradients
        labels: list[Caption] = []
        for strand in strands:
            if document.current_descent and len(strand) <= _MOST_LABELLED:
                shares, wordings = (0.62, *NEAR_END), word(document, strand)
                labels += self.scene.labels_for(strand, shares, others + labels, wordings)
        return labels

    def _is_brought_out(self, edge: Part) -> bool:
        if isinstance(edge, Bias):
            return Neuron(edge.layer, edge.index) == self.focus
        return edge in self._few_edges_brought_out

    @cached_property
    def _few_edges_brought_out(self) -> set[Edge]:
        few = (strand for strand in self.strands if len(strand) <= _MOST_LABELLED)
        return {strand.edge(at) for strand in few for at in range(len(strand))}
