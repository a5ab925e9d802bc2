from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from nnstudio.document.examples import load_example
from nnstudio.network.parts import Neuron
from tests.support.gui import press, type_into
from tests.support.hand import Hand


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
    assert window.canvas.height() > 0.59 * window.height()


@pytest.mark.parametrize(("forward", "back"), [("Right", "Left"), ("PgDown", "PgUp")])
@pytest.mark.parametrize("focused", ["canvas", "transport"])
def test_a_clicker_steps(window, forward, back, focused):
    window.editor.open(load_example("xor"))
    press(window, "F5")
    if focused == "transport":
        press(window, "F6")
        assert window.transport.isAncestorOf(window.focusWidget())
    for key in (forward, forward, forward, back):
        press(window, key)
    assert window.stepper.position == 1
    assert window.canvas.stage.emphasis.active == Neuron(1, 0)
    assert not window.editor.selection


def test_arrows_stay_with_a_field_and_select_again_after_presenting(window):
    window.editor.open(load_example("xor"))
    hand = Hand(window)
    hand.press("F5")
    hand.double_click(Neuron(0, 0))
    hand.type("12", "Left")
    hand.type(".")
    assert window.editor.document.current_case[0] == 1.2
    hand.press("F5")
    hand.press("Right")
    assert window.stepper.step is None
    assert window.editor.selection == (Neuron(1, 0),)


@pytest.mark.parametrize(("key", "target"), [("Return", 0.5), ("Esc", 1)])
def test_leaving_a_field_hands_the_arrows_back(window, key, target):
    window.editor.open(replace(load_example("xor"), target=(1.0,)))
    press(window, "F5")
    type_into(window.backward_bar.target.values[0], "0.5", enter=False)
    for each in (key, key, "Right") if key == "Esc" else (key, "Right"):
        press(window, each)
    assert (window.editor.document.target, window.stepper.position) == ((target,), 0)
    assert window.presentation.is_on
