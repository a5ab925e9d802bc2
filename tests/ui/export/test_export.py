import threading
from unittest.mock import patch

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import nnstudio
from nnstudio.ui.canvas.painting import Painting
from nnstudio.ui.export import figure_dialog
from nnstudio.ui.export.figure_dialog import FigureDialog
from nnstudio.ui.recent import recent_files
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets import background
from tests.support.gui import answering, click, control, pick_file, press, texts


@pytest.fixture(autouse=True)
def fresh_format(monkeypatch):
    monkeypatch.setattr(FigureDialog, "last_format", ".svg")


@pytest.fixture
def xor(window):
    window.editor.open(nnstudio.load_example("xor"))
    return window


def export(window, what):
    window.actions_by_name[f"export_{what}"].trigger()


def waiting_for_work():
    """Background work ends before any event is handled, so it brings no dialog to answer."""
    return patch.object(background, "_UNNOTICED_S", 30)


def save_with(*answers):
    """Press Save in a dialog, answer what follows, and leave if the dialog stays open."""

    def answer(dialog):
        with answering(*answers), waiting_for_work():
            click(dialog, "Save…")
        if dialog.isVisible():
            click(dialog, "Cancel")

    return answer


def test_an_empty_canvas_has_nothing_to_export(window):
    actions = control(window.toolbar, "Export").menu().actions()
    assert [action.isEnabled() for action in actions] == [False] * 5


def test_an_exported_model_opens_and_save_leaves_it_alone(xor, tmp_path):
    with answering(pick_file(tmp_path / "model"), "OK") as seen, waiting_for_work():
        export(xor, "onnx")
    assert "float32" in seen[1]
    before = (model := tmp_path / "model.onnx").read_bytes()
    with answering(pick_file(model)):
        press(xor, "Ctrl+O")
    assert xor.windowHandle().title() == "model.onnx – nnstudio"
    assert recent_files() == [model]
    with answering(lambda dialog: dialog.accept()):
        press(xor, "Ctrl+S")
    assert model.read_bytes() == before
    assert nnstudio.load(tmp_path / "model.json").predict([0, 1]).tolist() == [[1]]


def test_a_refused_model_changes_nothing(xor, tmp_path):
    (path := tmp_path / "bad.onnx").write_text("not a model")
    before = xor.editor.document
    with answering("OK"):
        xor.files.open(path)
    assert (xor.editor.document, recent_files()) == (before, [])


def test_code_is_copied_in_the_chosen_style(xor):
    def copy(dialog):
        QTest.keyClick(control(dialog, "Library"), Qt.Key.Key_Right)
        click(dialog, "Copy")

    with answering(copy):
        export(xor, "code")
    assert QApplication.clipboard().text() == nnstudio.script(xor.editor.document, "torch").text


def test_large_weights_go_beside_the_script_and_spare_another_file(window, tmp_path):
    window.editor.open(nnstudio.Document(nnstudio.dense([100, 100, 2])))
    (arrays := tmp_path / "big.npz").write_text("mine")
    with answering(save_with(pick_file(tmp_path / "big"))):
        export(window, "code")
    assert arrays.read_text() == "mine"
    assert {each.name for each in tmp_path.iterdir()} == {"big.py", "big.npz", "big-2.npz"}
    assert "big-2.npz" in window.status.message.text()


def test_a_png_has_the_size_that_the_dialog_states(xor, tmp_path):
    said = []

    def fill_in(dialog):
        QTest.keyClicks(control(dialog, "Format"), "pn")
        QTest.keyClicks(control(dialog, "Scale"), "3")
        said.extend(texts(dialog))
        save_with(pick_file(tmp_path / "figure"))(dialog)

    with answering(fill_in):
        press(xor, "Ctrl+Shift+E")
    with Image.open(tmp_path / "figure.png") as image:
        assert f"{image.width:,} × {image.height:,} pixels" in said


@pytest.mark.parametrize("subject", ["Diagram", "Loss", "Map"])
def test_a_copied_figure_is_the_same_in_the_dark_theme(window, subject):
    window.editor.open(nnstudio.train(nnstudio.network_for("moons", [3]), epochs=5))

    def copy(dialog):
        QTest.keyClicks(choice := control(dialog, "Figure"), subject)
        assert choice.currentText().startswith(subject)
        click(dialog, "Copy")

    images = []
    for choice in ("dark", "light"):
        theme.choose(choice)
        with answering(copy):
            export(window, "figure")
        images.append(QApplication.clipboard().image())
    assert not images[0].allGray()
    assert images[0] == images[1]
    QApplication.clipboard().clear()


def test_the_forward_pass_becomes_an_animation(xor, tmp_path, monkeypatch):
    monkeypatch.setattr(background, "_UNNOTICED_S", 60)
    with answering(pick_file(tmp_path / "pass.gif")):
        export(xor, "gif")
    with Image.open(tmp_path / "pass.gif") as image:
        assert image.n_frames > 5


def test_a_typed_extension_chooses_the_format_which_is_remembered(xor, tmp_path):
    with answering(save_with(pick_file(tmp_path / "l.tex"))):
        export(xor, "figure")
    with answering(save_with(pick_file(tmp_path / "m.v2"))):
        export(xor, "figure")
    assert {each.name for each in tmp_path.iterdir()} == {"l.tex", "m.v2.tex"}
    assert "tikzpicture" in (tmp_path / "l.tex").read_text()


@pytest.mark.parametrize("name", ["deep.svg", "deep.pdf", "deep.png", "deep.tex"])
def test_a_large_diagram_is_never_drawn_on_the_windows_thread(window, tmp_path, monkeypatch, name):
    threads, still = [], Painting.still

    def spy(painting):
        threads.append(threading.current_thread())
        still(painting)

    monkeypatch.setattr(Painting, "still", spy)
    window.editor.open(nnstudio.Document(nnstudio.dense([8] * 30)))
    with answering(save_with(pick_file(tmp_path / name))), waiting_for_work():
        export(window, "figure")
    assert (tmp_path / name).stat().st_size > 10_000
    assert threads
    assert threading.main_thread() not in threads


def test_cancelling_a_large_figure_closes_its_dialog(window, monkeypatch):
    monkeypatch.setattr(figure_dialog, "run_in_background", lambda *_: None)
    dialog = FigureDialog(window, nnstudio.Document(nnstudio.dense([8] * 30)), {}, None)
    assert dialog.exec() == FigureDialog.DialogCode.Rejected


def test_a_large_figure_is_copied_as_vectors_and_as_a_picture(window):
    def copy(dialog):
        click(dialog, "Copy")

    window.editor.open(nnstudio.Document(nnstudio.dense([8] * 30)))
    with answering(copy), waiting_for_work():
        export(window, "figure")
    content = QApplication.clipboard().mimeData()
    assert content.hasImage()
    assert b"<svg" in content.data("image/svg+xml").data()
    QApplication.clipboard().clear()
