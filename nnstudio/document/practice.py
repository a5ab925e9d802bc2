"""The edits of an exercise: setting one, answering it, and giving it new numbers."""

from dataclasses import replace

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.explain.exercise import Verdict
from nnstudio.explain.quantities import Quantity


def answer(document: Document, quantity: Quantity, value: float) -> Document:
    exercise, veil = document.exercise, document.veil
    if exercise is None or veil.marker is None or not veil.is_blank(quantity):
        raise StudioError("This number is not a blank of the exercise.")
    verdict = Verdict.RIGHT if veil.marker.accepts(quantity, value) else Verdict.WRONG
    return replace(document, exercise=exercise.answered(quantity, value, verdict))
