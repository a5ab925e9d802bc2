import numpy as np
from PySide6.QtCore import QSize

from nnstudio.data.reading import read_text
from nnstudio.data.source import DataSource
from nnstudio.data.table import Table
from nnstudio.ui.data.options import DataOptions
from nnstudio.ui.data.thumbnails import thumbnail
from tests.support.gui import control


def shown_options(qtbot, data):
    qtbot.addWidget(options := DataOptions())
    options.show_data(data)
    with qtbot.waitActive(options):
        options.show()
        options.activateWindow()
    return options


def test_the_test_share_is_edited_as_it_was_typed(qtbot):
    options = shown_options(qtbot, DataSource("iris").changed(test_fraction=0.07))
    (field := control(options, "Test share, %")).setFocus()
    assert field.text() == "7"


def test_an_ampersand_in_a_columns_name_is_no_shortcut(qtbot):
    sheet = read_text("R&D,ads,sales\n1.5,2.5,3.5\n2.5,1.5,4.5\n0.5,3.5,5.5\n")
    box = shown_options(qtbot, DataSource.of_sheet(sheet, title="Firms")).features["x^2"]
    assert box.isVisible()
    assert box.shortcut().isEmpty()
    assert box.text() == "R&&D²"


def test_a_thumbnail_of_huge_numbers_is_that_of_small_ones(qapp):
    def picture(size):
        values = np.array([-1.0, 0.0, 1.0]) * size
        return thumbnail(Table({"x": values, "y": values}, ("y",)), QSize(96, 64), 1).toImage()

    assert picture(1.5e308) == picture(1)
