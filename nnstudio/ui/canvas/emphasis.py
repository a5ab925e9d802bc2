"""What stands out in a scene: the selection, the thing under the pointer and the current step."""

from dataclasses import dataclass
from functools import cached_property

from nnstudio.explain.timeline import Phase, Step
from nnstudio.network.parts import Bias, Block, Edge, Neuron, Part, WholeConnection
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
        return touching(self.scene.network, self.focus, most, outgoing=self.focus != self.active)

    @cached_property
    def strands(self) -> list[Strand]:
        """Edges drawn at full strength while all others fade."""
        if self.focus:
            return self._focused(_MOST_EDGES)
        if self.step and self.step.phase != Phase.INPUT:
            return self.flowing_into(self.step.layer, None)
        chosen = self.selected | {self.hover}
        whole = [each for each in self.scene.strands if WholeConnection(*each.ends) in chosen]
        return whole + self._in_blocks

    @cached_property
    def _in_blocks(self) -> list[Strand]:
        blocks = [part for part in self.selection if isinstance(part, Block)][:_MOST_LABELLED]
        network = self.scene.network
        return [each for block in blocks for each in within_block(network, block, _MOST_EDGES)]

    def flowing_into(self, layer: int, neuron: int | None) -> list[Strand]:
        if neuron is None:
            return [strand for strand in self.scene.strands if strand.ends[1] == layer]
        return touching(self.scene.network, Neuron(layer, neuron), _MOST_EDGES, outgoing=False)

    @property
    def fades_the_rest(self) -> bool:
        return bool(self.strands or self.step)

    @cached_property
    def picked_edges(self) -> list[Edge]:
        return [part for part in (self.hover, *self.selection) if isinstance(part, Edge)]

    @cached_property
    def labels(self) -> list[Caption]:
        """The labels on show. With a neuron in focus, those of its edges alone."""
        scene = self.scene
        labels = list(scene.labels)
        if self.fades_the_rest:
            labels = [each for each in labels if self._is_brought_out(each.spot.part)]
        standing = {each.spot.part: each for each in scene.labels}
        for strand in self._focused(_MOST_LABELLED):
            if self.focus and strand.edge(0) not in standing:
                arrives = strand.ends[1] == self.focus.layer
                labels += scene.labels_for(strand, NEAR_START if arrives else NEAR_END, labels)
        for edge in self.picked_edges[:_MOST_LABELLED]:
            if all(each.spot.part != edge for each in labels):
                (strand,) = made_of(scene.network, [edge])
                extra = [standing[edge]] if edge in standing else []
                extra = extra or scene.labels_for(strand, MIDDLE, labels)
                extra = extra or scene.labels_for(strand, MIDDLE, [])
                clear = [a for a in labels if not any(a.rect.intersects(b.rect) for b in extra)]
                labels = clear + extra
        return labels

    def _is_brought_out(self, edge: Part) -> bool:
        if not isinstance(edge, Edge):
            return False
        if self.focus:
            return edge.end == self.focus or self.active != self.focus == edge.start
        return edge in self._few_edges_brought_out

    @cached_property
    def _few_edges_brought_out(self) -> set[Edge]:
        few = (strand for strand in self.strands if len(strand) <= _MOST_LABELLED)
        return {strand.edge(at) for strand in few for at in range(len(strand))}
