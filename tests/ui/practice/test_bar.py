import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox

from nnstudio.document.document import Document
from nnstudio.document.learning import feeding, fitting, jobs
from nnstudio.document.lessons import backprop, practice
from nnstudio.errors import StudioError
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.building import dense
from nnstudio.network.edits import set_activation
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.naming import Notation
from nnstudio.network.parts import Edge, Neuron, WholeConnection, value_of
from nnstudio.ui.answering import submit
from nnstudio.ui.practice import worksheet
from nnstudio.ui.practice.tables import Tables
from nnstudio.ui.weights import operations as weights
from tests.support.gui import answering, click, control, pick_file, texts, type_into
from tests.support.hand import Hand

FORWARD = (Kind.SUM, Kind.ACTIVATION)
EDGE = Edge(0, 1, 0, 0)


@pytest.fixture
def lesson():
    layers = (Layer(2), Layer(1, "relu", np.array([5.0])))
    network = Network(layers, (Connection.of(0, 1, [[7], [7]]),))
    return Document(network, case=(2.0, 4.0), target=(40.0,))


def test_an_exercise_from_start_to_end(window, lesson):
    editor, bar = window.editor, window.practice_bar
    editor.open(lesson)
    assert not bar.isVisible()
    with answering("Start"):
        window.actions_by_name["practice"].trigger()
    assert bar.isVisible()
    assert not submit(editor, Quantity(Kind.SUM, Neuron(1, 0)), 42)
    assert "forget the bias" in bar.message.text()
    assert submit(editor, Quantity(Kind.SUM, Neuron(1, 0)), 47)
    click(bar, "Show me")
    assert bar.score.text() == "1 of 2 right\n1 shown"
    click(bar, "New numbers")
    assert bar.score.text() == "0 of 2 right"
    assert value_of(editor.network, EDGE) != 7
    click(bar, "End")
    assert not bar.isVisible()


def test_the_dialog_says_why_it_cannot_start(window, lesson):
    window.editor.open(lesson)
    window.editor.select([EDGE, Edge(0, 1, 1, 0)])

    def tick_weights(dialog):
        next(box for box in dialog.findChildren(QCheckBox) if "selected" in box.text()).click()
        assert any("only one" in text for text in texts(dialog))
        dialog.reject()

    with answering(tick_weights):
        window.actions_by_name["practice"].trigger()


def test_the_inspector_gives_nothing_away_and_takes_answers(window, lesson):
    editor, inspector = window.editor, window.inspector
    editor.open(practice.begin(lesson, FORWARD))
    editor.select([Neuron(1, 0)])
    assert "47" not in texts(inspector)
    editor.open(practice.begin(lesson, [Kind.WEIGHT], [EDGE]))
    editor.select([WholeConnection(0, 1)])
    assert control(inspector, "All weights").text() == ""
    editor.select([EDGE])
    assert control(inspector, "Weight").text() == ""
    assert "14" not in texts(inspector)
    type_into(control(inspector, "Weight"), "3")
    assert value_of(editor.network, EDGE) == 7
    type_into(control(inspector, "Weight"), "7")
    assert "14" in texts(inspector)


def test_the_sample_does_not_tell_the_prediction(window):
    document = fitting.with_data(Document(dense([4, 3])), "iris")
    document = feeding.with_sample(fitting.fit_to_data(document, np.random.default_rng(0)), 0)
    answer = window.training_panel.sample.answer
    window.editor.open(document)
    assert "network says" in answer.toolTip()
    window.editor.open(practice.begin(document, FORWARD))
    assert answer.text() == "setosa"
    assert "network says" not in answer.toolTip()


@pytest.mark.parametrize(
    ("notation", "cells"),
    [
        (Notation.BY_HAND, [[[None, "7"]], [["2"], ["4"]], [["5"]], [["47"]], [[None]]]),
        (Notation.ROW_VECTOR, [[["2", "4"]], [[None], ["7"]], [["5"]], [["47"]], [[None]]]),
    ],
)
def test_the_worksheet_has_a_box_for_each_blank(lesson, notation, cells):
    document = practice.begin(replace(lesson, notation=notation), Kind, [EDGE])
    assert [list(map(list, table.rows)) for table in Tables(document).forward(1)] == cells


def test_export_asks_before_replacing_the_key(window, lesson, tmp_path):
    window.editor.open(practice.begin(lesson, Kind))
    sheet, key = tmp_path / "quiz.pdf", tmp_path / "quiz-answers.pdf"
    key.write_text("mine")
    with answering("Export…", pick_file(sheet), "Cancel"):
        click(window.practice_bar, "Worksheet…")
    assert (sheet.exists(), key.read_text()) == (False, "mine")
    with answering("Export…", pick_file(sheet), "Replace"):
        click(window.practice_bar, "Worksheet…")
    for content in (sheet.read_bytes(), key.read_bytes()):
        assert len(re.findall(rb"/Type /Page\b", content)) == 4
        assert b"/Subtype /Image" not in content


def test_a_network_too_large_for_paper_is_refused(window):
    window.editor.open(practice.begin(Document(dense([13, 2])), FORWARD))
    with answering("OK") as seen:
        click(window.practice_bar, "Worksheet…")
    assert "room for 12 neurons" in seen[0]


def test_beginning_and_new_numbers_leave_stepping_but_answering_does_not(window, lesson):
    editor, stepper = window.editor, window.stepper
    editor.open(lesson)
    stepper.last()
    editor.apply("Practice", lambda old: practice.begin(old, FORWARD))
    assert stepper.step is None
    stepper.last()
    click(window.practice_bar, "Show me")
    assert stepper.step is not None
    click(window.practice_bar, "New numbers")
    assert stepper.step is None


@pytest.mark.parametrize("activation", ["sigmoid", "softmax", "tanh"])
def test_new_numbers_keep_sums_small_before_a_saturating_activation(activation):
    network = set_activation(dense([4, 5, 3]), 2, activation)
    document = practice.begin(Document(network), FORWARD)
    for seed in range(1, 25):
        assert np.abs(practice.variant(document, seed).current_trace.z[2]).max() <= 4


@pytest.mark.parametrize("edit", [weights.set_to, weights.round_to, weights.prune])
def test_bulk_edits_do_not_give_a_hidden_weight_away(window, lesson, edit):
    editor, refusals = window.editor, []
    editor.open(practice.begin(lesson, [Kind.WEIGHT], [EDGE]))
    editor.refused.connect(refusals.append)
    before = editor.document
    edit(editor, 8)
    assert (editor.document is before, len(refusals)) == (True, 1)
    editor.select([Edge(0, 1, 1, 0)])
    edit(editor, 8)
    assert len(refusals) == 1


def test_a_worksheet_has_one_box_for_each_blank():
    document = practice.begin(Document(dense([2, 3, 1])), FORWARD)
    tables = [table for layer in (1, 2) for table in Tables(document).forward(layer)]
    boxes = sum(cell is None for table in tables for row in table.rows for cell in row)
    assert boxes == document.veil.blank_count


def test_enter_goes_on_through_the_dialogs(window, lesson, tmp_path):
    def enter(dialog):
        QTest.keyClick(dialog.focusWidget() or dialog, Qt.Key.Key_Return)

    window.editor.open(lesson)
    with answering(enter):
        window.actions_by_name["practice"].trigger()
    assert window.editor.document.exercise
    with answering(enter, pick_file(tmp_path / "sheet.pdf")):
        window.actions_by_name["export_worksheet"].trigger()
    assert (tmp_path / "sheet.pdf").exists()


def test_an_answer_from_rounded_values_is_told_why_it_changes(window):
    network = Network((Layer(1), Layer(1)), (Connection.of(0, 1, [[0.334]]),))
    window.editor.open(practice.begin(Document(network, case=(3.0,)), FORWARD))
    assert submit(window.editor, Quantity(Kind.SUM, Neuron(1, 0)), 0.99)
    assert window.practice_bar.message.text().startswith("Right, but for rounding: z of a₁ is 1.")


def test_an_unsuitable_loss_pauses_the_backward_blanks_and_says_so(window, lesson):
    editor, bar, neuron = window.editor, window.practice_bar, Neuron(1, 0)
    editor.open(practice.begin(lesson, (Kind.SUM, Kind.DELTA)))
    assert submit(editor, Quantity(Kind.DELTA, neuron), 14)
    editor.apply("Loss", lambda document: jobs.with_settings(document, loss="cross_entropy"))
    assert "paused; answers are kept.\nThe loss does not suit" in bar.message.text()
    assert not submit(editor, Quantity(Kind.SUM, neuron), 42)
    assert "forget the bias" in bar.message.text()
    assert bar.score.text() == "0 of 1 right\nOthers paused"
    assert submit(editor, Quantity(Kind.SUM, neuron), 47)
    assert "paused" in bar.message.text()
    with pytest.raises(StudioError, match="needs the target"):
        backprop.without_target(editor.document)
    with pytest.raises(StudioError, match="backward blanks would be missing"):
        next(practice.printed_variants(editor.document, 1, keeps_numbers=True))
    editor.apply("Loss", lambda document: jobs.with_settings(document, loss=None))
    assert bar.score.text() == "2 of 2 right"
    assert bar.message.text().startswith("All done")


def test_selecting_a_wrong_answer_brings_back_its_hint(window):
    layers = (Layer(1), Layer(1, "relu", np.array([5.0])), Layer(1))
    network = Network(layers, (Connection.of(0, 1, [[7]]), Connection.of(1, 2, [[2]])))
    window.editor.open(practice.begin(Document(network, case=(2.0,)), FORWARD))
    hand, message = Hand(window), window.practice_bar.message
    for layer, value in ((1, 14), (2, 28)):
        for kind in FORWARD:
            submit(window.editor, Quantity(kind, Neuron(layer, 0)), value)
    assert message.text().startswith("Activation of b₁ is not 28. Check layer A first")
    hand.click(Neuron(1, 0))
    assert message.text() == "z of a₁ is not 14. Did you forget the bias?"
    click(window.practice_bar, "Show me")
    assert message.text().startswith("Activation of a₁ is not 14.")


def test_a_delta_to_the_decimals_asked_for_is_plainly_right(window):
    network = Network((Layer(1), Layer(1)), (Connection.of(0, 1, [[0.1795]]),))
    document = Document(network, case=(1.0,), target=(0.0,))
    window.editor.open(practice.begin(document, [Kind.SUM, Kind.DELTA]))
    assert submit(window.editor, Quantity(Kind.DELTA, Neuron(1, 0)), 0.36)
    assert window.practice_bar.message.text().startswith("Right: δ of a₁ is 0.359.")


def test_a_hidden_delta_has_boxes_for_its_factors_unless_they_cancel():
    document = Document(dense([2, 3, 2], output="softmax"), target=(1.0, 0.0))
    tables = Tables(practice.begin(document, [Kind.DELTA]))
    names = [[table.name.text for table in tables.backward(layer)] for layer in (2, 1)]
    assert names == [["y", "δ"], ["∂L/∂a", "∂a/∂z", "δ"]]


def test_a_wide_layers_equation_stays_on_one_line():
    document = practice.begin(Document(dense([3, 10, 3])), [*FORWARD, Kind.WEIGHT])
    *_, section = worksheet._sections(document, 690)
    (line,) = section.lines
    assert section.scale * sum(table.width for table in line) == pytest.approx(690)
