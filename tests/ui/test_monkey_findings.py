"""Faults that long runs of the monkey found, each by its shortest way."""

import gc
from dataclasses import replace
from types import SimpleNamespace

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from nnstudio.data.values import GAP
from nnstudio.document.examples import load_example
from nnstudio.document.learning import fitting
from nnstudio.explain.exercise import Exercise, Verdict
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network.parts import Neuron, WholeLayer
from nnstudio.ui.data.picker import DataPicker
from tests.support.hand import Hand


def test_the_map_is_drawn_without_a_mark_for_an_input_with_a_gap(window):
    window.editor.open(load_example("spiral"))
    plot = window.results.plot
    marked = plot.grab().toImage()
    window.editor.apply("Clear", lambda old: replace(old, case=(GAP, 0.5)))
    assert not len(plot.view.current_point)
    assert plot.grab().toImage() != marked


def test_wider_row_titles_do_not_cover_the_first_column(window):
    window.editor.open(load_example("weather"))
    window.tabs.setCurrentWidget(window.weights_panel)
    table, widths = window.weights_panel.table, set()
    for notation in type(window.editor.document.notation):
        window.editor.apply("Notation", lambda old, new=notation: replace(old, notation=new))
        widths.add(table.verticalHeader().width())
        assert table.verticalHeader().geometry().right() < table.viewport().x()
    assert len(widths) > 1


def test_a_data_picker_that_is_closed_at_once_is_freed(window):
    DataPicker(window, load_example("iris")).deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert not sum(type(each) is DataPicker for each in gc.get_objects())


def test_a_gap_among_numbers_can_be_typed_over_on_the_canvas(window):
    window.editor.open(replace(load_example("spiral"), case=(GAP, 0.5)))
    hand = Hand(window)
    hand.click(Neuron(0, 0))
    hand.press("Return")
    hand.type("0.25")
    assert window.editor.document.case == (0.25, 0.5)


def test_the_pointer_forgets_a_layer_that_an_earlier_epoch_lacks(window):
    window.editor.open(load_example("vanishing"))
    Hand(window).hover(WholeLayer(len(window.editor.network.layers) - 1))
    assert window.canvas.pointer.spot
    past = load_example("xor")
    window.editor.take_detour(SimpleNamespace(shown=lambda _recorded: past))
    assert window.canvas.pointer.spot is None


def test_an_answer_goes_with_its_neuron_when_the_layers_are_fitted_to_data(window):
    asked = Quantity(Kind.ACTIVATION, Neuron(2, 2))
    exercise = Exercise(hide=(Kind.ACTIVATION,)).answered(asked, 7, Verdict.WRONG)
    document = fitting.with_data(replace(load_example("iris"), exercise=exercise), "circle")
    window.editor.open(fitting.fit_to_data(document))
    assert window.editor.network.sizes[-1] == 1
    assert window.editor.document.exercise.answers == ()
    assert window.editor.document.veil.hides_any()
