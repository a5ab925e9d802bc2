"""The camera, and the scene that it sees of the editor's document."""

from collections.abc import Callable

from PySide6.QtCore import QEasingCurve, QObject, QPointF, QRectF, QVariantAnimation, Signal

from nnstudio.ui.canvas.boxes import FRAME_WIDTH, is_slender
from nnstudio.ui.canvas.camera import USUAL_LARGEST_FIT, Camera
from nnstudio.ui.canvas.emphasis import Emphasis
from nnstudio.ui.canvas.geometry import NAMES_FROM, Diagram
from nnstudio.ui.canvas.insets import layers_with_insets
from nnstudio.ui.canvas.scene import Scene
from nnstudio.ui.editor import Editor
from nnstudio.ui.stepper import Stepper

_MARGINS = (16, 8, -16, -24)  # the legend sits in the bottom one
_GLIDE_MS = 200


class Stage(QObject):
    """Keeps the network fitted to the view until the user steers the camera."""

    moved = Signal()

    def __init__(self, editor: Editor, stepper: Stepper, parent: QObject) -> None:
        super().__init__(parent)
        self.editor, self.stepper = editor, stepper
        self.camera = Camera()
        self.largest_fit = USUAL_LARGEST_FIT
        self._area = QRectF(0, 0, 640, 400)
        self._scene = Scene(editor.document, Diagram(editor.document), self.camera, self._area)
        self._emphasis = Emphasis(self._scene)
        self._fitted_shape: object = None  # None once the user has steered
        self._after_resize: Callable[[], None] | None = None  # likewise
        self.is_held = False  # while the pointer rests on a control that must not slide away
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._glide_to)
        self._glide_ends = (self.camera, self.camera)
        editor.replaced.connect(self.frame)
        editor.changed.connect(self.keep_fitted)
        stepper.changed.connect(self._follow_step)
        self.frame()

    @property
    def scene(self) -> Scene:
        old, document = self._scene, self.editor.document
        view = self.camera, self._area, self._has_reached_outputs()
        if old.document is not document or (old.camera, old.area, old.answered) != view:
            diagram = old.diagram if old.document is document else old.diagram.updated(document)
            self._scene = Scene(document, diagram, self.camera, self._area, answered=view[-1])
        return self._scene

    @property
    def emphasis(self) -> Emphasis:
        old = self._emphasis
        scene, step = self.scene, self.stepper.step
        layers = range(len(scene.frames) if step and step.is_backward else 0)
        deltas = tuple(map(self.stepper.known_deltas, layers))
        state = (scene, self.editor.selection, self.editor.hover, step, deltas)
        if state != (old.scene, old.selection, old.hover, old.step, old.known_deltas):
            self._emphasis = Emphasis(*state)
        return self._emphasis

    def resize(self, area: QRectF) -> None:
        shift, self._area = area.center() - self._area.center(), area
        if self._after_resize:
            self._after_resize()
        else:
            self._show(self.camera.panned(shift))

    def steer(self, camera: Camera) -> None:
        self._fitted_shape, self._after_resize = None, None
        self._show(camera)

    def zoom_by(self, factor: float, anchor: QPointF | None = None) -> None:
        self.steer(self.camera.zoomed(factor, self._area.center() if anchor is None else anchor))

    def fit(self) -> None:
        """Show the whole network, however small that makes it."""
        self._fitted_shape, self._after_resize = self._shape(), self.fit
        self._show(self._fitting())

    def frame(self) -> None:
        """Show the whole network or, if it is too deep to read that way, its first layers."""
        self.fit()
        diagram, room = self.scene.diagram, self._area.adjusted(*_MARGINS)
        if self.scene.unit < NAMES_FROM and len(diagram.boxes) > 6:
            zoom = min(room.height() / diagram.bounds.height(), 0.8)
            start = QPointF(diagram.bounds.left(), diagram.bounds.center().y())
            self.steer(Camera(zoom).placing(start, QPointF(room.left(), room.center().y())))
        self._after_resize = self.frame

    def keep_fitted(self) -> None:
        """Refit when a change of shape outgrows the view, is small in it or crowds its right."""
        if not self.is_held and self._fitted_shape not in (None, self._shape()):
            self._fitted_shape = self._shape()
            shown, area = self.camera.rect(self.scene.diagram.bounds), self._area
            is_small = self.camera.zoom < min(0.8, 0.95 * self._fitting().zoom)
            left, right = shown.left() - area.left(), area.right() - shown.right()
            is_crowded = right < FRAME_WIDTH * self.camera.zoom and left > 2 * right
            if is_crowded or is_small or not area.contains(shown):
                self.fit()

    def begin_at(self, point: QPointF) -> None:
        """Have the first layer of an empty canvas appear at this point."""
        self._show(Camera().placing(QPointF(FRAME_WIDTH / 2, 0), point))

    def hold(self, by: QPointF, factor: float = 1.0) -> None:
        """Pan and zoom without giving up the fit, which waits for `release`."""
        self.is_held = True
        self._show(self.camera.panned(by).zoomed(factor, self._area.center()))

    def release(self) -> None:
        self.is_held = False
        self.keep_fitted()

    def reveal(self, rect: QRectF, *, glide: bool = False) -> None:
        """Pan to a rectangle on the screen, along each axis on which it is cut off."""
        area, by = self._area, self._area.center() - rect.center()
        if not _is_cut_off(rect.left(), rect.right(), area.left(), area.right()):
            by.setX(0)
        if not _is_cut_off(rect.top(), rect.bottom(), area.top(), area.bottom()):
            by.setY(0)
        if by.isNull():
            return
        start, end = self._glide_ends = self.camera, self.camera.panned(by)
        self.steer(start if glide else end)
        if glide:
            self._glide.start()

    def _fitting(self) -> Camera:
        room = self._area.adjusted(*_MARGINS)
        return Camera.fitting(self.scene.diagram.bounds, room, self.largest_fit)

    def _has_reached_outputs(self) -> bool:
        if self.stepper.step is None:
            return True
        sizes = self.stepper.timeline.network.sizes
        return self.stepper.known(len(sizes) - 1)[1] == sizes[-1]

    def _follow_step(self) -> None:
        if step := self.stepper.step:
            active = self.emphasis.active
            rect = self.scene.neuron_rect(active) if active else self.scene.frames[step.layer]
            self.reveal(rect, glide=True)

    def _glide_to(self, share: float) -> None:
        start, end = self._glide_ends
        self.camera = start.panned(QPointF(end.x - start.x, end.y - start.y) * share)
        self.moved.emit()

    def _show(self, camera: Camera) -> None:
        self._glide.stop()
        self.camera = camera
        self.moved.emit()

    def _shape(self) -> object:
        document = self.editor.history.document
        network = document.network
        skips = [each.ends for each in network.connections if each.target > each.source + 1]
        ends = network.layers[:1] + network.layers[-1:]  # whose names may stand beside them
        return (
            network.sizes,
            [layer.labels for layer in ends],
            skips,
            document.bias_nodes,
            bool(document.target),
            [note.text for note in document.layout.notes],
            layers_with_insets(document),
            is_slender(network),
        )


def _is_cut_off(start: float, end: float, view_start: float, view_end: float) -> bool:
    """What overflows the view at both ends does not count: no pan would show more of it."""
    return (start < view_start) != (view_end < end)
