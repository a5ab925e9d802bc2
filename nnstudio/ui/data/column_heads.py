"""Over each column of the preview: its name, role, kind, histogram and gaps."""

from heapq import nlargest

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView

from nnstudio.data.roles import Role
from nnstudio.data.sheet import ColumnKind
from nnstudio.document.tables.table_view import ROLE_NAMES
from nnstudio.ui.data.draft import Draft
from nnstudio.ui.data.profile import Profile
from nnstudio.ui.text import elided_name, name_lines
from nnstudio.ui.theme import SPACE, TEXT_SIZE, font, icon, theme

KIND_NAMES = {kind: kind.value.title() for kind in ColumnKind}
COLUMN_WIDTH = 132

_ABOVE_NAME, _NAME_LINE, _MOST_NAME_LINES = 6, 16, 3
# Each line's top and height, below the name.
_ROLE, _KIND = (4, 22), (29, 22)
_BARS, _EXTENT, _MISSING = (56, 26), (83, 15), (98, 15)
_REASON = (54, 44)
_BELOW_NAME = 118
_MEASURED = 20  # of the longest names, to find how many lines they need
_CENTRED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class ColumnHeads(QHeaderView):
    """Painted, and profiled only when in view, so that a thousand columns cost no more than ten.

    The signals carry a column and the place for its menu.
    """

    role_pressed = Signal(int, QPoint)
    kind_pressed = Signal(int, QPoint)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setSectionsClickable(True)
        self.setDefaultSectionSize(COLUMN_WIDTH)
        self.setMinimumSectionSize(COLUMN_WIDTH * 3 // 4)
        self._draft: Draft | None = None
        self._profiles: dict[int, Profile] = {}
        self._name_lines = 1

    def show_draft(self, draft: Draft) -> None:
        if self._draft is None or draft.sheet is not self._draft.sheet:
            self._profiles.clear()
            longest = nlargest(_MEASURED, (each.name for each in draft.sheet.columns), key=len)
            wrapped = (_wrapped(name, COLUMN_WIDTH, _MOST_NAME_LINES) for name in longest)
            self._name_lines = max(map(len, wrapped), default=1)
            self.geometriesChanged.emit()
        self._draft = draft
        self.viewport().update()

    def name_shown(self, at: int) -> list[str]:
        name = self._draft.sheet.columns[at].name if self._draft else ""
        return _wrapped(name, self.sectionSize(at), self._name_lines)

    def role_box(self, at: int) -> QRect:
        return _line(self._below_name(at), _ROLE)

    def kind_box(self, at: int) -> QRect:
        return _line(self._below_name(at), _KIND)

    def sizeHint(self) -> QSize:
        return QSize(COLUMN_WIDTH, self._names_end + _BELOW_NAME)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        at = self.logicalIndexAt(point)
        boxes = (self.role_box(at), self.role_pressed), (self.kind_box(at), self.kind_pressed)
        for box, signal in boxes:
            if at >= 0 and box.contains(point):
                signal.emit(at, self.viewport().mapToGlobal(box.bottomLeft()))
                return
        super().mousePressEvent(event)

    def paintSection(self, painter: QPainter, rect: QRect, at: int) -> None:
        if self._draft is None:
            return
        colours, column = theme.colours, self._draft.sheet.columns[at]
        role = self._draft.roles[column.name]
        if at not in self._profiles:
            self._profiles[at] = Profile.of(column)
        profile = self._profiles[at]
        painter.fillRect(rect, colours.canvas)
        painter.setPen(colours.border)
        painter.drawLine(rect.topRight(), rect.bottomRight())
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

        painter.setFont(font(bold=True))
        name_ink = colours.muted if role is Role.LEFT_OUT else colours.text
        for down, text in enumerate(self.name_shown(at)):
            line = _ABOVE_NAME + down * _NAME_LINE, _NAME_LINE
            _write(painter, _line(rect, line), text, name_ink)
        rect = self._below_name(at)
        painter.setFont(font())
        fill, ink = {
            Role.INPUT: (colours.accent_soft, colours.text),
            Role.TARGET: (colours.accent, colours.on_accent),
            Role.LEFT_OUT: (colours.surface, colours.muted),
        }[role]
        _drop_down(painter, _line(rect, _ROLE), ROLE_NAMES[role], fill, ink)
        _drop_down(painter, _line(rect, _KIND), KIND_NAMES[column.kind], colours.surface, name_ink)

        painter.setFont(font(TEXT_SIZE - 2))
        if reason := self._draft.reason_for(column.name):
            painter.setPen(colours.text)
            painter.drawText(_line(rect, _REASON), _CENTRED | Qt.TextFlag.TextWordWrap, reason)
        else:
            bar_ink = colours.faint if role is Role.LEFT_OUT else colours.accent
            _bars(painter, _line(rect, _BARS), profile, bar_ink)
            _write(painter, _line(rect, _EXTENT), profile.extent, colours.muted)
        gaps = f"{profile.missing:,} missing" if profile.missing else "none missing"
        gaps_ink = colours.negative if profile.missing else colours.muted
        _write(painter, _line(rect, _MISSING), gaps, gaps_ink)

    @property
    def _names_end(self) -> int:
        return _ABOVE_NAME + self._name_lines * _NAME_LINE

    def _below_name(self, at: int) -> QRect:
        left = self.sectionViewportPosition(at)
        return QRect(left, self._names_end, self.sectionSize(at), _BELOW_NAME)


def _wrapped(name: str, column_width: int, most: int) -> list[str]:
    return name_lines(name, TEXT_SIZE, column_width - 4 * SPACE, most, bold=True)


def _line(section: QRect, line: tuple[int, int]) -> QRect:
    top, height = line
    inner = section.adjusted(2 * SPACE, top, -2 * SPACE, 0)
    return QRect(inner.left(), inner.top(), inner.width(), height)


def _write(painter: QPainter, box: QRect, text: str, ink: QColor) -> None:
    painter.setPen(ink)
    shown = elided_name(text, painter.font().pixelSize(), box.width(), painter.font().bold())
    painter.drawText(box, _CENTRED | Qt.TextFlag.TextSingleLine, shown)


def _drop_down(painter: QPainter, box: QRect, text: str, fill: QColor, ink: QColor) -> None:
    painter.setPen(theme.colours.border)
    painter.setBrush(fill)
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
    _write(painter, box.adjusted(2 * SPACE, 0, -4 * SPACE, 0), text, ink)
    arrow = QRect(box.right() - 5 * SPACE, box.top(), 4 * SPACE, box.height())
    icon("chevron-down", ink).paint(painter, arrow)


def _bars(painter: QPainter, box: QRect, profile: Profile, ink: QColor) -> None:
    width = box.width() / max(len(profile.bars), 4)
    for at, share in enumerate(profile.bars.tolist()):
        height = max(share * box.height(), 1) if share else 0
        bar = QRectF(box.left() + at * width, box.bottom() + 1 - height, width - 1, height)
        painter.fillRect(bar, ink)
