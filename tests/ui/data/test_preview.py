import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnstudio import load_example
from nnstudio.data.encoding import Picture
from nnstudio.document.file_format.storage import load, save
from nnstudio.ui.widgets import background
from tests.support.cards import pick_card
from tests.support.gui import answering, click, pick_file, press, texts

LEFT = Qt.MouseButton.LeftButton
USE = "Use this table"


@pytest.fixture(autouse=True)
def _no_progress_dialogs(monkeypatch):
    monkeypatch.setattr(background, "_UNNOTICED_S", 60)


@pytest.fixture
def table(tmp_path):
    rng = np.random.default_rng(0)
    lines = [
        f"{at + 1},{rng.normal(at % 2 * 4):.2f},{rng.normal():.2f},{('cat', 'dog')[at % 2]}"
        for at in range(60)
    ]
    path = tmp_path / "pets.csv"
    path.write_text("\n".join(["id,mass,age,animal", *lines, "61,1.5,0.5,"]))
    return path


def choose(choice, text):
    choice.showPopup()
    choice.view().setCurrentIndex(choice.model().index(choice.findText(text), 0))
    QTest.keyClick(choice.view(), Qt.Key.Key_Return)


def choose_over(preview, box, text):
    QTest.mouseClick(preview.sheet.heads.viewport(), LEFT, pos=box.center())
    menu = QApplication.activePopupWidget()
    (action,) = [each for each in menu.actions() if each.text() == text]
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())


def then_use(act):
    return lambda preview: (act(preview), click(preview, USE))


def test_a_dropped_table_trains(window, table, qtbot):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(table))])
    how = Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier
    with answering(USE) as seen:
        QApplication.sendEvent(window, QDragEnterEvent(QPointF(9, 9), *how))
        QApplication.sendEvent(window, QDropEvent(QPointF(9, 9), *how))
        qtbot.waitUntil(lambda: window.editor.document.data is not None, timeout=30_000)
    assert "Classify “animal” (2 classes) from 2 columns" in seen[0]
    assert "1 without a target set aside" in seen[0]
    assert window.editor.network.layers[0].labels == ("mass", "age")
    assert window.windowHandle().title() == "Network for pets.csv – nnstudio"
    with answering():
        press(window, "Ctrl+T")
    progress = lambda: window.editor.document.progress  # noqa: E731
    qtbot.waitUntil(lambda: bool(progress() and progress().epoch > 2), timeout=30_000)
    assert progress().curve[-1, 1] < progress().curve[0, 1]


def test_a_chosen_target_replaces_the_guess(window, table):
    def act(preview):
        assert preview.draft.reason_for("id")
        choose_over(preview, preview.sheet.heads.role_box(1), "Target")

    with answering(then_use(act)):
        window.files.open(table)
    data = window.editor.document.data.table
    assert (data.inputs, data.targets) == (("age", "animal"), ("mass",))


def test_roles_change_for_many_columns_and_a_useless_choice_is_explained(window, table):
    def act(preview):
        click(preview, "Select all")
        choose(preview.sheet.role, "Input")
        assert not preview.use.isEnabled()
        assert "target" in preview.summary.text()
        preview.reject()

    with answering(act):
        window.files.open(table)
    assert window.editor.history.undo_label is None


def test_a_bad_cell_is_named_and_its_remedy_is_a_button(window, table):
    table.write_text(table.read_text() + "\n62,1.O5,0.5,cat")

    def act(preview):
        assert "1.O5" in " ".join(texts(preview.trouble))
        assert not preview.use.isEnabled()
        QTest.mouseClick(preview.trouble.findChild(type(preview.use)), LEFT)

    with answering(then_use(act)):
        window.files.open(table)
    assert "age" in window.editor.network.layers[0].labels


def test_the_header_can_be_overruled(window, tmp_path):
    (path := tmp_path / "years.csv").write_text("2001,2002\n1.5,3\n2.5,5.1\n4,8.2\n")
    with answering(then_use(lambda each: choose(each.reading.choices["header"], "Column names"))):
        window.files.open(path)
    assert window.editor.network.layers[0].labels == ("2001",)


def test_pixels_become_a_picture_with_their_blank_corner(window, tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (30, 16))
    pixels[:, 0] = 0
    lines = [",".join([*map(str, each), "ab"[at % 2]]) for at, each in enumerate(pixels)]
    names = ",".join([*(f"p{at}" for at in range(16)), "label"])
    (path := tmp_path / "pixels.csv").write_text("\n".join([names, *lines]))
    with answering(then_use(lambda preview: choose(preview.picture, "A picture, 4 × 4"))):
        window.files.open(path)
    assert window.editor.document.encoding.picture == Picture(4, 4)
    assert window.editor.network.sizes[0] == 16


