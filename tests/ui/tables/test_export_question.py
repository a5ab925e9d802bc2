from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from nnstudio.data.loading import load_table
from nnstudio.document.learning import fitting
from tests.support.gui import answering, click, pick_file

TABLE = "size,price\n1,2.5\n2,3.5\n"


def test_the_dialog_asks_before_replacing_a_table_that_was_renamed(window, qtbot, tmp_path):
    (path := tmp_path / "own.csv").write_text(TABLE)
    fitting.network_for(load_table(path)).save(tmp_path / "net.json")
    renamed = path.rename(tmp_path / "renamed.csv")
    window.files.open(tmp_path / "net.json")
    window.tabs.setCurrentWidget(panel := window.predictions_panel)
    qtbot.waitUntil(panel.grid.isVisible)
    questions = []

    def decline():
        box = QApplication.activeModalWidget()
        questions.append(box.text())
        box.button(QMessageBox.StandardButton.No).click()

    def pick_and_give_up(dialog):
        QTimer.singleShot(0, decline)
        pick_file(renamed)(dialog)
        dialog.reject()

    with answering(pick_and_give_up):
        click(panel, "Export…")
    assert "renamed.csv already exists" in questions[0]
    assert renamed.read_text() == TABLE
