import itertools
import shutil
import subprocess

import pytest

from nnstudio.document.document import Document
from nnstudio.explain.backward import explain_backward
from nnstudio.explain.latex import as_latex, prose_as_latex
from nnstudio.explain.steps import Room, explain_step
from nnstudio.explain.timeline import Grain, Timeline
from nnstudio.explain.working import Working
from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.building import dense
from nnstudio.network.edits import connect, rename_layer, rename_neuron
from nnstudio.network.naming import Notation

NAMES = (r"\input{x}%$_", "a^b~c#&", "größe m²", "β λ Ω Ρ ς", '<b>|"c"', "x'²'", "°C €", "ln")
PAGE = r"\documentclass{article}\usepackage{amsmath}\begin{document}%s\end{document}"

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def copied_steps(network, notation=Notation.BY_HAND):
    document = Document(network, target=(1.0,) * network.sizes[-1], notation=notation)
    working, room = Working(document.current_trace, document.names), Room(64, 12)
    for step in Timeline(network, Grain.PRODUCT, backward=True):
        if step.neuron or step.term:
            continue
        if step.is_backward:
            yield explain_backward(working, document.current_descent, step, None, room).latex()
        else:
            yield explain_step(working, step, None, room).latex()


def compiled(folder, steps):
    (folder / "steps.tex").write_text(PAGE % "\n\n".join(dict.fromkeys(steps)), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "steps.tex"]
    finished = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = finished.stdout.decode(errors="replace")
    assert finished.returncode == 0, log[-1500:]
    return log


@needs_latex
@pytest.mark.parametrize("notation", Notation)
def test_every_step_compiles(tmp_path, notation):
    networks = [connect(dense([2, 2, 2], each, each), 0, 2, seed=1) for each in ACTIVATIONS]
    networks += [rename_layer(rename_neuron(dense([2, 2]), 1, 0, each), 0, each) for each in NAMES]
    steps = (copied_steps(network, notation) for network in networks)
    compiled(tmp_path, itertools.chain.from_iterable(steps))


@needs_latex
@pytest.mark.parametrize("notation", Notation)
def test_long_sums_stay_on_the_page(tmp_path, notation):
    steps = copied_steps(dense([40, 14, 13], "gelu", "softmax"), notation)
    assert "Overfull" not in compiled(tmp_path, steps)


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("1 if z > 0, else α", r"1\text{ if }z > 0,\text{ else }\alpha"),
        ("x = (value − mean) / scale", r"x = (\text{value} - \text{mean}) / \text{scale}"),
        ("a = z,   y ln a", r"a = z,\quad y\ln a"),
    ],
)
def test_words_in_a_formula_keep_their_spaces(formula, latex):
    assert as_latex(formula) == latex


def test_a_class_such_as_over_50k_keeps_its_sign():
    assert prose_as_latex(">50K") == r"\textgreater{}50K"
