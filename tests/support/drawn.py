"""Checks that what the canvas draws is what the document holds."""

import numpy as np
import pytest

from nnstudio.network.parts import (
    Annotation,
    Bias,
    Block,
    Edge,
    Neuron,
    WholeConnection,
    WholeLayer,
)
from nnstudio.ui.canvas.spots import FROZEN, Role
from nnstudio.ui.canvas.strands import EDGE_BUDGET


def edges_of(network):
    return {
        Edge(*each.ends, int(i), int(j)): each.weights[i, j]
        for each in network.connections
        for i, j in np.argwhere(each.present)
    }


def parts_of(document):
    network = document.network
    parts = {*edges_of(network), *(Annotation(note.key) for note in document.layout.notes)}
    parts |= {WholeConnection(*each.ends) for each in network.connections}
    for at, layer in enumerate(network.layers):
        kinds = (Neuron,) if layer.bias is None else (Neuron, Bias)
        parts |= {WholeLayer(at), *(kind(at, i) for kind in kinds for i in range(layer.size))}
    return parts


def check_shapes(scene, document):
    sizes = document.network.sizes
    assert len(scene.frames) == len(sizes)
    assert tuple(len(box.centres) for box in scene.diagram.boxes) == sizes
    for at, size in enumerate(sizes):
        for index in range(size):
            assert scene.frames[at].contains(scene.neuron_rect(Neuron(at, index)).center())
    assert set(scene.notes) == {note.key for note in document.layout.notes}


def check_edges(scene, document):
    edges, drawn = edges_of(document.network), set()
    for strand, paths in zip(scene.strands, scene.strand_paths, strict=True):
        for at, path in enumerate(paths):
            edge = strand.edge(at)
            drawn.add(edge)
            assert strand.weights[at] == edges[edge] or edge in document.veil.hidden_weights
            for neuron, point in ((edge.start, path[0]), (edge.end, path[-1])):
                box = scene.diagram.boxes[neuron.layer]  # a grid's edges end on its frame
                rect = scene.frames[neuron.layer] if box.is_grid else scene.neuron_rect(neuron)
                tab = box.tab * scene.camera.zoom if neuron == edge.end else 0
                assert rect.adjusted(-2 - tab, -2, 2, 2).contains(*point)
    if len(edges) <= EDGE_BUDGET:
        in_view = set(scene.visible_layers)
        assert drawn >= {edge for edge in edges if {edge.source, edge.target} & in_view}


def check_captions(captions, document):
    network, edges = document.network, edges_of(document.network)
    for caption in captions:
        role, part, text = caption.spot.role, caption.spot.part, caption.text.removesuffix(FROZEN)
        if role in (Role.WEIGHT, Role.BIAS) and not document.exercise:
            if role == Role.WEIGHT:
                value = edges[part]
            else:
                layer = network.layers[part.layer]
                value = np.broadcast_to(layer.bias, layer.size)[part.index]
            shown = float(text.split()[-1].replace("−", "-").lstrip("≈"))
            assert shown == pytest.approx(value, rel=0.005, abs=0.51 * 10**-document.decimals)
        elif role == Role.SIZE:
            assert int(text.replace(",", "")) == network.sizes[part.layer]
        elif role == Role.ACTIVATION:
            assert f"{network.layers[part.layer].function.title} ▾".startswith(text.rstrip("…"))
        elif role == Role.NAME:
            layer = network.layers[part.layer]
            given = layer.labels[part.index] if isinstance(part, Neuron) else layer.name
            given = " ".join(given.split())
            if isinstance(part, Neuron) and text == document.names.symbol(part.layer, part.index):
                continue  # its name stands beside the frame
            start, _, end = text.partition("…")
            is_kept = given.startswith(start) and given.endswith(end)
            assert not given or text == given or is_kept, f"{text!r} is not {given!r}"


def check_canvas(window):
    editor, stage = window.editor, window.canvas.stage
    document, scene = editor.base, stage.scene
    assert window.canvas.pointer.gesture is None
    is_in_the_past = document is not editor.history.document
    assert is_in_the_past or editor.document is document, "a preview outlived its gesture"
    lit = {each for each in (*editor.selection, editor.hover) if each}
    blocks = {each for each in lit if isinstance(each, Block)}
    assert not (gone := lit - blocks - parts_of(document)), f"{gone} is not in the document"
    for block in blocks:
        assert block.senders.stop <= document.network.sizes[block.source]
        assert block.receivers.stop <= document.network.sizes[block.target]
    check_shapes(scene, document)
    check_edges(scene, document)
    check_captions((*scene.captions, *stage.emphasis.labels), document)
    assert not window.grab().isNull()
