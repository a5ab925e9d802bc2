import subprocess
import sys

import pytest

SCRIPT = """
import nnstudio
from nnstudio.ui.startup import application
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

print("started")
{host}

class Window(application.MainWindow):
    def showEvent(self, event):
        self.files.may_discard = lambda: True
        self.editor.changed.connect(self.close_once_trained)
        self.before = self.editor.document.progress
        QTimer.singleShot(0, self.training.one_epoch)

    def close_once_trained(self):
        progress = self.editor.document.progress
        if progress and progress.epoch > (self.before.epoch if self.before else 0):
            QTimer.singleShot(0, self, self.close)

application.MainWindow = Window
document = nnstudio.network_for("xor", [2])
for _ in range(2):
    document = nnstudio.show(document)
    print(document.progress.epoch)
"""


@pytest.mark.parametrize("host", ["", "app = QApplication([]); own = QMainWindow(); own.show()"])
def test_a_plain_script_shows_and_trains_twice(tmp_path, host):
    (path := tmp_path / "script.py").write_text(SCRIPT.format(host=host))
    command = [sys.executable, path]
    assert subprocess.check_output(command, text=True, timeout=90).split() == ["started", "1", "2"]
