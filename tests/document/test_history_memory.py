import weakref
from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import dumps
from nnstudio.document.history import History
from nnstudio.network import bulk, edits, initialisers, reshaping
from nnstudio.network.building import dense
from nnstudio.network.parts import Edge
from nnstudio.training.progress import Progress
from tests.support.networks import contents, quick

EDGE = Edge(0, 1, 2, 3)
EDITS = [
    lambda network: edits.set_value(network, EDGE, 0.0),
    lambda network: edits.set_value(network, EDGE, -0.0),
    lambda network: edits.remove_edges(network, [EDGE]),
    lambda network: bulk.freeze(network, [Edge(0, 1, 0, 0)]),
    lambda network: initialisers.randomise(network, 1),
    lambda network: reshaping.add_neuron(network, 1, 0, 1),
    lambda network: reshaping.insert_layer(network, 1, 6, seed=1),
    lambda network: network,
]


def record(history, edit, group=None):
    history.record("Edit", history.document.with_network(edit(history.document.network)), group)


@quick
@given(st.lists(st.tuples(st.sampled_from([*EDITS, "undo", "redo"]), st.booleans()), min_size=20))
def test_it_agrees_with_a_plain_list_of_files(actions):
    history = History(Document(dense([6, 6, 6, 2])))
    files, at, in_group = [dumps(history.document)], 0, False
    for action, grouped in [*actions, *[("undo", False)] * len(actions)]:
        if action in ("undo", "redo"):
            getattr(history, action)()
            now = max(at - 1, 0) if action == "undo" else min(at + 1, len(files) - 1)
            at, in_group = now, in_group and now == at
        else:
            record(history, action, "run" if grouped else None)
            at += not (grouped and in_group)
            files[at:], in_group = [dumps(history.document)], grouped
        assert dumps(history.document) == files[at]


def test_single_edits_free_the_old_matrices():
    network = dense([200, 200, 200])
    history = History(Document(network, progress=Progress(network)))
    matrices = []
    for at in range(100):
        edge = Edge(at % 2, at % 2 + 1, at, 0)
        record(history, lambda network, edge=edge: edits.set_value(network, edge, 7))
        matrices.append(weakref.ref(history.document.network.connections[at % 2].weights))
    assert sum(matrix() is not None for matrix in matrices) == 3
    assert history.bytes_held < 2_000_000
    for _ in range(100):
        history.undo()
    assert contents(history.document.network) == contents(network)
    assert not history.document.network.connections[0].weights.flags.writeable


def test_the_oldest_steps_go_when_the_budget_is_spent():
    history, rng = History(Document(dense([200, 200])), budget=1_200_000), np.random.default_rng(1)
    states = []
    for _ in range(10):
        states.append(contents(history.document.network))
        record(history, lambda network: initialisers.randomise(network, rng))
        assert history.bytes_held <= 1_200_000
    for state in states[:-4:-1]:  # three matrices of 320 kB fit
        history.undo()
        assert contents(history.document.network) == state
    assert history.undo_label is None


def test_the_newest_step_outlives_any_budget():
    history = History(Document(dense([6, 6])), budget=0)
    record(history, EDITS[0])
    assert history.undo_label == "Edit"


def test_steps_that_leave_the_network_alone_return_the_same_one():
    first = Document(dense([6, 6]))
    history = History(first)
    for title in "abc":
        history.record("Title", replace(first, title=title))
    for _ in range(3):
        history.undo()
    assert history.document.network is first.network