def test_a_new_network_never_takes_the_last_ones_file(window, table, tmp_path):
    save(load_example("xor"), old := tmp_path / "old.json")
    before = old.read_bytes(), table.read_bytes()
    window.files.open(old)
    with answering(USE):
        window.files.open(table)
    with answering(pick_file(table.with_suffix(""))):
        press(window, "Ctrl+S")
    assert (old.read_bytes(), table.read_bytes()) == before
    assert load(window.files.path).data.title == "pets.csv"


def test_a_new_network_first_asks_about_unsaved_work(window, table, tmp_path):
    window.editor.apply("Draw", lambda _: load_example("xor"))
    with answering(USE, "Cancel") as seen:
        window.files.open(table)
    assert "Save the changes" in seen[1]
    assert window.editor.document.data.name == "xor"
    with answering(USE, "Save", pick_file(tmp_path / "old.json")):
        window.files.open(table)
    assert load(tmp_path / "old.json").data.name == "xor"
    assert (window.files.name, window.files.path) == ("Network for pets.csv", None)


def test_fitting_keeps_the_hidden_layers_and_the_file(window, table, tmp_path):
    save(load_example("iris"), old := tmp_path / "old.json")
    window.files.open(old)
    hidden = window.editor.network.sizes[1:-1]
    with answering(then_use(lambda preview: choose(preview.network, "Fit the current network"))):
        window.files.open(table)
    assert window.editor.network.sizes[:-1] == (2, *hidden)
    assert window.files.path == old


def test_a_pasted_block_is_previewed_and_its_roles_reopen_from_the_picker(window, table):
    QApplication.clipboard().setText(table.read_text().replace(",", "\t"))
    with answering(USE):
        press(window, "Ctrl+V")
    assert window.editor.document.data.table.inputs == ("mass", "age")

    def reopen(picker):
        assert picker.cards.chosen == "own"
        pick_card(picker.cards, "iris")
        pick_card(picker.cards, "own")
        click(picker, "Columns and roles…")

    leave_out = then_use(lambda each: choose_over(each, each.sheet.heads.role_box(2), "Left out"))
    with answering(reopen, leave_out):
        window.actions_by_name["choose_data"].trigger()
    assert window.editor.network.layers[0].labels == ("mass",)


def test_a_large_table_that_has_moved_is_located(window, table, tmp_path, monkeypatch):
    monkeypatch.setattr("nnstudio.document.file_format.data_entries.MAX_CARRIED_CELLS", 10)
    with answering(USE):
        window.files.open(table)
    with answering(pick_file(saved := tmp_path / "pets.json")):
        press(window, "Ctrl+S")
    window.files.open(saved)
    assert len(window.editor.document.data.table) == 60
    moved = table.rename(tmp_path / "moved.csv")
    with answering("Cancel") as seen:
        window.files.open(saved)
    assert "is missing" in seen[0]
    with answering("Locate…", pick_file(moved)):
        press(window, "Ctrl+Shift+T")
    assert window.editor.document.data.own.path == moved


def test_a_kind_changes_on_a_table_that_has_no_file(window, table):
    QApplication.clipboard().setText(table.read_text())
    with answering(USE):
        press(window, "Ctrl+V")
    before = window.editor.document.data.table.columns["mass"]
    to_text = then_use(lambda each: choose_over(each, each.sheet.heads.kind_box(2), "Text"))
    with answering(to_text):
        window.actions_by_name["edit_roles"].trigger()
    after = window.editor.document.data.table
    assert after.inputs == ("mass",)
    assert np.array_equal(after.columns["mass"], before)


def test_a_long_column_name_wraps_and_its_tooltip_is_whole(window, table):
    name = "Compressive strength after 28 days (MPa)"
    table.write_text(table.read_text().replace("mass", name))

    def act(preview):
        heads = preview.sheet.heads
        assert " ".join(heads.name_shown(1)) == name
        assert heads.height() == heads.sizeHint().height()
        assert name in heads.model().headerData(1, heads.orientation(), Qt.ItemDataRole.ToolTipRole)
        choose_over(preview, heads.role_box(1), "Target")

    with answering(then_use(act)):
        window.files.open(table)
    assert window.editor.document.data.table.targets == (name,)
