from itertools import pairwise

import pytest
from PySide6.QtCore import QRectF

from nnstudio.ui.results.axes import SMALL_TEXT, Axes, ticks
from nnstudio.ui.text import text_width


@pytest.mark.parametrize(
    ("span", "labels"),
    [
        ((-1, 810_000), ["0", "200k", "400k", "600k", "800k"]),
        ((-1.1e6, 1.1e6), ["−1M", "−0.5M", "0", "0.5M", "1M"]),
        ((1985, 2025), ["1990", "2000", "2010", "2020"]),
        ((20_000_000, 20_000_002), ["20000000.0", "20000000.5", "20000001.0"]),
    ],
)
def test_large_ticks_are_short_and_distinct(span, labels):
    assert [text for _, text in ticks(span, 220)][: len(labels)] == labels


@pytest.mark.parametrize("span", [(0, 8e5), (1e9, 1e9 + 9), (-3e-7, 4e-7), (0, 1), (0, 1e30)])
def test_labels_never_touch(qapp, span):
    for width in range(60, 700, 13):
        labels = Axes(QRectF(0, 0, width, 100), span, span).x_labels()
        assert labels
        for (left, one), (right, other) in pairwise(labels):
            half_widths = (text_width(one, SMALL_TEXT) + text_width(other, SMALL_TEXT)) / 2
            assert right - left > half_widths + 4
