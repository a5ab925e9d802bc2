"""Over each column of the preview: its name, role, kind, histogram and gaps."""

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView

from nnstudio.data.roles import Role
from nnstudio.data.sheet import ColumnKind
from nnstudio.document.tables.table_view import ROLE_NAMES
from nnstudio.ui.data.draft import Draft
from nnstudio.ui.data.profile import Profile
from nnstudio.ui.theme import SPACE, TEXT_SIZE, icon, theme

KIND_NAMES = {kind: kind.value.title() for kind in ColumnKind}
COLUMN_WIDTH = 132

# Each line's top and height.
_NAME, _ROLE, _KIND = (4, 20), (26, 22), (51, 22)
_BARS, _EXTENT, _MISSING = (78, 26), (105, 15), (120, 15)
_REASON = (76, 44)
_HEIGHT = 140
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

    def show_draft(self, draft: Draft) -> None:
        if self._draft is None or draft.sheet is not self._draft.sheet:
            self._profiles.clear()
        self._draft = draft
        self.viewport().update()

    def role_box(self, at: int) -> QRect:
        return _line(self._section(at), _ROLE)

    def kind_box(self, at: int) -> QRect:
        return _line(self._section(at), _KIND)

    def sizeHint(self) -> QSize:
        return QSize(COLUMN_WIDTH, _HEIGHT)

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

        font = self.font()
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        name_ink = colours.muted if role is Role.LEFT_OUT else colours.text
        _write(painter, _line(rect, _NAME), column.name, name_ink)
        painter.setFont(self.font())
        fill, ink = {
            Role.INPUT: (colours.accent_soft, colours.text),
            Role.TARGET: (colours.accent, colours.on_accent),
            Role.LEFT_OUT: (colours.surface, colours.muted),
        }[role]
        _drop_down(painter, _line(rect, _ROLE), ROLE_NAMES[role], fill, ink)
        _drop_down(painter, _line(rect, _KIND), KIND_NAMES[column.kind], colours.surface, name_ink)

        font = self.font()
        font.setPixelSize(TEXT_SIZE - 2)
        painter.setFont(font)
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

    def _section(self, at: int) -> QRect:
        return QRect(self.sectionViewportPosition(at), 0, self.sectionSize(at), _HEIGHT)


def _line(section: QRect, line: tuple[int, int]) -> QRect:
    top, height = line
    return QRect(section.left() + 2 * SPACE, top, section.width() - 4 * SPACE, height)


def _write(painter: QPainter, box: QRect, text: str, ink: QColor) -> None:
    painter.setPen(ink)
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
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
