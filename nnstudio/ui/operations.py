"""Edits as the user asks for them, each one labelled undo step. Shared by canvas, panels, menus."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from nnstudio.data.values import Cell
from nnstudio.document.document import Document
from nnstudio.document.layout import LONGEST_COLUMN, MAX_NOTE_LENGTH, Note
from nnstudio.document.learning import running
from nnstudio.network import bulk, edits, moves, reshaping
from nnstudio.network.arrays import Seed
from nnstudio.network.model import Network
from nnstudio.network.parts import (
    Annotation,
    Bias,
    Edge,
    Neuron,
    Part,
    WholeConnection,
    WholeLayer,
    value_of,
)
from nnstudio.ui.editor import Editor, on_network

NEURON, NOTE = "neuron", "note"  # what the palette offers, besides a layer of each activation
_NEW_LAYER_SIZE = 3
_NEW_NOTE = "Note"


def set_value(editor: Editor, part: Edge | Bias, value: float) -> bool:
    if value_of(editor.base.network, part) == value:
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
    notes = {part.key for part in parts if isinstance(part, Annotation)}

    def deleted(document: Document) -> Document:
        if notes:
            document = replace(document, layout=document.layout.without_notes(notes))
        return document.with_network(_without(document.network, parts, editor.rng))

    if editor.apply("Delete", deleted):
        editor.select([])


def _without(network: Network, parts: Sequence[Part], seed: Seed) -> Network:
    """Remove the parts. A bias cannot go alone, so it is set to 0."""
    network = bulk.remove(network, parts)
    doomed: defaultdict[int, set[int]] = defaultdict(set)
    for part in parts:
        match part:
            case Bias():
                network = edits.set_value(network, part, 0)
            case Neuron() | WholeLayer():
                doomed[part.layer].update(each.index for each in neurons_of(network, part))
    emptied = {at for at, indices in doomed.items() if len(indices) == network.sizes[at]}
    for layer in doomed.keys() - emptied:
        network = reshaping.remove_neurons(network, layer, doomed[layer], seed)
    return reshaping.remove_layers(network, emptied, seed) if emptied else network


def select_all(editor: Editor) -> None:
    notes = (Annotation(note.key) for note in editor.document.layout.notes)
    editor.select([*map(WholeLayer, range(len(editor.network.layers))), *notes])


def tidy(editor: Editor) -> None:
    def tidied(document: Document) -> Document:
        layout = document.layout.tidied()
        return document if layout == document.layout else replace(document, layout=layout)

    editor.apply("Tidy", tidied)


def randomise(editor: Editor) -> None:
    editor.apply("Randomise", lambda document: running.randomise(document, editor.rng))


def add_to_selection(editor: Editor, amount: float) -> None:
    parts = [part for part in editor.selection if not isinstance(part, Neuron | WholeLayer)]
    edit = on_network(lambda network: bulk.add_to(network, parts, amount))
    editor.apply("Change weight", edit, group=("add", editor.selection))


def shifted(document: Document, parts: Sequence[Part], dx: float, dy: float) -> Document:
    """Move things in the picture alone."""
    keys = _movable_keys(document.network, parts)
    if not keys or not (dx or dy):
        return document
    return replace(document, layout=document.layout.moved(keys, dx, dy))


def _movable_keys(network: Network, parts: Sequence[Part]) -> list[int]:
    """A neuron goes with its layer if that moves too, and has a fixed place in a grid."""
    whole = {part.layer for part in parts if isinstance(part, WholeLayer)}
    fixed = whole | {at for at, size in enumerate(network.sizes) if size > LONGEST_COLUMN}
    neurons = (part for part in parts if isinstance(part, Neuron) and part.layer not in fixed)
    return [
        *(network.layers[at].key for at in whole),
        *(network.layers[each.layer].neuron_keys[each.index] for each in neurons),
        *(part.key for part in parts if isinstance(part, Annotation)),
    ]


def nudge(editor: Editor, dx: float, dy: float) -> None:
    parts = editor.selection
    editor.apply("Nudge", lambda old: shifted(old, parts, dx, dy), group=("nudge", parts))


def rewire(editor: Editor, parts: Sequence[Part], move: Callable[[Network], Network]) -> None:
    """Move parts within the network. In the picture they take their new automatic places."""

    def moved(document: Document) -> Document:
        layout = document.layout.tidied(_movable_keys(document.network, parts))
        return replace(document.with_network(move(document.network)), layout=layout)

    editor.apply("Move in the network", moved)


def can_move_layer(editor: Editor, step: int) -> bool:
    match editor.selection:
        case (WholeLayer(layer),):
            return 0 <= layer + step < len(editor.network.layers)
    return False


def move_layer(editor: Editor, step: int) -> None:
    """Swap the selected layer with the one before (−1) or after (+1)."""
    if can_move_layer(editor, step) and isinstance(part := editor.selection[0], WholeLayer):
        slot = part.layer + (2 if step > 0 else -1)
        rewire(editor, [part], lambda old: moves.move_layer(old, part.layer, slot, editor.rng))


def add_note(editor: Editor, x: float, y: float) -> None:
    note = Note(_NEW_NOTE, x, y)

    def added(document: Document) -> Document:
        return replace(document, layout=document.layout.with_note(note))

    editor.apply("Add note", added, group=("note", note.key))
    editor.select([Annotation(note.key)])


def write_note(editor: Editor, key: int, text: str) -> None:
    """An emptied note goes. A note's first text undoes together with the note."""

    def written(document: Document) -> Document:
        layout, note = document.layout, document.layout.note(key)
        if note is None or note.text == text:
            return document
        edited = layout.with_note(replace(note, text=text[:MAX_NOTE_LENGTH]))
        return replace(document, layout=edited if text else layout.without_notes({key}))

    if len(text) > MAX_NOTE_LENGTH:
        editor.refused.emit(f"A note holds {MAX_NOTE_LENGTH:,} characters; the rest was cut.")
    note = editor.document.layout.note(key)
    is_new = note is not None and note.text == _NEW_NOTE
    editor.apply("Edit note", written, group=("note", key) if is_new else None)
