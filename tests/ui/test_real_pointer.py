"""From an empty canvas to a saved XOR network and back, with nothing simulated inside Qt."""

import pytest

from nnstudio.network.parts import Bias, Edge, Neuron, WholeLayer
from nnstudio.ui.canvas.spots import Role, Spot
from tests.support.desktop import MISSING_TOOLS, desktop, launched

pytestmark = pytest.mark.skipif(bool(MISSING_TOOLS), reason=f"needs {', '.join(MISSING_TOOLS)}")

# xor(a, b) = relu(a + b) − 2 relu(a + b − 1). The edges are in the order that Tab visits them.
WEIGHTS = {
    Edge(0, 1, 0, 0): 1,
    Edge(0, 1, 1, 0): 1,
    Edge(0, 1, 0, 1): 1,
    Edge(0, 1, 1, 1): 1,
    Edge(1, 2, 0, 0): 1,
    Edge(1, 2, 1, 0): -2,
}
BIASES = {Bias(1, 0): 0, Bias(1, 1): -1, Bias(2, 0): 0}


def number(text):
    return float(text.split()[-1].replace("−", "-"))


def draw_network(user):
    user.press("ctrl+n")
    user.sees(lambda shown: shown.sizes == [])
    user.drag("neuron", "canvas")
    user.drag("neuron", Neuron(0, 0))
    user.drag("relu", "last gap")
    user.click(Spot(Role.SMALLER, WholeLayer(1)))
    user.sees(lambda shown: shown.sizes == [2, 2])
    user.drag("neuron", "last gap")
    user.sees(lambda shown: shown.sizes == [2, 2, 1])


def type_at(user, place, values):
    """A click and Enter, because a busy machine cannot be trusted to time a double-click."""
    part = place.part if isinstance(place, Spot) else place
    user.click(place)
    # The field is open already if this click came soon after another at the same place.
    if user.sees(lambda shown: shown.selection == [str(part)]).field is None:
        user.press("Return")
    user.fill_in(*values)


def show_every_label(user):
    """What is selected or pointed at hides the other edges' weights."""
    user.point_at("neuron")
    user.press("Escape")


def check_parameters(user):
    show_every_label(user)
    expected = {str(Spot(Role.WEIGHT, edge)): value for edge, value in WEIGHTS.items()}
    expected |= {str(Spot(Role.BIAS, bias)): value for bias, value in BIASES.items()}
    captions = user.sees(lambda shown: expected.keys() <= shown.captions.keys()).captions
    assert {spot: number(captions[spot]) for spot in expected} == expected


def step_to_the_end(user):
    user.press("Home")
    steps = user.sees(lambda shown: shown.counter.startswith("0 /")).steps
    for position in range(1, steps + 1):
        user.click("forward")
        user.sees(lambda shown, counter=f"{position} / {steps}": shown.counter == counter)
    return user.sees(lambda shown: not shown.moving)


def output(shown):
    return number(shown.framed[-1])


def use_file_dialog(user, keys, title, path):
    user.press(keys)
    user.sees(lambda shown: shown.active == title)
    user.fill_in(path)
    return user.sees(lambda shown: shown.title == f"{path.name} – nnstudio")


def test_xor_is_drawn_typed_stepped_saved_and_opened_again(tmp_path):
    path = tmp_path / "drawn.json"
    with desktop(tmp_path) as environment:
        with launched(environment, tmp_path / "first") as user:
            draw_network(user)
            show_every_label(user)
            type_at(user, Spot(Role.WEIGHT, Edge(0, 1, 0, 0)), WEIGHTS.values())
            type_at(user, Neuron(1, 0), BIASES.values())
            type_at(user, Neuron(0, 0), (1, 0))
            check_parameters(user)
            before = step_to_the_end(user)
            assert output(before) == 1
            assert "*" in before.title
            use_file_dialog(user, "ctrl+s", "Save as", path)
            user.quit()

        with launched(environment, tmp_path / "second") as user:
            assert use_file_dialog(user, "ctrl+o", "Open", path).sizes == [2, 2, 1]
            check_parameters(user)
            assert step_to_the_end(user).math == before.math
            for a, b in ((0, 0), (0, 1), (1, 1)):
                type_at(user, Neuron(0, 0), (a, b))
                show_every_label(user)  # or the Math panel would explain the selected input
                assert output(user.sees(lambda shown: not shown.selection)) == a ^ b
            user.press("ctrl+s")
            user.sees(lambda shown: "*" not in shown.title)
            user.quit()
