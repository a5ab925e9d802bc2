import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QSlider,
    QSplitter,
    QTabBar,
    QWidget,
)

from nnstudio.document.examples import load_example
from nnstudio.errors import StudioError
from nnstudio.network.parts import Edge, Neuron, WholeLayer
from nnstudio.ui import operations
from nnstudio.ui.preferences import preferences
from nnstudio.ui.shell.windows import open_windows
from nnstudio.ui.startup.faults import FaultReporter
from nnstudio.ui.theme import DARK, LIGHT, theme
from tests.support.gui import answering, control, press, texts, type_into
from tests.support.hand import Hand

CONTROLS = (QAbstractButton, QLineEdit, QComboBox, QSlider, QTabBar, QAbstractItemView)


@pytest.fixture(autouse=True)
def _iris(window):
    window.editor.open(load_example("iris"))
    QApplication.processEvents()


@pytest.fixture
def other(window, qtbot):
    press(window, "Ctrl+Alt+N")
    (other,) = set(open_windows()) - {window}
    yield other
    if other in open_windows():
        other.editor.open(other.editor.document)
        other.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_only_the_system_theme_follows_the_system(window, qapp):
    announce = qapp.styleHints().colorSchemeChanged.emit
    announce(Qt.ColorScheme.Dark)
    assert theme.colours is LIGHT
    window.actions_by_name["theme_system"].trigger()
    assert theme.colours is DARK
    announce(Qt.ColorScheme.Light)
    assert window.grab().toImage().pixelColor(640, 4) == LIGHT.surface


def test_presenting_hides_the_rest_and_escape_brings_it_back(window, qtbot):
    panels = (window.canvas, window.transport, window.tabs, window.inspector)
    before = [panel.geometry() for panel in panels]
    small = window.transport.counter.font().pixelSize()
    press(window, "F5")
    assert window.isFullScreen()
    assert [panel.isVisible() for panel in panels] == [True, True, True, False]
    assert not window.menuBar().isVisible()
    assert window.transport.counter.font().pixelSize() > 1.15 * small
    press(window, "End")
    press(window, "Esc")
    assert not window.isFullScreen()
    assert window.stepper.position == window.stepper.count
    qtbot.waitUntil(lambda: [panel.geometry() for panel in panels] == before)


@pytest.mark.parametrize(
    ("tab", "selection"),
    [(0, []), (0, [Neuron(1, 0)]), (1, [WholeLayer(1)]), (1, [Edge(0, 1, 0, 0)])],
)
def test_tab_reaches_every_control_and_each_has_a_name(window, tab, selection):
    window.editor.select(selection)
    window.tabs.setCurrentIndex(tab)
    window.training_panel.setCurrentIndex(tab)
    QApplication.processEvents()
    controls = {
        each
        for each in window.findChildren(QWidget)
        if isinstance(each, CONTROLS) and each.isVisible() and each.isEnabled()
        # A table's headers and its corner button belong to the table.
        if not isinstance(each, QHeaderView) and not isinstance(each.parent(), QAbstractItemView)
    }
    reached = set()
    for _ in range(2 * len(controls)):
        press(window, "Tab")
        reached.add(window.focusWidget())
    assert len(controls) > 20
    assert [each.accessibleName() or each for each in controls - reached] == []
    assert [each for each in reached if not each.accessibleName()] == []


def test_f6_goes_round_the_panels_and_the_focus_shows(window):
    for panel in (window.transport, window.tabs, window.side_tabs, window.training_panel):
        before = panel.grab().toImage()
        press(window, "F6")
        assert panel.isAncestorOf(window.focusWidget())
        assert panel.grab().toImage() != before
    for _ in range(4):
        press(window, "Shift+F6")
    assert window.canvas.hasFocus()
    assert window.canvas.grab().toImage().pixelColor(0, 50) == LIGHT.accent


def test_the_command_list_filters_and_enter_runs(window):
    def second_match(dialog):
        search = control(dialog, "Search")
        type_into(search, "decimals", enter=False)
        QTest.keyClick(search, Qt.Key.Key_Down)
        QTest.keyClick(search, Qt.Key.Key_Return)

    with answering(second_match):
        press(window, "Ctrl+K")
    assert window.editor.document.decimals == 1


@pytest.mark.parametrize(
    ("query", "remark"),
    [("ctrl+y", "nothing to redo"), ("snapping", "on the canvas"), ("zzz", "Nothing matches")],
)
def test_the_command_list_says_why_enter_does_nothing(window, query, remark):
    def search(dialog):
        type_into(control(dialog, "Search"), query)
        assert remark in "".join(texts(dialog))
        dialog.reject()

    with answering(search):
        press(window, "F1")


def test_alt_d_answers_dont_save(window, qtbot):
    def dont_save(dialog):
        press(dialog, "Alt+D")
        qtbot.waitUntil(dialog.isHidden)

    operations.randomise(window.editor)
    with answering(dont_save):
        press(window, "Ctrl+N")
    assert not window.editor.network.layers


def test_the_arrangement_is_remembered_and_nonsense_is_ignored(window):
    middle = window.tabs.parent()
    assert isinstance(middle, QSplitter)
    middle.setSizes([300, 320])
    window.tabs.setCurrentIndex(1)
    sizes = middle.sizes()
    window.close()
    window.show()
    middle.setSizes([500, 150])
    window.tabs.setCurrentIndex(0)
    preferences().setValue("window/side", "nonsense")
    window.arrangement.restore()
    QApplication.processEvents()
    assert middle.sizes() == pytest.approx(sizes, abs=10)
    assert window.tabs.currentIndex() == 1


def test_quit_asks_each_window_and_cancel_stops_it(window, other):
    operations.randomise(window.editor)
    other.canvas.add("relu")
    assert (len(window.editor.network.layers), len(other.editor.network.layers)) == (3, 1)
    with answering("Don’t save", "Cancel") as questions:
        press(other, "Ctrl+Q")
    assert "Untitled" in questions[0]
    assert "Iris" in questions[1]
    assert open_windows() == [window]


def test_a_fault_is_shown_in_the_window_in_use(window, other):
    press(other, "Esc")
    FaultReporter()(StudioError, StudioError("Not here."), None)
    assert other.status.message.text() == "Not here."
    assert window.status.message.text() != "Not here."


def test_a_layer_is_copied_to_another_window_by_keys(window, other):
    QApplication.clipboard().clear()
    assert not other.actions_by_name["paste"].isEnabled()
    window.editor.select([WholeLayer(1)])
    press(window, "Ctrl+C")
    press(other, "Ctrl+V")
    assert other.editor.network.sizes == window.editor.network.sizes[1:2]
    QApplication.clipboard().clear()


def test_keys_duplicate_and_move_a_layer(window):
    window.editor.select([WholeLayer(1)])
    press(window, "Ctrl+D")
    keys = [layer.key for layer in window.editor.network.layers]
    window.editor.select([WholeLayer(1)])
    press(window, "Ctrl+]")
    assert [layer.key for layer in window.editor.network.layers] == [keys[i] for i in (0, 2, 1, 3)]


def shown_tabs(window):
    tabs = window.tabs
    return [tabs.tabText(at) for at in range(tabs.count()) if tabs.isTabVisible(at)]


def test_batch_and_layers_join_the_tabs_when_they_apply(window, qtbot):
    window.editor.open(load_example("iris"))
    assert shown_tabs(window) == ["Math", "Weights", "Data", "Predictions"]
    Hand(window).press("Ctrl+5")
    assert window.batch_panel.isVisible()
    assert shown_tabs(window)[4:] == ["Batch"]
    Hand(window).press("Ctrl+Shift+T")
    qtbot.waitUntil(lambda: shown_tabs(window)[4:] == ["Batch", "Layers"], timeout=20_000)
    assert window.batch_panel.isVisible()
