import signal
import subprocess
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from nnstudio.document.document import Document
from nnstudio.document.examples import load_example
from nnstudio.network.building import dense
from nnstudio.network.parts import Edge, Neuron, WholeLayer
from nnstudio.ui.preferences import preferences
from nnstudio.ui.startup.faults import FaultReporter
from nnstudio.ui.theme import DARK, theme
from tests.support.gui import answering, click, control, press, type_into


@pytest.fixture
def editor(window):
    window.editor.open(Document(dense([2, 3, 1])))
    return window.editor


def test_everything_fits_and_no_selection_moves_a_panel(window):
    window.editor.open(load_example("iris"))
    QApplication.processEvents()
    panels = (window.canvas, window.inspector, window.training_panel)
    before = [panel.geometry() for panel in panels]
    for part in (Neuron(1, 0), WholeLayer(1), Edge(0, 1, 0, 0)):
        window.editor.select([part])
        QApplication.processEvents()
        assert [panel.geometry() for panel in panels] == before
    assert window.size().toTuple() == (1280, 720)
    assert window.training_panel.height() >= 350
    assert window.canvas.width() > 750


def test_every_action_is_in_a_menu_and_has_its_own_keys(window):
    actions = window.actions_by_name.values()
    listed = {each for menu in window.menuBar().findChildren(QMenu) for each in menu.actions()}
    assert listed >= set(actions)
    keys = [each.toString() for action in actions for each in action.shortcuts()]
    assert all(keys)
    assert len(set(keys)) == len(keys)


def test_a_disabled_button_says_why(window):
    undo = control(window, "Undo")
    assert not undo.isEnabled()
    assert "nothing to undo" in undo.toolTip()


def test_keys_step_and_escape_leaves(window, editor):
    press(window, "End")
    assert window.stepper.position == window.stepper.count
    press(window, ",")
    assert window.stepper.position == window.stepper.count - 1
    press(window, "Esc")
    assert window.stepper.step is None


def test_a_field_keeps_single_keys_and_the_first_escape(window, editor):
    window.stepper.first()
    editor.select([Neuron(1, 0)])
    name = control(window.inspector, "Name")
    type_into(name, "pf.,x", enter=False)
    press(window, "Backspace")
    assert name.text() == "pf.,"
    assert editor.network.sizes == (2, 3, 1)
    press(window, "Esc")
    assert (name.text(), window.stepper.position, window.stepper.playing) == ("", 0, False)
    assert window.stepper.step is not None


def test_pressing_play_commits_the_input_being_typed(window, editor):
    type_into(control(window.inspector, "x₁"), "7", enter=False)
    play = control(window, "Play")
    position = play.mapTo(window, play.rect().center())
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=position)
    assert window.stepper.playing
    assert editor.document.case == (7, 1)
    assert window.canvas.hasFocus()


def test_decimals_undo_by_name(window, editor):
    actions = window.actions_by_name
    actions["decimals_4"].trigger()
    actions["decimals_4"].trigger()
    assert actions["decimals_4"].isChecked()
    assert actions["undo"].text() == "Undo change decimals"
    click(window, "Undo")
    assert editor.document.decimals == 2
    assert not actions["decimals_4"].isChecked()
    assert actions["redo"].text() == "Redo change decimals"


def test_the_theme_is_remembered(window):
    window.actions_by_name["theme_dark"].trigger()
    assert theme.colours is DARK
    assert window.grab().toImage().pixelColor(640, 4) == DARK.surface
    assert preferences().value("theme") == "dark"


def test_the_context_menu_offers_what_applies(window, editor):
    editor.select([Edge(0, 1, 0, 0)])
    window.canvas.menu_requested.emit(QPoint(300, 300))
    entries = {each.text(): each for each in QApplication.activePopupWidget().actions()}
    assert set(entries) >= {"Edit in place", "Copy", "Delete"}
    assert not set(entries) & {"Connect", "Activation", "Move layer later", "Add neuron"}
    entries["Delete"].trigger()
    assert editor.network.weight_count == 8


def test_a_hint_does_not_cut_a_refusal_short(window):
    window.editor.refused.emit("Not backward.")
    window.canvas.hint.emit("Drag it.")
    assert window.status.message.text() == "Not backward."
    assert window.status.message.property("role") == "error"


def test_a_repeating_fault_is_reported_once(window, qtbot):
    report = FaultReporter()
    with answering("OK") as messages:
        for _ in range(3):
            report(KeyError, KeyError("<b>lost"), None)
        qtbot.waitUntil(lambda: bool(messages))
    assert "KeyError: '<b>lost'" in messages[0]


_ANNOUNCE_START = """
import sys
from PySide6.QtCore import QTimer
from nnstudio.ui.startup import application

class Window(application.MainWindow):
    def showEvent(self, event):
        QTimer.singleShot(0, lambda: print(self.editor.document.title, flush=True))

application.MainWindow = Window
sys.exit(application.run(None))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_it_starts_on_iris_and_an_interrupt_closes_it():
    command = [sys.executable, "-c", _ANNOUNCE_START]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as app:
        try:
            assert "Iris" in app.stdout.readline()
            app.send_signal(signal.SIGINT)
            assert "Traceback" not in app.communicate(timeout=60)[1]
            assert app.returncode == 0
        finally:
            app.kill()


def test_the_title_and_description_are_one_undo_step(window):
    def describe(dialog):
        type_into(control(dialog, "Description"), "Try x = 3", enter=False)
        type_into(control(dialog, "Title"), "Lecture 3")

    with answering(describe):
        window.actions_by_name["describe"].trigger()
    document = window.editor.document
    assert (document.title, document.description) == ("Lecture 3", "Try x = 3")
    window.editor.undo()
    assert not window.editor.document.title
