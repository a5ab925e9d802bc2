from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import load
from nnstudio.document.learning import fitting, jobs
from nnstudio.document.lessons import backprop, practice
from nnstudio.errors import StudioError
from nnstudio.explain.quantities import Kind
from nnstudio.explain.timeline import Phase
from nnstudio.locations import resource
from nnstudio.network.building import dense
from tests.support.gui import click, control, press, texts, type_into
from tests.support.worked import ANSWERS, TOLERANCE


def weights(window):
    return [each.weights.tolist() for each in window.editor.network.connections]


def start(window, document):
    window.editor.open(document)
    assert not window.backward_bar.isVisible()
    click(window.transport, "Backward…")
    assert window.backward_bar.isVisible()
    return window.backward_bar


def test_the_published_step_is_one_click_and_one_undo(window):
    (case,) = ANSWERS["backprop"]
    bar = start(window, replace(load(resource("examples", "backprop.json")), target=()))
    for at, value in enumerate(case["target"]):
        type_into(control(bar, f"Target {at + 1}"), str(value))
    type_into(control(bar, "Learning rate"), "1/2")
    old = weights(window)
    assert bar.status.text() == "L ≈ 0.2984"
    click(window.transport, "Last step (End)")
    assert (window.stepper.step.phase, weights(window)) == (Phase.OUTCOME, old)
    loss = window.editor.document.current_descent.loss_before
    assert loss == pytest.approx(case["loss"], abs=TOLERANCE)
    click(bar, "Apply")
    np.testing.assert_allclose(weights(window), case["new_weights"], atol=TOLERANCE, rtol=0)
    assert bar.status.text() == "L: 0.2984 → 0.291"
    assert window.stepper.step is None
    press(window, "Ctrl+Z")
    assert (weights(window), bar.status.text()) == (old, "L ≈ 0.2984")


def test_setting_and_clearing_the_target_keep_the_position(window):
    stepper = window.stepper
    window.editor.open(Document(dense([2, 2, 1])))
    stepper.seek(3)
    click(window.transport, "Backward…")
    assert (stepper.position, window.transport.scrubber.turn) == (3, 7)
    click(window.transport, "Backward…")
    assert (stepper.step.phase, stepper.known_deltas(2)) == (Phase.LOSS, 0)
    stepper.seek(8)
    assert (stepper.known_deltas(2), stepper.known_deltas(1)) == (1, 0)
    click(window.backward_bar, "Clear")
    assert (stepper.position, stepper.count, window.backward_bar.isVisible()) == (6, 6, False)


def test_a_classifiers_target_is_its_rows_class_and_follows_the_row(window):
    bar = start(window, fitting.network_for("iris"))
    classes, category = window.editor.document.encoding.classes, control(bar, "Target class")
    assert category.currentText() == classes[0]
    QTest.keyClick(category, Qt.Key.Key_Down)
    assert window.editor.document.target == (0, 1, 0)
    type_into(control(window, "Sample"), "150")
    assert category.currentText() == classes[2]


def test_thousands_of_outputs_share_one_field(window):
    bar = start(window, Document(dense([2, 4096])))
    QTest.keyClick(control(bar, "Output"), Qt.Key.Key_Down)
    type_into(control(bar, "Target 1"), "7")
    assert window.editor.document.target == (0, 7) + (0,) * 4094
    assert bar.minimumSizeHint().width() <= 760
    assert bar.height() <= window.transport.height()


def test_a_loss_that_does_not_suit_says_why(window):
    document = Document(dense([2, 1], output="linear"))
    bar = start(window, jobs.with_settings(document, loss="cross_entropy"))
    assert "needs probabilities" in bar.status.text()
    assert (bar.apply.isEnabled(), window.stepper.timeline.turn) == (False, None)
    QTest.keyClick(control(bar, "Loss"), Qt.Key.Key_Up)
    assert (bar.apply.isEnabled(), window.stepper.timeline.turn) == (True, 3)


@pytest.mark.parametrize("outputs", [1, 2, 3])
@pytest.mark.parametrize(("width", "factor"), [(1000, 1), (1280, 1), (1920, 1), (1920, 1.5)])
def test_no_button_appears_where_backward_was_pressed(window, outputs, width, factor):
    window.editor.open(Document(dense([2, outputs])))
    window.resize(width, 720)
    for bar in (window.transport, window.backward_bar):
        bar.magnify(factor)
    QApplication.processEvents()
    button = window.transport.backward
    pressed = button.rect().translated(button.mapTo(window, QPoint()))
    before = weights(window)
    QTest.mouseDClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=pressed.center())
    QApplication.processEvents()
    assert window.backward_bar.isVisible()
    assert weights(window) == before
    for each in (window.backward_bar.apply, window.backward_bar.clear):
        assert each.mapTo(window, each.rect().topRight()).x() < pressed.left()


def test_each_target_field_follows_its_outputs_name(window):
    bar = start(window, Document(dense([2, 2, 2])))
    assert texts(bar.target) == ["b₁", "b₂"]
    (first, second), (one, two) = bar.target.names, bar.target.values
    assert first.x() < one.x() < second.x() < two.x()
    assert first.width() >= first.sizeHint().width()


def test_the_target_stays_while_an_exercise_needs_it(window):
    editor, command = window.editor, window.actions_by_name["set_target"].command
    bar = start(window, Document(dense([2, 2, 1])))
    editor.apply("Practice", lambda old: practice.begin(old, [Kind.SUM, Kind.DELTA]))
    click(bar, "Clear")
    assert (bar.clear.isEnabled(), editor.document.veil.blank_count) == (False, 6)
    assert "needs the target" in bar.clear.toolTip()
    assert "needs the target" in command.why_not()
    with pytest.raises(StudioError, match="needs the target"):
        backprop.without_target(editor.document)
    editor.apply("Practice", lambda old: practice.begin(old, [Kind.SUM]))
    click(bar, "Clear")
    assert editor.document.target == ()


def test_a_softmax_without_data_takes_a_class_or_a_soft_target(window):
    bar = start(window, Document(dense([2, 3], output="softmax")))
    editor, outputs, field = window.editor, control(bar, "Output"), control(bar, "Target 1")
    QTest.keyClick(outputs, Qt.Key.Key_Down)
    assert (editor.document.target, field.text()) == ((0, 1, 0), "1")
    type_into(field, "0.7")
    assert bar.advice.text() == "Targets total 0.7"
    QTest.keyClick(outputs, Qt.Key.Key_Down)
    type_into(field, "0.3")
    assert (editor.document.target, bar.advice.isVisible()) == ((0, 0.7, 0.3), False)
    type_into(field, "1")
    assert editor.document.target == (0, 0, 1)
    for _ in range(4):
        editor.undo()
    assert (editor.document.target, outputs.currentIndex()) == ((1, 0, 0), 0)


def test_a_step_that_raises_the_loss_says_what_to_try(window):
    bar = start(window, Document(dense([2, 1], output="linear"), case=(2.0, 3.0)))
    type_into(control(bar, "Target 1"), "50")
    height = bar.height()
    for rate, advice in (("0.0001", ""), ("1", "Overshot: lower η")):
        type_into(bar.rate, rate)
        click(bar, "Apply")
        QApplication.processEvents()
        assert (bar.advice.text(), bar.height()) == (advice, height)
