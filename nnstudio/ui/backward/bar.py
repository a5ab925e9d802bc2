"""The slim row that aims the backward pass and applies its step. It is there only with a target."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from nnstudio.document.learning import jobs
from nnstudio.document.lessons import backprop
from nnstudio.explain.backward_numbers import loss_decimals
from nnstudio.network.descent import Descent
from nnstudio.network.losses import LOSSES, loss_for
from nnstudio.numerals import format_number, is_shown_exactly
from nnstudio.ui.backward import operations
from nnstudio.ui.backward.target import TargetFields
from nnstudio.ui.editor import Editor
from nnstudio.ui.stepper import Stepper
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import (
    Button,
    ElidedLabel,
    Label,
    column,
    magnify_text,
    restyle,
    row,
    tooltip,
)
from nnstudio.ui.widgets.fields import Choice, NumberField

_APPLY_TIP = "Give every weight and bias its new value, w − η·∂L/∂w"
_CLEAR_TIP = "Clear the target"


class BackwardBar(QFrame):
    def __init__(self, editor: Editor, stepper: Stepper, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._editor, self._stepper = editor, stepper
        self._descent: Descent | None = None  # the last one that was on show
        self._applied: Descent | None = None  # if the last edit was its step
        self.setProperty("role", "card")
        self.setAccessibleName("Backward pass")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.target = TargetFields(editor)
        self.loss = Choice("Loss", [(name, loss.title) for name, loss in LOSSES.items()])
        self.loss.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.loss.committed.connect(partial(self._set, "loss"))
        self.rate = NumberField("Learning rate")
        self.rate.setToolTip(tooltip("The learning rate, which training uses too"))
        self.rate.committed.connect(partial(self._set, "learning_rate"))
        self.status, self.advice = ElidedLabel(), ElidedLabel(role="error")
        for label in (self.status, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        words = column(self.status, self.advice, gap=0)
        self.apply = Button("Apply", partial(operations.apply_step, editor), tip=_APPLY_TIP)
        self.clear = Button("Clear", partial(operations.clear_target, editor))
        buttons = row(self.apply, self.clear, gap=1)
        buttons.setContentsMargins(0, SPACE, 0, SPACE)  # two lines of words need the full height
        layout = row(
            row(Label("Target", "muted"), self.target, gap=1),
            self.loss,
            row(Label("η", "muted"), self.rate, gap=1),
            buttons,
            # This row appears where Backward… was pressed, so a second click must meet only text.
            words,
        )
        layout.setContentsMargins(3 * SPACE, 0, 2 * SPACE, 0)
        layout.setStretchFactor(words, 1)
        self.setLayout(layout)
        editor.changed.connect(self._follow_edit)
        stepper.changed.connect(self._show_status)
        self.magnify(1)
        self._refresh()

    def magnify(self, factor: float) -> None:
        magnify_text(self, factor)
        self.setMaximumWidth(round(190 * SPACE * factor))
        for label in (self.status, self.advice):
            label.setMinimumWidth(round(32 * SPACE * factor))
        self.loss.setMinimumWidth(round(22 * SPACE * factor))  # in a narrow window it gives way
        for name in self.target.names:
            name.setMinimumWidth(round(4 * SPACE * factor))
            name.setMaximumWidth(round(14 * SPACE * factor))
        for field in self.target.values:
            field.setFixedWidth(round(14 * SPACE * factor))
        self.rate.setFixedWidth(round(17 * SPACE * factor))

    def _set(self, name: str, value: object) -> None:
        label = f"Change {name.replace('_', ' ')}"
        self._editor.apply(label, lambda old: jobs.with_settings(old, **{name: value}))

    def _follow_edit(self) -> None:
        document, descent = self._editor.document, self._descent
        applied = descent if descent and descent.led_to(document.network) else None
        self._applied = applied
        self._refresh()
        if applied and document.network is not applied.trace.network:
            self._stepper.leave()  # or Math would preview a second step beside this one's losses

    def _refresh(self) -> None:
        document = self._editor.document
        self._descent = document.current_descent
        if not document.target or len(document.network.layers) < 2:
            self.hide()
            return
        self.target.refresh(document)
        self.rate.show_value(document.training.learning_rate)
        if backprop.obstacle(document):
            self.loss.show_value(document.training.loss)
            self.loss.setToolTip(tooltip("The loss, which training uses too"))
        else:
            loss = loss_for(document.training.loss, document.network.layers[-1].activation)
            self.loss.show_value(loss.name)
            self.loss.setToolTip(tooltip(f"L = {loss.definition}. Training uses it too."))
        for button, tip, why_not in (
            (self.apply, _APPLY_TIP, operations.why_not_apply(self._editor)),
            (self.clear, _CLEAR_TIP, backprop.why_target_stays(document)),
        ):
            button.setEnabled(why_not is None)
            button.setToolTip(tooltip(why_not or tip))
        self._show_status()
        # Without a parent, showing would open a window; a layout shows what is not hidden.
        if self.parentWidget():
            self.show()
        else:
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)

    def _show_status(self) -> None:
        if not (self._editor.document.target and self._editor.network.layers):
            return
        document, applied = self._editor.document, self._applied
        problem = backprop.obstacle(document)
        change = _loss_change(applied, document.decimals) if applied else ""
        status, advice = problem or change or self._current_loss(), self._advice()
        for label, text in ((self.status, status), (self.advice, "" if problem else advice)):
            label.setText(text)
            label.setToolTip(tooltip(text))
        self.advice.setVisible(bool(self.advice.text()))
        self.status.setVisible(bool(status or not advice))  # one of the two holds the place
        restyle(self.status, "role", "error" if problem else "strong" if change else "")

    def _advice(self) -> str:
        if self._applied and self._applied.loss_after > self._applied.loss_before:
            return "Overshot: lower η"
        total = backprop.unreachable_total(self._editor.document)
        return "" if total is None else f"Targets total {format_number(total, 4)}"

    def _current_loss(self) -> str:
        """Nothing while the stepper has yet to reach it, or an exercise is under way."""
        document, step = self._editor.document, self._stepper.step
        if (step and not step.is_backward) or document.veil.hides_any():
            return ""
        if (descent := document.current_descent) is None:
            return ""
        loss = descent.loss_before
        decimals = loss_decimals(loss, document.decimals)
        sign = "=" if is_shown_exactly(loss, decimals) else "≈"
        return f"L {sign} {format_number(loss, decimals)}"


def _loss_change(descent: Descent, decimals: int) -> str:
    before, after = descent.loss_before, descent.loss_after
    old = format_number(before, loss_decimals(before, decimals, beside=after))
    new = format_number(after, loss_decimals(after, decimals, beside=before))
    return f"L: {old} → {new}"
