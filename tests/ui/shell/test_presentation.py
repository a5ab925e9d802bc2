from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from nnstudio.document.examples import load_example
from tests.support.gui import press


@pytest.mark.parametrize(
    ("opened", "presented"),
    [("batch", "batch"), ("weights", "weights"), ("data", "math"), ("predictions", "math")],
)
def test_matrices_are_presented_and_other_tabs_give_way_to_math(window, opened, presented):
    window.editor.open(replace(load_example("xor"), batch=((0.0, 1.0), (1.0, 1.0))))
    window.tabs.setCurrentWidget(getattr(window, f"{opened}_panel"))
    press(window, "F5")
    assert getattr(window, f"{presented}_panel").isVisible()
    press(window, "F5")
    assert getattr(window, f"{opened}_panel").isVisible()


def test_with_a_target_the_network_has_over_half_of_the_screen(window):
    window.editor.open(replace(load_example("xor"), target=(1.0,)))
    press(window, "F5")
    QApplication.processEvents()
    assert window.backward_bar.isVisible()
    assert window.canvas.height() > 0.55 * window.height()
