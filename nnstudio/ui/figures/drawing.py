"""Something that can be painted into any format."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QPainter


@dataclass(frozen=True)
class Drawing:
    """`draw` fills the rectangle from the origin to `size`, and paints no background."""

    size: QSizeF
    draw: Callable[[QPainter], None]
    clips: bool = True  # False leaves clipping out of SVG and TikZ
    is_slow: bool = False  # too slow for the window's thread, and safe to draw on another
