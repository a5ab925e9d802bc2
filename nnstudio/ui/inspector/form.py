"""Rows of labelled fields that read their values from the model."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLayout, QSizePolicy, QWidget

from nnstudio.data.sheet import ColumnKind
from nnstudio.data.values import Cell
from nnstudio.network.parts import Bias, Edge, value_of
from nnstudio.numerals import format_number, is_shown_exactly
from nnstudio.ui.editor import Editor
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Button, ElidedLabel, Label, column, row, tooltip
from nnstudio.ui.widgets.cell_field import CellField
from nnstudio.ui.widgets.fields import Choice, NumberField, TextField, drop_typing

PAGE_SIZE = 16
HIDDEN = "?"  # in place of a number that an exercise asks for
_FIELD_WIDTH = 33 * SPACE
_LEAST_DECIMALS = 4  # fields have room for more than the canvas does

Text = str | Callable[[], str]
Write = Callable[[Any], object]


class Form(QWidget):
    """Built once for a selection. After that, `refresh` only changes what the rows show."""

    page_turned = Signal(int)

    def __init__(self, editor: Editor, page: int) -> None:
        super().__init__()
        self.editor = editor
        self._page = page
        self._updates: list[Callable[[], object]] = []
        self._parts: dict[QObject, Edge | Bias] = {}
        self._labels: dict[QWidget, QWidget] = {}
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(2 * SPACE)
        self._grid.setVerticalSpacing(SPACE)
        self._grid.setColumnStretch(0, 1)
        layout = column(self._grid, None, gap=0)
        layout.setContentsMargins(3 * SPACE, 3 * SPACE, 3 * SPACE, 2 * SPACE)
        self.setLayout(layout)

    def refresh(self) -> None:
        for update in self._updates:
            update()

    def on_refresh(self, update: Callable[[], object]) -> None:
        """Run `update` before the rows that are added after it."""
        self._updates.append(update)

    def retire(self) -> None:
        """Go without committing."""
        drop_typing(self)
        if self.editor.hover in self._parts.values():
            self.editor.point_at(None)
        self._parts.clear()
        self.hide()
        self.deleteLater()

    def heading(self, text: Text) -> None:
        label = self._label(ElidedLabel(role="heading"), text)
        if self._grid.count():
            label.setContentsMargins(0, SPACE, 0, 0)
        self._add_wide(row(label))

    def note(self, text: Text) -> None:
        label = self._label(Label(role="muted", wrap=True), text)
        label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._add_wide(row(label))

    def fact(self, name: str, text: Text) -> None:
        label = self._label(ElidedLabel(), text)
        label.setContentsMargins(2 * SPACE, SPACE // 2, 0, SPACE // 2)
        self._add(name, label)

    def result(self, name: str, read: Callable[[], float | None]) -> None:
        """A number that is computed, and so cannot be typed. `read` gives None if it is hidden."""

        def text() -> str:
            if (value := read()) is None:
                return HIDDEN
            sign = "" if is_shown_exactly(value, self._decimals) else "≈ "
            return sign + format_number(value, self._decimals)

        self.fact(name, text)

    def text(self, name: str, read: Callable[[], str], write: Write, default: Text = "") -> None:
        field = TextField(name)
        field.committed.connect(write)
        self._follow(default, field.setPlaceholderText)
        self._updates.append(lambda: field.show_text(read()))
        self._add(name, field)

    def number(
        self,
        name: Text,
        read: Callable[[], float | None],
        write: Write,
        *,
        part: Edge | Bias | None = None,
        absent: Text = "",
        whole: bool = False,
    ) -> NumberField:
        """`part` lights up in the other views while the pointer is on the field."""
        field = NumberField("", whole=whole)
        self._follow(absent, field.setPlaceholderText)
        field.committed.connect(write)
        self._updates.append(lambda: field.show_value(read(), self._decimals))
        if part:
            self._parts[field] = part
            field.installEventFilter(self)
        self._add(name, field)
        return field

    def cell(self, name: Text, kind: ColumnKind, read: Callable[[], Cell], write: Write) -> None:
        """A number or a date in the data's own units. An empty field is a gap."""
        field = CellField("", kind)
        field.committed.connect(write)
        self._updates.append(lambda: field.show_cell(read(), self._decimals))
        self._add(name, field)

    def choice(
        self,
        name: Text,
        options: Iterable[tuple[object, str]],
        read: Callable[[], object],
        write: Write,
        absent: str = "",
    ) -> None:
        field = Choice("", options)
        field.setPlaceholderText(absent)
        field.committed.connect(write)
        field.committed.connect(self.refresh)  # a refused choice springs back
        self._updates.append(lambda: field.show_value(read()))
        self._add(name, field)

    def check(self, name: str, read: Callable[[], bool | None], write: Write) -> None:
        """`read` gives None where only part of the selection is so."""
        box, states = QCheckBox(), Qt.CheckState
        shown = {True: states.Checked, False: states.Unchecked, None: states.PartiallyChecked}
        box.clicked.connect(lambda _checked: write(not read()))
        box.clicked.connect(self.refresh)
        self._updates.append(lambda: box.setCheckState(shown[read()]))
        self._add(name, box)

    def buttons(self, *buttons: Button) -> None:
        layout = row(*buttons, None)
        layout.setContentsMargins(0, SPACE, 0, 0)
        self._add_wide(layout)

    def show_only_when(self, field: QWidget, applies: Callable[[], bool]) -> None:
        self._updates.append(lambda: field.setVisible(applies()))
        self._updates.append(lambda: self._labels[field].setVisible(applies()))

    def page_of(self, count: int) -> range:
        """Which of `count` rows to add. A long list gets buttons that turn its pages."""
        pages = -(-count // PAGE_SIZE)
        page = self._page % max(pages, 1)
        shown = range(page * PAGE_SIZE, min((page + 1) * PAGE_SIZE, count))
        if pages > 1:
            first = NumberField("First row shown", whole=True)
            first.setFixedWidth(13 * SPACE)
            first.show_value(shown.start + 1)
            first.committed.connect(
                lambda number: self.page_turned.emit((min(max(number, 1), count) - 1) // PAGE_SIZE)
            )
            self._add_wide(
                row(
                    first,
                    Label(f"to {shown.stop:,} of {count:,}", "muted"),
                    None,
                    self._turner("chevron-left", "Previous page", page - 1),
                    self._turner("chevron-right", "Next page", page + 1),
                    gap=1,
                )
            )
        return shown

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave) and watched in self._parts:
            part = self._parts[watched]
            exists = value_of(self.editor.network, part) is not None
            self.editor.point_at(part if exists and event.type() == QEvent.Type.Enter else None)
        return False

    @property
    def _decimals(self) -> int:
        return max(self.editor.document.decimals, _LEAST_DECIMALS)

    def _turner(self, icon_name: str, tip: str, page: int) -> Button:
        return Button("", lambda: self.page_turned.emit(page), icon_name=icon_name, tip=tip)

    def _follow(self, text: Text, show: Callable[[str], object]) -> None:
        if isinstance(text, str):
            show(text)
        else:
            self._updates.append(lambda: show(text()))

    def _label(self, label: Label, text: Text) -> Label:
        self._follow(text, label.setText)
        return label

    def _add(self, name: Text, field: QWidget) -> None:
        label = ElidedLabel(role="muted")
        label.keeps_end = True

        def show_name(text: str) -> None:
            if text != label.text():
                label.setText(text)
                label.setToolTip(tooltip(text))
                field.setAccessibleName(text)

        self._follow(name, show_name)
        self._labels[field] = label
        field.setFixedWidth(_FIELD_WIDTH)
        at = self._grid.rowCount()
        self._grid.addWidget(label, at, 0)
        self._grid.addWidget(field, at, 1, Qt.AlignmentFlag.AlignRight)

    def _add_wide(self, layout: QLayout) -> None:
        self._grid.addLayout(layout, self._grid.rowCount(), 0, 1, 2)
