import pytest
from PySide6.QtCore import Qt

from nnstudio.document.learning import fitting, jobs
from nnstudio.ui.training.settings_tab import SettingsTab


@pytest.fixture
def tab(editor, qtbot):
    made = SettingsTab(editor)
    qtbot.addWidget(made)
    made.show()
    return made


def test_a_field_appears_with_its_choice_and_goes_with_undo(tab, editor, qtbot):
    extras = tab.l1, tab.l2, tab.dropout, tab.stop_loss, tab.patience
    assert not any(field.isVisible() for field in extras)
    qtbot.keyClick(tab.regularising, Qt.Key.Key_Down)
    assert [field for field in extras if field.isVisible()] == [tab.l1]
    tab.l1.selectAll()
    qtbot.keyClicks(tab.l1, "0.05")
    qtbot.keyClick(tab.l1, Qt.Key.Key_Return)
    qtbot.keyClick(tab.regularising, Qt.Key.Key_End)
    qtbot.keyClick(tab.stopping, Qt.Key.Key_End)
    settings = editor.document.training
    assert (settings.l1, settings.l2, settings.dropout, settings.patience) == (0.05, 0.001, 0.2, 20)
    assert all(field.isVisible() for field in extras)
    editor.undo()
    assert (tab.stopping.currentText(), tab.patience.isVisible()) == ("Never", False)


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "adamw"])
def test_weight_decay_is_shown_for_adamw_alone(tab, editor, optimizer):
    editor.apply("Set", lambda old: jobs.with_settings(old, optimizer=optimizer))
    assert tab.weight_decay.isVisible() == (optimizer == "adamw")


def test_dropout_is_not_offered_without_a_hidden_layer(tab, editor, qtbot):
    editor.open(fitting.network_for("iris", hidden=[]))
    qtbot.keyClick(tab.regularising, Qt.Key.Key_End)
    assert (tab.regularising.currentText(), editor.document.training.dropout) == ("L1 + L2", 0)
