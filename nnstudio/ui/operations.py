"""Edits as the user asks for them, each one labelled undo step. Shared by canvas, panels, menus."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from nnstudio.data.encoding import Cell
from nnstudio.document.document import Document
from nnstudio.network import edits, initialisers, reshaping
from nnstudio.network.arrays import Seed
from nnstudio.network.model import Network
from nnstudio.network.parts import Bias, Edge, Neuron, Part, WholeConnection, WholeLayer, value_of
from nnstudio.ui.editor import Editor, on_network

NEURON = "neuron"  # what the palette offers, besides a layer of each activation
_NEW_LAYER_SIZE = 3


def set_value(editor: Editor, part: Edge | Bias, value: float) -> bool:
    if value_of(editor.history.document.network, part) == value:
        return True
    label = "Set weight" if isinstance(part, Edge) else "Set bias"
    return editor.apply(label, on_network(lambda net: edits.set_value(net, part, value)))


def set_input(editor: Editor, position: int, value: Cell) -> bool:
    return editor.apply("Set input", lambda document: document.with_input(position, value))


def rename(editor: Editor, part: WholeLayer | Neuron, name: str) -> bool:
    def renamed(network: Network) -> Network:
        if isinstance(part, WholeLayer):
            return edits.rename_layer(network, part.layer, name)
        return edits.rename_neuron(network, part.layer, part.index, name)

    return editor.apply("Rename", on_network(renamed))


def set_activation(editor: Editor, layer: int, name: str) -> bool:
    if editor.network.layers[layer].activation == name:
        return True
    return editor.apply(
        "Set activation", on_network(lambda n: edits.set_activation(n, layer, name))
    )


def resize_layer(editor: Editor, layer: int, size: int) -> bool:
    edit = on_network(lambda network: reshaping.resize_layer(network, layer, size, editor.rng))
    return editor.apply("Resize layer", edit)


def add_neuron(editor: Editor, layer: int, index: int) -> None:
    edit = on_network(lambda network: reshaping.add_neuron(network, layer, index, editor.rng))
    if editor.apply("Add neuron", edit):
        editor.select([WholeLayer(layer)])


def add_layer(editor: Editor, slot: int, kind: str) -> None:
    """Insert a layer of the palette's `kind`: an activation, or one lone neuron."""
    size, activation = (1, "linear") if kind == NEURON else (_NEW_LAYER_SIZE, kind)
    edit = on_network(lambda net: reshaping.insert_layer(net, slot, size, activation, editor.rng))
    if editor.apply("Add layer", edit):
        editor.select([WholeLayer(slot)])
        if slot == 0 and kind != NEURON:
            editor.announced.emit("The first layer is the input, so it has no activation.")


def connect(editor: Editor, start: Neuron | WholeLayer, end: Neuron | WholeLayer) -> None:
    """One edge between two neurons; where an end is a layer, an edge for each of its neurons."""
    if isinstance(start, WholeLayer) and isinstance(end, WholeLayer):
        ends = start.layer, end.layer
        if editor.apply(
            "Connect layers", on_network(lambda n: edits.connect(n, *ends, editor.rng))
        ):
            editor.select([WholeConnection(*ends)])
        return
    network = editor.network
    drawn = [
        Edge.between(a, b) for a in neurons_of(network, start) for b in neurons_of(network, end)
    ]
    if editor.apply("Draw edge", on_network(lambda network: edits.add_edges(network, drawn))):
        editor.select(drawn)


def neurons_of(network: Network, part: Neuron | WholeLayer) -> list[Neuron]:
    if isinstance(part, Neuron):
        return [part]
    return [Neuron(part.layer, index) for index in range(network.sizes[part.layer])]


def _selected_ends(editor: Editor) -> list[Neuron | WholeLayer]:
    ends = (part for part in editor.selection if isinstance(part, Neuron | WholeLayer))
    return sorted(ends, key=lambda part: part.layer)


def can_connect(editor: Editor) -> bool:
    ends = _selected_ends(editor) if len(editor.selection) == 2 else []
    return len(ends) == 2 and ends[0].layer != ends[1].layer


def connect_selection(editor: Editor) -> None:
    if can_connect(editor):
        connect(editor, *_selected_ends(editor))


def delete_selection(editor: Editor) -> None:
    parts = editor.selection
    if editor.apply("Delete", on_network(lambda network: without(network, parts, editor.rng))):
        editor.select([])


def without(network: Network, parts: Sequence[Part], seed: Seed) -> Network:
    """Remove the parts. A bias cannot go alone, so it is set to 0."""
    network = edits.remove_edges(network, (part for part in parts if isinstance(part, Edge)))
    doomed: defaultdict[int, set[int]] = defaultdict(set)
    for part in parts:
        match part:
            case WholeConnection(source, target):
                network = edits.disconnect(network, source, target)
            case Bias():
                network = edits.set_value(network, part, 0)
            case Neuron() | WholeLayer():
                doomed[part.layer].update(each.index for each in neurons_of(network, part))
    for layer in sorted(doomed, reverse=True):
        network = reshaping.remove_neurons(network, layer, doomed[layer], seed)
    return network


def select_all(editor: Editor) -> None:
    editor.select(WholeLayer(at) for at in range(len(editor.network.layers)))


def tidy(editor: Editor) -> None:
    def tidied(document: Document) -> Document:
        layout = document.layout.tidied()
        return document if layout == document.layout else replace(document, layout=layout)

    editor.apply("Tidy", tidied)


def randomise(editor: Editor) -> None:
    """New weights everywhere. Training starts over from them."""

    def randomised(document: Document) -> Document:
        network = initialisers.randomise(document.network, editor.rng)
        return replace(document.with_network(network), progress=None)

    editor.apply("Randomise", randomised)


def shifted(document: Document, parts: Sequence[Part], dx: float, dy: float) -> Document:
    """Move neurons and layers in the picture. A neuron whose layer moves too goes with it."""
    layers = document.network.layers
    whole = {part.layer for part in parts if isinstance(part, WholeLayer)}
    keys = [layers[at].key for at in whole]
    keys += [
        layers[part.layer].neuron_keys[part.index]
        for part in parts
        if isinstance(part, Neuron) and part.layer not in whole
    ]
    if not keys or not (dx or dy):
        return document
    return replace(document, layout=document.layout.moved(keys, dx, dy))
