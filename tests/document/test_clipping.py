import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnstudio.document import clipping
from nnstudio.document.clipping import Clip
from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import dumps, loads
from nnstudio.document.layout import Layout, Note
from nnstudio.errors import StudioError
from nnstudio.network import edits, reshaping
from nnstudio.network.building import dense
from nnstudio.network.parts import Annotation, Bias, Neuron, WholeLayer
from tests.support.documents import fruit_classifier
from tests.support.networks import contents, networks, quick


def copied(document, *parts):
    return Clip.read(clipping.copy(document, parts).write())


def layers_of(network):
    return [WholeLayer(at) for at in range(len(network.layers))]


def selections(network):
    neurons = [Neuron(at, i) for at, size in enumerate(network.sizes) for i in range(size)]
    return st.lists(st.sampled_from(layers_of(network) + neurons), max_size=3, unique=True)


@quick
@given(networks())
def test_everything_pasted_on_an_empty_canvas_is_the_same_file(network):
    offsets = {network.layers[1].key: (3.0, 4.0), network.layers[0].neuron_keys[0]: (1.0, 2.0)}
    note = Note("Hello", 5.0, 6.0)
    document = Document(network, layout=Layout(offsets, (note,)))
    clip = copied(document, *layers_of(network), Annotation(note.key))
    assert dumps(clipping.paste(Document(), clip, [])[0]) == dumps(document)


def test_the_encoding_comes_with_a_whole_network():
    document = fruit_classifier()
    clip = copied(document, *layers_of(document.network))
    assert dumps(clipping.paste(Document(), clip, [])[0]) == dumps(document)


@quick
@given(networks(), networks(), st.data())
def test_any_paste_or_duplicate_gives_a_sound_document_with_fresh_keys(source, target, data):
    clip = copied(Document(source), *data.draw(selections(source)))
    selection = data.draw(selections(target))
    for document, parts in (
        clipping.paste(Document(target), clip, selection, 0),
        clipping.paste(Document(), clip, [], 0),
        clipping.duplicate(Document(target), selection, 0),
    ):
        layers = document.network.layers
        keys = [key for layer in layers for key in (layer.key, *layer.neuron_keys)]
        assert len(set(keys)) == len(keys)
        assert all(part.layer < len(layers) for part in parts)
        assert contents(loads(dumps(document)).network) == contents(document.network)


def test_a_layer_that_is_cut_and_pasted_back_keeps_every_weight():
    network = edits.set_value(dense([2, 3, 4, 1], "tanh"), Bias(1, 2), 0.5)
    clip = copied(Document(network), WholeLayer(1))
    cut = Document(reshaping.remove_layer(network, 1))
    document, parts = clipping.paste(cut, clip, [WholeLayer(0)])
    assert parts == [WholeLayer(1)]
    now, before = contents(document.network), contents(network)
    assert (now[:2], sorted(now[2])) == (before[:2], before[2])


def test_weights_that_do_not_fit_are_drawn():
    old = dense([2, 3, 1])
    new = clipping.duplicate(Document(old), [WholeLayer(1)])[0].network
    assert (new.sizes, new.connection(1, 2).edge_count) == ((2, 3, 3, 1), 9)
    assert np.array_equal(new.connection(2, 3).weights, old.connection(1, 2).weights)


def test_pasted_and_duplicated_neurons_keep_their_numbers():
    old = edits.set_value(dense([2, 3, 2]), Bias(1, 0), 0.5)
    document, chosen = Document(old), [Neuron(1, 0), Neuron(1, 2)]
    pasted = clipping.paste(document, copied(document, *chosen), [WholeLayer(1)])
    for (new, parts), order, places in (
        (pasted, [0, 1, 2, 0, 2], [3, 4]),
        (clipping.duplicate(document, chosen), [0, 0, 1, 2, 2], [1, 4]),
    ):
        assert parts == [Neuron(1, at) for at in places]
        into, out = new.network.connections
        assert np.array_equal(into.weights, old.connections[0].weights[:, order])
        assert np.array_equal(out.weights, old.connections[1].weights[order])
        assert np.array_equal(new.network.layers[1].bias, old.layers[1].bias[order])


def test_notes_fan_out():
    note = Note("Hello", 0.0, 0.0)
    document = Document(layout=Layout(notes=(note,)))
    clip = copied(document, Annotation(note.key))
    for _ in range(2):
        document, parts = clipping.paste(document, clip, [])
    assert [each.x for each in document.layout.notes] == [0, 24, 48]
    assert parts == [Annotation(document.layout.notes[-1].key)]


@pytest.mark.parametrize(
    ("sizes", "part"),
    [([1, 4096, 1], WholeLayer(1)), ([1, 4096], Neuron(1, 0)), ([1] * 256, WholeLayer(1))],
)
def test_limits_are_refused(sizes, part):
    with pytest.raises(StudioError, match="holds"):
        clipping.duplicate(Document(dense(sizes)), [part])


@pytest.mark.parametrize("marks", [b"[", b'{"loose": true}', b'{"before": true, "after": true}'])
def test_marks_that_do_not_fit_are_refused(marks):
    with pytest.raises(StudioError, match="damaged"):
        Clip.read(b'{"excerpt": %b, "file": %b}' % (marks, dumps(Document(dense([2, 2])))))
