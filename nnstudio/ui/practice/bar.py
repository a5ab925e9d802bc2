"""The row above the canvas while there is an exercise."""

from functools import partial

from PySide6.QtWidgets import QFrame, QSizePolicy

from nnstudio.document.document import Document
from nnstudio.document.lessons import practice
from nnstudio.explain.backward_numbers import format_quantity
from nnstudio.explain.exercise import Verdict
from nnstudio.explain.quantities import Quantity
from nnstudio.explain.questions import blank_name, listing
from nnstudio.explain.slips import hint
from nnstudio.numerals import format_exact
from nnstudio.ui.answering import current_blank, selected_slip, show_me
from nnstudio.ui.editor import Editor
from nnstudio.ui.practice.export import export_worksheet
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import (
    Button,
    Label,
    column,
    magnify_text,
    restyle,
    row,
    rule,
    tooltip,
)


class PracticeBar(QFrame):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.setAccessibleName("Practice")
        self.score = Label(role="strong")
        self.message = Label(wrap=True)
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._show_me = Button("Show me", partial(show_me, editor))
        self._start_over = Button(
            on_click=partial(editor.apply, "Start over", practice.start_over),
            icon_name="restore",
            tip="Start over",
            role="quiet",
        )
        new_numbers = Button(
            "New numbers",
            partial(editor.apply, "New numbers", practice.new_numbers),
            tip="The same exercise with other small integers",
            role="quiet",
        )
        worksheet = Button(
            "Worksheet…",
            partial(export_worksheet, self, editor),
            tip="Export variants and their answer key as PDF",
            role="quiet",
        )
        end = Button(
            "End",
            partial(editor.apply, "End practice", practice.end),
            tip="End the exercise, and show every number",
            role="quiet",
        )
        buttons = row(self._show_me, self._start_over, new_numbers, worksheet, end, gap=0)
        line = row(self.score, self.message, buttons, gap=3)
        line.setStretch(1, 1)
        line.setContentsMargins(3 * SPACE, 0, SPACE, 0)
        self.setLayout(column(line, rule(), gap=0))
        self.magnify(1)
        editor.changed.connect(self._refresh)
        editor.selection_changed.connect(self._refresh)
        self._refresh()

    def magnify(self, factor: float) -> None:
        magnify_text(self, factor)
        # Two lines of a hint, so that the canvas never jumps.
        self.setFixedHeight(round(10 * SPACE * factor))

    def _refresh(self) -> None:
        document = self._editor.document
        veil = document.veil
        # Showing a widget that has no parent yet would make it a window.
        if self.parentWidget() or not veil.is_active:
            self.setVisible(veil.is_active)
        if not veil.is_active:
            return
        right, shown = veil.count(Verdict.RIGHT), veil.count(Verdict.SHOWN)
        helped = f"\n{shown:,} shown" if shown else ""
        paused = _pause_notice(document)
        aside = "\nOthers paused" if paused else helped
        self.score.setText(f"{right:,} of {veil.blank_count:,} right{aside}")
        self.score.setToolTip(tooltip(paused))
        text, role = _message(document, selected_slip(self._editor), paused)
        self.message.setText(text)
        self.message.setToolTip(tooltip(text))
        restyle(self.message, "role", role)
        blank = current_blank(self._editor)
        self._show_me.setEnabled(blank is not None)
        tip = f"Show {blank_name(document.names, blank)}" if blank else "No blank is left"
        self._show_me.setToolTip(tooltip(tip))
        self._start_over.setEnabled(bool(veil.answers))
        tip = "Start over" if veil.answers else "Start over: nothing has been answered"
        self._start_over.setToolTip(tooltip(tip))


def _message(document: Document, slip: Quantity | None, paused: str) -> tuple[str, str]:
    """What to say, of `slip` or else of the last answer, and the label's role."""
    veil = document.veil
    quantity = slip or next(reversed(veil.answers), None)
    is_wrong = quantity is not None and veil.attempt(quantity) is not None
    if paused and not is_wrong:  # a hint goes first
        return paused, "error"
    if not (veil.blank_count and veil.marker):
        return "Nothing is left to ask. Choose Practice… to hide other numbers.", "muted"
    if not veil.hides_any():
        return "All done. New numbers gives you another.", ""
    task = f"Find the {listing(veil.open_kinds)}."
    if len(veil.open_kinds) > 3:
        task = "Find the hidden numbers, forwards and back."
    if quantity is None:
        return f"{task}\nDouble-click a blank to answer.", "muted"
    answer, name = veil.answers[quantity], blank_name(document.names, quantity)
    if is_wrong:
        advice = hint(veil, document.names, quantity, answer.value)
        return f"{_opening(name)} is not {format_exact(answer.value)}. {advice}", "error"
    truth = veil.marker.truth(quantity)
    value = format_quantity(quantity.kind, truth, document.decimals)
    if answer.verdict is not Verdict.RIGHT:
        return f"{_opening(name)} is {value}.\n{task}", ""
    verdict = "Right" if veil.marker.is_near(answer.value, truth) else "Right, but for rounding"
    return f"{verdict}: {name} is {value}.\n{task}", ""


def _opening(name: str) -> str:
    """A word that opens a sentence gets its capital. A symbol such as z keeps its case."""
    word, _, rest = name.partition(" ")
    return f"{word.capitalize()} {rest}" if word.isalpha() and len(word) > 1 else name


def _pause_notice(document: Document) -> str:
    reason = practice.why_backward_waits(document)
    return f"Backward blanks are paused; answers are kept.\n{reason}" if reason else ""
