"""Qt's fonts and painters for a program that opens no window."""

from PySide6.QtWidgets import QApplication


def ensure_application() -> None:
    if QApplication.instance() is None:
        QApplication(["nnstudio", "-platform", "offscreen"])
