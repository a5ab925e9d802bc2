import pytest
from PySide6.QtCore import QPoint, Qt, QTimer

from nnstudio.document.document import Document
from nnstudio.explain.timeline import Grain, Phase, Step
from nnstudio.network.building import dense
from nnstudio.network.reshaping import add_neuron, remove_layer
from nnstudio.ui.editor import Editor, on_network
from nnstudio.ui.shell.transport import Transport
from nnstudio.ui.stepper import Stepper
from nnstudio.ui.theme import theme

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def editor(qapp):
    return Editor(Document(dense([2, 2, 1])))


@pytest.fixture
def stepper(editor):
    stepper = Stepper(editor, editor)
    stepper.speed = 8.0
    yield stepper
    stepper.leave()


@pytest.fixture
def bar(qtbot, stepper):
    theme.choose("light")
    bar = Transport(stepper)
    qtbot.addWidget(bar)
    bar.show()
    return bar


def test_a_value_is_known_only_once_it_has_arrived(qtbot, stepper, bar):
    assert stepper.known(1) == (2, 2)
    qtbot.mouseClick(bar.forward, LEFT)
    assert (stepper.known(0), stepper.known(1)) == ((2, 2), (0, 0))
    qtbot.mouseClick(bar.forward, LEFT)
    assert (stepper.travel, stepper.known(1), bar.counter.text()) == (0, (0, 0), "1 / 6")
    qtbot.waitUntil(lambda: stepper.travel == 1)
    assert stepper.known(1) == (1, 0)
    qtbot.mouseClick(bar.back, LEFT)
    assert (stepper.travel, stepper.known(1)) == (1, (0, 0))


def test_play_visits_every_step_and_then_rests(qtbot, stepper, bar):
    visited = set()
    stepper.changed.connect(lambda: visited.add(stepper.position))
    qtbot.mouseClick(bar.play, LEFT)
    assert bar.play.text() == "Pause"
    qtbot.waitUntil(lambda: not stepper.playing, timeout=20_000)
    assert (visited, bar.play.text()) == (set(range(7)), "Play")
    assert not stepper.findChild(QTimer).isActive()


def test_pausing_finishes_the_step_under_way(qtbot, stepper, bar):
    stepper.seek(2)
    qtbot.mouseClick(bar.play, LEFT)
    qtbot.mouseClick(bar.play, LEFT)
    qtbot.waitUntil(lambda: stepper.travel == 1)
    assert stepper.position == 3
    assert not stepper.findChild(QTimer).isActive()


def test_clicking_the_scrubber_seeks_and_the_cross_leaves(qtbot, stepper, bar):
    assert not bar.leave.isVisible()
    qtbot.mouseClick(bar.scrubber, LEFT, pos=QPoint(bar.scrubber.width() // 2, 8))
    assert (stepper.position, bar.scrubber.value()) == (3, 3)
    qtbot.mouseClick(bar.leave, LEFT)
    assert (stepper.step, bar.counter.text()) == (None, "6 steps")


def test_changing_the_grain_stays_in_the_layer(qtbot, stepper, bar):
    stepper.seek(5)
    qtbot.keyClick(bar.grain, Qt.Key.Key_Down)
    assert (stepper.step, bar.counter.text()) == (Step(Phase.SUM, 2), "3 / 4")


def test_an_edit_keeps_the_place_and_another_document_leaves(editor, stepper):
    stepper.seek(3)
    editor.apply("Add", on_network(lambda network: add_neuron(network, 1, 0)))
    assert stepper.step == Step(Phase.SUM, 1, 2)
    editor.undo()
    assert stepper.position == 3
    editor.open(Document(dense([8, 64, 4])))
    assert (stepper.step, stepper.grain) == (None, Grain.LAYER)


def test_with_one_layer_left_the_bar_says_why_it_is_off(editor, stepper, bar):
    stepper.toggle_play()
    for _ in range(2):
        editor.apply("Remove", on_network(lambda network: remove_layer(network, 1)))
    assert (stepper.step, stepper.playing, bar.play.isEnabled()) == (None, False, False)
    assert "two layers" in bar.play.toolTip()


def test_the_bar_fits_a_narrow_canvas(editor, stepper, bar):
    editor.open(Document(dense([8, 512, 4])))
    stepper.grain = Grain.NEURON
    stepper.last()
    assert bar.layout().totalMinimumSize().width() <= 720
