"""What stands out in a scene: the selection, the thing under the pointer and the current step."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from nnstudio.explain.quantities import Kind
from nnstudio.explain.timeline import Phase, Step
from nnstudio.network.parts import Bias, Block, Edge, Neuron, Part, WholeConnection
from nnstudio.ui.canvas import badges
from nnstudio.ui.canvas.labels import ANYWHERE, MIDDLE, NEAR_END, NEAR_START, Wording
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.canvas.spots import GRADIENT, Caption
from nnstudio.ui.canvas.strands import Strand, made_of, touching, within_block

_MOST_EDGES = 128  # of one neuron on one connection
_MOST_LABELLED = 16
_AFTER_THE_WEIGHT = (0.73, 0.8, 0.66, *ANYWHERE)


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
        scene, phase = self.scene, self.step.phase if self.step else None
        labels = self._badges()
        if phase is Phase.UPDATE and not scene.document.veil.is_active:
            labels += self._tags(badges.new_weights, self.flowing(_MOST_LABELLED), ANYWHERE, labels)
        labels += filter(self._shows, self._standing_labels(labels))
        labelled = {each.spot.part for each in labels}
        for strand in self._focused(_MOST_LABELLED):
            if self.focus and labelled.isdisjoint(_edges(strand)):
                arrives = strand.ends[1] == self.focus.layer
                near = NEAR_START if arrives else NEAR_END
                labels += scene.labels_for(strand, near, labels, may_lean=True)
        shares = (0.62, *ANYWHERE) if self.step else _AFTER_THE_WEIGHT
        labels += self._tags(badges.gradients, self._wanting_gradients(labels), shares, labels)
        for edge in self._insisted:
            if all(each.spot.part != edge or _is_gradient(each) for each in labels):
                extra = self._label_for(edge, labels)
                clear = [a for a in labels if not any(a.rect.intersects(b.rect) for b in extra)]
                labels = clear + extra
        return labels

    def _shows(self, label: Caption) -> bool:
        part = label.spot.part
        return not self.fades_the_rest or self._is_brought_out(part) or part in self._insisted

    @cached_property
    def _insisted(self) -> list[Edge]:
        """Edges whose weights are labelled even where another label has to give way."""
        return [*self.scene.document.veil.hidden_weights, *self.picked_edges[:_MOST_LABELLED]]

    def _standing_labels(self, tags: list[Caption]) -> list[Caption]:
        """The weights, moved aside for the `tags`, and the gradients that an exercise asks for.

        Outside a step, all are placed whichever show, so that pointing moves none of them.
        """
        scene, tagged = self.scene, {each.spot.part for each in tags}
        labels: list[Caption] = []
        displaced: list[Edge] = []
        for each in filter(self._shows, scene.labels) if self.step else scene.labels:
            if each.spot.part in tagged:
                continue
            if not any(each.rect.intersects(tag.rect) for tag in tags):
                labels.append(each)
            elif isinstance(each.spot.part, Edge):
                displaced.append(each.spot.part)
        for strand in made_of(scene.network, displaced):
            labels += scene.labels_for(strand, ANYWHERE, tags + labels)
        if self._asks_for(Kind.GRADIENT):
            weighed = {each.spot.part for each in labels}
            for strand in (each for each in scene.strands if each.edge(0) in weighed):
                placed = self._tags(badges.gradients, [strand], _AFTER_THE_WEIGHT, tags + labels)
                labels += placed if len(placed) == len(strand) else []
        return labels

    def _label_for(self, edge: Edge, others: list[Caption]) -> list[Caption]:
        """Clear of the `others` if it can be, and otherwise in their way."""
        (strand,) = made_of(self.scene.network, [edge])
        place = self.scene.labels_for
        return place(strand, MIDDLE, others) or place(strand, MIDDLE, [])

    def _badges(self) -> list[Caption]:
        deltas, sizes = self.known_deltas, self.scene.network.sizes
        if self._asks_for(Kind.DELTA, Kind.GRADIENT):
            deltas = (0, *sizes[1:])
        return list(badges.beside_neurons(self.scene, deltas or [0] * len(sizes)))

    def _asks_for(self, *kinds: Kind) -> bool:
        """Whether an exercise has such blanks, open or solved. A step shows its own numbers."""
        return self.step is None and not self.scene.document.veil.kinds.isdisjoint(kinds)

    def _wanting_gradients(self, labels: list[Caption]) -> list[Strand]:
        """The step's edges or, in an exercise, the chosen and the solved ones that have none."""
        network, veil = self.scene.network, self.scene.document.veil
        if self.step and self.step.phase is Phase.GRADIENT:
            return self.flowing(_MOST_LABELLED)
        if not self._asks_for(Kind.GRADIENT):
            return []
        # Those of a selected edge's neuron, so that clicking one of them leaves all in place.
        ends = [part.end for part in self.selection[:1] if isinstance(part, Edge)]
        edges = [
            edge
            for neuron in ([self.focus] if self.focus else ends)
            for strand in touching(network, neuron, _MOST_LABELLED, outgoing=False)
            for edge in _edges(strand)
        ]
        if not self.fades_the_rest:
            solved = (each for each in veil.answers if each.kind is Kind.GRADIENT)
            found = [each.part for each in solved if veil.is_solved(each)][-_MOST_LABELLED:]
            edges += [part for part in (*self.selection[:1], *found) if isinstance(part, Edge)]
        shown = {each.spot.part for each in filter(_is_gradient, labels)}
        wanted = [edge for edge in dict.fromkeys(edges) if edge not in shown]
        return made_of(network, wanted[:_MOST_LABELLED])

    def _tags(
        self,
        word: Callable[[Scene, Strand], list[Wording]],
        strands: Iterable[Strand],
        shares: tuple[float, ...],
        others: list[Caption],
    ) -> list[Caption]:
        scene = self.scene
        tags: list[Caption] = []
        for strand in strands:
            if scene.errors and len(strand) <= _MOST_LABELLED:
                tags += scene.labels_for(strand, shares, others + tags, word(scene, strand))
        return tags

    def _is_brought_out(self, edge: Part) -> bool:
        if isinstance(edge, Bias):
            return Neuron(edge.layer, edge.index) == self.focus
        return edge in self._few_edges_brought_out

    @cached_property
    def _few_edges_brought_out(self) -> set[Edge]:
        few = (strand for strand in self.strands if len(strand) <= _MOST_LABELLED)
        return {edge for strand in few for edge in _edges(strand)}


def _edges(strand: Strand) -> list[Edge]:
    return [strand.edge(at) for at in range(len(strand))]


def _is_gradient(label: Caption) -> bool:
    return label.text.startswith(GRADIENT)
