"""Which views a document has."""

import numpy as np

from nnstudio.document.document import Document
from nnstudio.document.learning import feeding
from nnstudio.ui.results.confusion_matrix import ConfusionMatrix
from nnstudio.ui.results.decision_map import DecisionMap
from nnstudio.ui.results.reconstructions import Reconstructions
from nnstudio.ui.results.scatters import CodePlot, FittedCurve, PredictedAgainstActual
from nnstudio.ui.results.view import View

VIEWS: tuple[type[View], ...] = (
    DecisionMap,
    FittedCurve,
    ConfusionMatrix,
    PredictedAgainstActual,
    Reconstructions,
    CodePlot,
)


def why_no_view(document: Document) -> str | None:
    if document.veil.hides_any():
        return "Results are hidden during an exercise."
    if document.data is None:
        return "Choose data under Training to see what the network learns."
    if document.current_trace and not np.isfinite(document.current_trace.a[-1]).all():
        return "The output overflows. Reduce the weights, or reset the training."
    return document.data.problem or feeding.misfit(document)


def views_for(document: Document) -> list[type[View]]:
    """The most telling comes first."""
    return [] if why_no_view(document) else [view for view in VIEWS if view.suits(document)]
