"""Faults that long runs of the monkey found, each by its shortest way."""

import gc
from dataclasses import replace

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from nnstudio.data.encoding import GAP
from nnstudio.document.examples import load_example
from nnstudio.ui.data.picker import DataPicker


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
