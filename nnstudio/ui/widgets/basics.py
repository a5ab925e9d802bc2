"""Labels, buttons and boxes in the house style. Their text is never read as HTML."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QLayout, QPushButton, QWidget

from nnstudio.ui.text import cut_to
from nnstudio.ui.theme import SPACE, TEXT_SIZE, icon, theme

SIDE_WIDTH = 56 * SPACE  # of the controls beside a table


def tooltip(text: str) -> str:
    """Plain text made safe for a tooltip, which would otherwise guess at HTML."""
    wrapping = "pre-wrap" if len(text) > 70 else "pre"
    return f"<p style='white-space:{wrapping}'>{html.escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """A user's text for a menu or button, where & would mark a mnemonic and a tab a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet selects on."""
    if (widget.property(name) or None) != (value or None):
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def magnify_text(widget: QWidget, factor: float) -> None:
    """Enlarge the type of a widget and all within it. A factor of 1 puts it back."""
    widget.setStyleSheet("" if factor == 1 else f"* {{ font-size: {round(TEXT_SIZE * factor)}px }}")


class Label(QLabel):
    """`role` is `muted`, `heading`, `strong` or `error`."""

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setProperty("role", role)


class ElidedLabel(Label):
    """One line that is cut with … where it does not fit, and never widens its panel."""

    keeps_end = False  # for names, which often differ only there

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = cut_to(area.width(), self.text(), self.fontMetrics(), keeps_end=self.keeps_end)
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


class Button(QPushButton):
    """`role` is `primary`, `quiet` or `menu`. A button with no text is named by its `tip`."""

    def __init__(
        self,
        text: str = "",
        on_click: Callable[[], object] | None = None,
        *,
        icon_name: str = "",
        tip: str = "",
        role: str = "",
    ) -> None:
        super().__init__(text)
        self.setProperty("role", role)
        self.setAccessibleName(text or tip)
        self.setToolTip(tooltip(tip))
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._icon_name = icon_name
        self._paint_icon()
        theme.changed.connect(self._paint_icon)
        if icon_name and not text:
            self.setFixedWidth(8 * SPACE)
        if on_click:
            self.clicked.connect(lambda _checked: on_click())

    def show_icon(self, name: str) -> None:
        if name != self._icon_name:
            self._icon_name = name
            self._paint_icon()

    def _paint_icon(self) -> None:
        if self._icon_name:
            is_primary = self.property("role") == "primary"
            self.setIcon(icon(self._icon_name, theme.colours.on_accent if is_primary else None))


def rule() -> QFrame:
    line = QFrame()
    line.setProperty("role", "rule")
    return line


Item = QWidget | QLayout | None  # None is stretchable space


def row(*items: Item, gap: int = 2, margin: int = 0) -> QBoxLayout:
    """Items side by side. `gap` and `margin` count steps of the spacing scale."""
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, margin)


def column(*items: Item, gap: int = 2, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, margin)


def _box(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], gap: int, margin: int
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(gap * SPACE)
    layout.setContentsMargins(*[margin * SPACE] * 4)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout
