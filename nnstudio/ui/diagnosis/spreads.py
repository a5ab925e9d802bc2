"""The Layers tab: each layer's weights, activations and gradients as small histograms."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from nnstudio.document.learning.checkup import probe_of, usable_data
from nnstudio.network.parts import WholeLayer
from nnstudio.numerals import count_of
from nnstudio.training.diagnosis.probe import Probe
from nnstudio.ui.diagnosis import charts
from nnstudio.ui.editor import Editor
from nnstudio.ui.pacing import Staggered
from nnstudio.ui.text import draw_centred
from nnstudio.ui.theme import SPACE, TEXT_SIZE, theme
from nnstudio.ui.widgets.cached_picture import CachedPicture

_NARROWEST_COLUMN, _WIDEST_COLUMN = 88, 220
_SCROLLER_HEIGHT = 10


class SpreadsPanel(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.probe: Probe | None = None
        self.notice = ""  # why there is no probe
        self._editor = editor
        self._names = editor.document.names
        self._source = ""
        self._probed: tuple[object, ...] = ()
        self._picture = CachedPicture(self)
        self._measuring = Staggered.costly(self._measure, self)
        self.setAccessibleName("Layers")
        self.setMinimumHeight(30 * SPACE)
        self.scroller = QScrollBar(Qt.Orientation.Horizontal, self)
        self.scroller.setAccessibleName("First layer shown")
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scroller.valueChanged.connect(lambda _first: self.update())
        editor.changed.connect(self._notice_change)

    @property
    def shown_layers(self) -> range:
        """Those that have histograms on show. The input layer has no weights, so it never does."""
        first = self.scroller.value()
        return range(first, first + min(self._layer_count, self._room))

    def column_of(self, layer: int) -> QRectF:
        area, shown = self._table, self.shown_layers
        width = min(area.width() / len(shown), _WIDEST_COLUMN)
        return QRectF(area.left() + (layer - shown.start) * width, area.top(), width, area.height())

    @property
    def overview(self) -> QRectF:
        width = min(max(0.27 * self.width(), 170), 400)
        return QRectF(self.width() - width - 3 * SPACE, SPACE, width, self.height() - 2 * SPACE)

    def showEvent(self, event: QShowEvent) -> None:
        self._measuring.request(may_lag=False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroller()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.scroller, event)
        event.accept()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on a column, or on a bar of the overview, selects that layer."""
        if self.probe is None or event.button() != Qt.MouseButton.LeftButton:
            return
        point = event.position()
        layer = next((at for at in self.shown_layers if self.column_of(at).contains(point)), None)
        if self.overview.contains(point):
            layer = charts.layer_at(self.overview, self._layer_count, point.x())
            self.scroller.setValue(layer - len(self.shown_layers) // 2)
        if layer is not None and layer < len(self._editor.network.layers):
            self._editor.select([WholeLayer(layer)])

    def paintEvent(self, event: QPaintEvent) -> None:
        picture = self._picture.of((self.probe, self.notice, self.shown_layers), self._draw)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, picture)

    @property
    def _layer_count(self) -> int:
        return len(self.probe.network.layers) - 1 if self.probe else 0

    @property
    def _table(self) -> QRectF:
        left, right = charts.HEADINGS_WIDTH, self.overview.left() - 3 * SPACE
        return QRectF(left, SPACE, right - left, self.height() - SPACE - _SCROLLER_HEIGHT)

    @property
    def _room(self) -> int:
        return max(1, int(self._table.width() // _NARROWEST_COLUMN))

    def _notice_change(self) -> None:
        if not self.isVisible():
            return
        if self._editor.document.veil.hides_any():
            self._measure()  # the answers must go at once
        else:
            self._measuring.request()

    def _measure(self) -> None:
        now = self._editor.document
        has_rows = usable_data(now) is not None
        source = now.data if has_rows else (now.case, now.target)
        is_veiled = now.veil.hides_any()
        subject = now.network, source, now.encoding, now.training.loss, now.notation, is_veiled
        if subject == self._probed or not self.isVisible():
            return
        self._probed, self._names = subject, now.names
        self.notice = now.names.what_is_missing() or ""
        if is_veiled:
            self.notice = "These numbers are hidden during the exercise."
        self.probe = None if self.notice else probe_of(now)
        if self.probe:
            rows = count_of(len(self.probe.descent.targets), "row")
            self._source = rows if has_rows else "This input"
        self._fit_scroller()
        self.update()

    def _fit_scroller(self) -> None:
        table, hidden = self._table.toRect(), max(0, self._layer_count - self._room)
        self.scroller.setGeometry(table.left(), table.bottom(), table.width(), _SCROLLER_HEIGHT)
        self.scroller.setRange(1, 1 + hidden)
        self.scroller.setPageStep(self._room)
        self.scroller.setVisible(hidden > 0)

    def _draw(self, painter: QPainter) -> None:
        if self.probe is None:
            centre = QRectF(self.rect()).center()
            draw_centred(painter, centre, self.notice, TEXT_SIZE, theme.colours.muted)
            return
        charts.draw_headings(painter, self._table, self._source)
        for at in self.shown_layers:
            charts.draw_layer(painter, self.column_of(at), self.probe, at, self._names)
        charts.draw_overview(painter, self.overview, self.probe, self.shown_layers, self._names)
