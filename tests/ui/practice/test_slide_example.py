"""A 2-3-1 network from a slide: its backward step, its hints and its handout."""

import itertools
import re

import numpy as np
import pytest
from PySide6.QtTest import QTest

import nnstudio
from nnstudio.document.document import Document
from nnstudio.document.lessons import practice
from nnstudio.document.lessons.practice import printed_variants
from nnstudio.explain.backward import explain_backward
from nnstudio.explain.formula import as_text
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.solution import solution
from nnstudio.explain.timeline import Phase, Step
from nnstudio.explain.working import Working
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.parts import Neuron
from nnstudio.ui.answering import submit
from nnstudio.ui.math.typesetting import Page
from nnstudio.ui.practice.paper import Paper
from nnstudio.ui.practice.tables import Tables
from nnstudio.ui.practice.worksheet import Handout
from tests.support.gui import answering, click, control, pick_file

FORWARD = (Kind.SUM, Kind.ACTIVATION)
OUTPUT = Quantity(Kind.SUM, Neuron(2, 0))


@pytest.fixture
def slide():
    layers = Layer(2), Layer(3, "relu", np.array([0.1, -0.4, 0.2])), Layer(1, bias=np.array([0.3]))
    first = Connection.of(0, 1, [[0.5, 0.3, -0.6], [-0.2, 0.8, 0.1]])
    network = Network(layers, (first, Connection.of(1, 2, [[0.7], [-0.5], [0.9]])))
    return Document(network, title="Slide 7", case=(1.0, 2.0), target=(1.0,))


def check_key_follows_the_paper(document):
    (variant,) = printed_variants(practice.begin(document, FORWARD), 1, keeps_numbers=True)
    weights, inputs, biases = (
        np.array([[float(cell.replace("−", "-")) for cell in row] for row in table.rows])
        for table in Tables(variant).forward(1)[:3]
    )
    assert variant.current_trace.z[1][0] == pytest.approx((weights @ inputs + biases).ravel())


def test_the_key_is_worked_from_the_printed_weights(slide):
    check_key_follows_the_paper(slide.with_network(slide.current_descent.stepped))


def test_the_key_is_worked_from_the_printed_inputs():
    check_key_follows_the_paper(nnstudio.train(nnstudio.network_for("moons", [3]), epochs=2))


def test_a_quantity_has_the_same_digits_throughout(slide):
    def written(phase, layer):
        working = Working(slide.current_trace, slide.names)
        told = explain_backward(working, slide.current_descent, Step(phase, layer), None)
        return [as_text(equation) for equation in told.equations]

    assert written(Phase.DELTA, 1)[0].endswith("= −1.834")
    assert written(Phase.GRADIENT, 1)[1].endswith("= (−1.834)·2 = −3.668")
    assert written(Phase.LOSS, 2)[0].endswith("= 1.7161")
    assert written(Phase.OUTCOME, 1)[0].endswith("= 1.7161")


def test_a_wrong_answer_points_back_while_an_earlier_blank_is_open(window, slide):
    editor, message = window.editor, window.practice_bar.message
    editor.open(practice.begin(slide, FORWARD))
    submit(editor, OUTPUT, 5)
    assert "Check layer A first" in message.text()
    submit(editor, OUTPUT, -0.61)
    assert "forget the bias" in message.text()
    submit(editor, Quantity(Kind.SUM, Neuron(1, 0)), 0.1)
    submit(editor, OUTPUT, -0.61)
    assert "Check layer A first" in message.text()
    for index, a in enumerate((0.2, 1.5, 0)):
        assert submit(editor, Quantity(Kind.ACTIVATION, Neuron(1, index)), a)
    submit(editor, OUTPUT, 5)
    assert "Multiply each value" in message.text()


def test_a_worksheet_needs_no_exercise_and_carries_its_words(window, slide, tmp_path, monkeypatch):
    printed, paragraph = [], Paper.paragraph

    def record(paper, text, **options):
        printed.append(text)
        paragraph(paper, text, **options)

    def fill_in(dialog):
        assert control(dialog, "Title").text() == "Slide 7"
        control(dialog, "Title").selectAll()
        QTest.keyClicks(control(dialog, "Title"), "Quiz")
        QTest.keyClicks(control(dialog, "Instructions"), "No calculators.")
        click(dialog, "Export…")

    monkeypatch.setattr(Paper, "paragraph", record)
    window.editor.open(slide)
    actions = control(window.toolbar, "Export").menu().actions()
    with answering("Next", fill_in, pick_file(tmp_path / "quiz.pdf")):
        next(each for each in actions if each.text().replace("&", "") == "Worksheet…").trigger()
    assert printed.count("No calculators.") == 4
    assert "Quiz".encode("utf-16-be") in (tmp_path / "quiz.pdf").read_bytes()
    assert window.editor.document.exercise is None


def test_the_key_works_out_both_factors_of_each_delta(slide):
    veil = practice.begin(slide, [Kind.DELTA]).veil
    key = "\n".join(map(str, solution(Working(slide.current_trace, slide.names), veil)))
    for worked in ("= 0.7·(−2.62) = −1.834", "= (−0.5)·(−2.62) = 1.31", "= 0   since z = −0.2 < 0"):
        assert worked in key


def handout_of(document):
    handout = Handout("Quiz", "")
    list(handout.add(practice.begin(document, [Kind.SUM, Kind.DELTA, Kind.GRADIENT])))
    return handout.finish()


def test_the_keys_columns_keep_apart(qapp, slide, monkeypatch):
    placed = []
    monkeypatch.setattr(Page, "paint", lambda page, _, corner: placed.append((corner, page)))
    handout_of(slide)
    gaps = [
        right.x() - left.x() - max(box.rect.right() for box in page.boxes[1:])
        for (left, page), (right, _) in itertools.pairwise(placed)
        if left.y() == right.y()
    ]
    assert min(gaps) >= 30


def test_every_glyph_of_a_handout_can_be_read_back_as_text(qapp, slide):
    for pdf in handout_of(slide):
        tables = b"".join(re.findall(rb"beginbfrange(.*?)endbfrange", pdf, re.DOTALL)).decode()
        characters = {chr(int(code, 16)) for code in re.findall(r"<(\w{4})>(?=[^\[\n]*\])", tables)}
        assert set("−×()") <= characters
