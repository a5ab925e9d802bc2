"""The real window shows whatever the reader lets through."""

import pytest
from PySide6.QtWidgets import QApplication, QTabBar

from nnstudio.document.file_format.storage import loads
from tests.robustness.mutations import FIXTURES, NETWORK_FILES, chances, damaged_json, naming
from tests.robustness.soundness import read_soundly
from tests.ui.conftest import window  # noqa: F401


@pytest.mark.parametrize("path", NETWORK_FILES, ids=lambda path: path.stem)
def test_a_damaged_file_that_opens_can_be_shown(window, qtbot, path):  # noqa: F811
    content, shown = path.read_bytes(), 0
    for chance in chances(25):
        damaged = damaged_json(content, chance)
        if document := read_soundly(loads, damaged, FIXTURES):
            with naming(damaged), qtbot.capture_exceptions() as faults:
                window.editor.open(document)
                for bar in window.findChildren(QTabBar):
                    bar.setCurrentIndex(chance.randrange(bar.count() or 1))
                QApplication.processEvents()
                window.grab()
                if faults:
                    raise faults[0][1]
            assert window.editor.document.network is document.network
            shown += 1
    assert shown
