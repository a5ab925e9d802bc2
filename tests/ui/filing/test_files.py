import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from nnstudio.document.document import Document
from nnstudio.document.examples import EXAMPLES, load_example
from nnstudio.document.file_format import kept_runs
from nnstudio.document.file_format.storage import load, save
from nnstudio.document.learning import running
from nnstudio.network.building import dense
from nnstudio.ui.filing.shape_dialog import ShapeDialog
from nnstudio.ui.recent import recent_files
from tests.support.gui import answering, click, control, pick_file, press, type_into


@pytest.fixture
def path(tmp_path):
    save(Document(dense([2, 3, 1])), tmp_path / "a, b & c.json")
    return tmp_path / "a, b & c.json"


def type_input(window, text, **options):
    type_into(control(window.inspector, "x₁"), text, **options)


def test_open_edit_and_save_with_the_keyboard(window, path):
    with answering(pick_file(path)):
        press(window, "Ctrl+O")
    assert window.windowHandle().title() == "a, b & c.json – nnstudio"
    type_input(window, "7")
    assert window.windowHandle().title() == "a, b & c.json* – nnstudio"
    type_input(window, "8", enter=False)
    press(window, "Ctrl+S")
    assert load(path).case == (8, 1)
    assert not window.isWindowModified()


def test_undoing_back_to_the_saved_state_is_clean(window, path):
    window.files.open(path)
    type_input(window, "7")
    press(window, "Ctrl+Z")
    assert not window.isWindowModified()
    with answering():
        press(window, "Ctrl+N")
    assert window.editor.network.sizes == ()


@pytest.mark.parametrize(
    ("answer", "closes", "saved"),
    [("Save", True, 7), ("Don’t save", True, 1), ("Cancel", False, 1)],
)
def test_closing_asks_even_about_text_still_being_typed(window, path, answer, closes, saved):
    window.files.open(path)
    type_input(window, "7", enter=False)
    with answering(answer):
        assert window.close() == closes
    assert load(path).current_case[0] == saved


def test_reopening_a_file_shows_what_the_prompt_saved(window, path):
    window.files.open(path)
    type_input(window, "7")
    with answering("Save"):
        window.files.open(path)
    assert window.editor.document.case == (7, 1)


def test_a_bad_file_changes_nothing(window, path, tmp_path):
    window.files.open(path)
    type_input(window, "7")
    before = window.editor.document
    bad = tmp_path / "bad.json"
    bad.write_text('{"format": "nnstudio", "version": 1, "layres": []}')
    with answering("OK") as messages:
        window.files.open(bad)
    assert "layres" in messages[0]
    assert window.editor.document is before
    assert recent_files() == [window.files.path] == [path]


def test_a_failed_save_keeps_the_window_open(window, path):
    window.files.open(path)
    type_input(window, "7")
    path.unlink()
    path.mkdir()
    with answering("Save", "OK") as messages:
        assert not window.close()
    assert "not saved" in messages[1]
    assert window.isWindowModified()


def test_adding_the_extension_never_overwrites_unasked(window, path):
    with answering(pick_file(path.with_suffix("")), "Cancel"):
        press(window, "Ctrl+Shift+S")
    assert load(path).network.sizes == (2, 3, 1)
    with answering(pick_file(path.with_suffix("")), "Replace"):
        press(window, "Ctrl+Shift+S")
    assert load(path).network.sizes == ()


def test_a_recent_file_opens_from_the_menu_until_it_is_gone(window, path):
    window.files.open(path)
    window.files.new()
    menu = window.findChild(QMenu, "Open recent")
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    assert window.files.path == path
    path.unlink()
    with answering("OK"):
        menu.actions()[0].trigger()
    assert recent_files() == []


def test_a_file_dropped_on_the_canvas_opens(window, path, qtbot):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    centre = window.canvas.mapTo(window, QPointF(200, 150))
    drag = (
        Qt.DropAction.CopyAction,
        mime,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    QApplication.sendEvent(window.windowHandle(), QDragEnterEvent(centre, *drag))
    QApplication.sendEvent(window.windowHandle(), QDropEvent(centre, *drag))
    qtbot.waitUntil(lambda: window.files.path == path)
    assert window.status.summary.text() == "2 → 3 → 1 · 9 weights · 4 biases"


def test_new_from_shape_counts_or_refuses_as_it_is_typed(window):
    def fill_in(dialog):
        type_into(control(dialog, "Layer sizes"), "8-5000")
        assert "4,096" in control(dialog, "Size").text()
        assert dialog.isVisible()
        type_into(control(dialog, "Layer sizes"), "8-9-9-4", enter=False)
        assert control(dialog, "Size").text() == "4 layers · 189 weights · 22 biases"
        QTest.keyClicks(control(dialog, "Hidden activation"), "t")
        QTest.keyClick(control(dialog, "Layer sizes"), Qt.Key.Key_Return)

    with answering(fill_in):
        press(window, "Ctrl+Shift+N")
    assert window.editor.network.sizes == (8, 9, 9, 4)
    assert window.editor.network.layers[1].activation == "tanh"


def test_an_example_opens_without_a_file(window, tmp_path):
    def pick_second(gallery):
        cards = control(gallery, "Examples")
        assert len(cards.cards) == len(EXAMPLES)
        QTest.keyClick(cards, Qt.Key.Key_Right)
        click(gallery, "Open example")

    with answering(pick_second):
        click(window, "Examples")
    title = load_example(list(EXAMPLES)[1]).title
    assert window.editor.document.title == title
    with answering(pick_file(tmp_path / "mine")):
        click(window, "Save")
    assert load(tmp_path / "mine.json").title == title


def test_a_small_new_network_does_not_start_dead(window):
    dialog = ShapeDialog(window)
    dialog.show()
    type_into(control(dialog, "Layer sizes"), "2-2-1", enter=False)
    assert all(Document(dialog.network(seed)).current_trace.a[1].any() for seed in range(20))


@pytest.mark.parametrize(("answer", "is_saved"), [("Save the rest", True), ("Cancel", False)])
def test_saving_asks_before_it_leaves_out_a_run(window, path, monkeypatch, answer, is_saved):
    first = running.train(load_example("iris"), epochs=1)
    monkeypatch.setattr(kept_runs, "MAX_FILE_WEIGHTS", 2 * first.network.weight_count)
    window.files.open(path)
    window.editor.apply("Train", lambda _: running.train(running.reset(first), epochs=2))
    with answering(answer) as seen:
        press(window, "Ctrl+S")
    assert "leaves out the network" in seen[0]
    assert (load(path).progress is not None) == is_saved != window.isWindowModified()
