from nnstudio.document.document import Document
from nnstudio.document.history import History


def history_of(*titles, group=None):
    history = History(Document(title="start"))
    for title in titles:
        history.record(f"Make {title}", Document(title=title), group)
    return history


def test_undo_and_redo_return_to_the_same_states():
    history = history_of("a", "b")
    newest = history.document, history.revision
    history.undo()
    assert history.document.title == "a"
    assert (history.undo_label, history.redo_label) == ("Make a", "Make b")
    history.redo()
    history.redo()
    assert (history.document, history.revision) == newest


def test_a_change_after_undo_drops_the_redo_and_gets_a_new_revision():
    history = history_of("a")
    undone = history.revision
    history.undo()
    history.record("Other", Document())
    assert history.redo_label is None
    assert history.revision != undone


def test_a_group_is_one_step():
    history = history_of("a", "b", "c", group="drag")
    history.undo()
    assert (history.document.title, history.undo_label) == ("start", None)


def test_undo_closes_a_group():
    history = history_of("a", group="drag")
    history.undo()
    history.record("Again", Document(), "drag")
    assert history.undo_label == "Again"
