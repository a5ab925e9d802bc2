import subprocess
import sys

_PROGRAM = """
from PySide6.QtWidgets import QApplication, QWidget
from nnstudio.ui.startup.safe_raising import with_safe_raising

class Faulty(QWidget):
    def paintEvent(self, event):
        [][0]

app = QApplication([])
try:
    with_safe_raising(Faulty().grab)
except IndexError:
    print("raised")
"""


def test_an_error_in_an_override_is_raised_and_does_not_crash():
    done = subprocess.run([sys.executable, "-c", _PROGRAM], capture_output=True, check=True)
    assert done.stdout.strip() == b"raised"
