"""What the plot shows, as plain values: the losses of each run, or some weights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nnstudio.data.features import Scaled
from nnstudio.document.document import Document
from nnstudio.document.learning.time_travel import ValueHistory, moments_of, neuron_keys, runs_of
from nnstudio.network.arrays import Array
from nnstudio.network.parts import Bias, Edge
from nnstudio.numerals import format_number
from nnstudio.training.runs import Recipe, Run, name_runs

_COLOURS = ("positive", "negative", "muted", "bad", "text")  # of the theme
_EPOCH, _TRAIN, _TEST = range(3)  # a curve's columns
_FLAT_SHARE = 0.2  # of the height: curves that end below it are hard to tell apart
_LARGEST_SHOWN = 1e100  # Qt cannot map ranges near the largest float


@dataclass(frozen=True, eq=False)
class Line:
    epochs: Array
    values: Array
    colour: str
    dashed: bool = False

    def points(self, logarithmic: bool) -> tuple[Array, Array]:
        """The epochs that have a value to show, and its height: itself, or its logarithm."""
        heights = self.values.clip(-_LARGEST_SHOWN, _LARGEST_SHOWN)
        if logarithmic:  # 0 has no logarithm
            heights = np.log10(np.where(heights > 1 / _LARGEST_SHOWN, heights, np.nan))
        known = np.isfinite(heights)
        return self.epochs[known], heights[known]


@dataclass(frozen=True, eq=False)
class Chart:
    title: str = ""
    lines: tuple[Line, ...] = ()
    earlier: tuple[Line, ...] = ()  # these stand still, so they are handed to the plot once
    legend: tuple[tuple[str, str], ...] = ()  # a colour and a name
    logarithmic: bool = False
    quantity: str = "loss"

    @property
    def last_epoch(self) -> int:
        return int(
            max((line.epochs.max(initial=0) for line in self.lines + self.earlier), default=0)
        )

    @property
    def span(self) -> tuple[float, float]:
        """The lowest and highest height to show. They are round, so they seldom move in a run."""
        each = (line.points(self.logarithmic)[1] for line in self.lines + self.earlier)
        heights = np.concatenate([np.empty(0), *each])
        if self.logarithmic:
            low, high = (math.floor(heights.min()), heights.max()) if heights.size else (-2, 0)
            return low, max(math.ceil(high), low + 1)
        least, most = float(heights.min(initial=0)), float(heights.max(initial=0))
        present = max((np.nanmax(line.values, initial=0) for line in self.lines), default=0)
        if present > 0:  # an earlier run that exploded must not flatten this one
            most = min(most, 3 * float(present))
        if most - least < 1 / _LARGEST_SHOWN:
            return 0, 1
        step = 10.0 ** math.floor(math.log10(most - least)) / 4
        return step * math.floor(least / step), step * math.ceil(most / step)


def loss_chart(document: Document, logarithmic: bool) -> Chart:
    runs, progress = runs_of(document), document.progress
    if not (runs and progress):
        return Chart()
    curve, earlier = progress.curve, _earlier_lines(progress.runs)
    lines = (
        Line(curve[:, _EPOCH], curve[:, _TEST], "good", dashed=bool(earlier)),
        Line(curve[:, _EPOCH], curve[:, _TRAIN], "accent"),
    )
    losses = {run.recipe.loss_title if run.recipe else "Loss" for run in runs}
    title = losses.pop() if len(losses) == 1 else "Different losses"
    if scaling_note(document):
        title += " · scaled units"
    if not earlier:
        return Chart(title, lines, logarithmic=logarithmic)
    if np.isfinite(runs[0].curve[0, _TEST]):
        title += " · test dashed"
    colours = (*_COLOURS[: len(progress.runs)], "accent")
    legend = tuple(zip(colours, _names(tuple(run.recipe for run in runs)), strict=False))
    return Chart(title, lines, earlier, legend, logarithmic)


def scaling_note(document: Document) -> str:
    """Why the loss is not in the targets' own units. It is "" where they are not scaled."""
    outputs = document.encoding.outputs if document.encoding else ()
    scaled = [each for each in outputs if isinstance(each, Scaled) and each.scale != 1]
    if not scaled:
        return ""
    example = f"an error of 1 here is {format_number(scaled[0].scale, 3)} in {scaled[0].column}"
    return f"The loss is in scaled units: {example}. Predictions are in the data’s own units."


def needs_log_scale(runs: Sequence[Run]) -> bool:
    """Whether the two best runs would end as one flat line on a linear scale."""
    finals = sorted(float(run.curve[-1, _TRAIN]) for run in runs)[:2]
    highest = max(float(run.curve[:, _TRAIN].max()) for run in runs)
    return 0 < finals[-1] < _FLAT_SHARE * highest


@lru_cache(maxsize=1)
def _earlier_lines(runs: tuple[Run, ...]) -> tuple[Line, ...]:
    return tuple(
        Line(run.curve[:, _EPOCH], run.curve[:, column], colour, dashed=column == _TEST)
        for run, colour in zip(runs, _COLOURS, strict=False)
        for column in (_TEST, _TRAIN)
    )


@lru_cache(maxsize=1)
def _names(recipes: tuple[Recipe | None, ...]) -> list[str]:
    return name_runs(recipes)


class WeightCharts:
    """Keeps what it has looked up for as long as the same weights are asked for."""

    def __init__(self) -> None:
        self._subject: object = None
        self._histories: list[ValueHistory] = []

    def of(self, document: Document, parts: Sequence[Edge | Bias]) -> Chart:
        subject = (tuple(parts), neuron_keys(document.network))
        if subject != self._subject:
            self._subject = subject
            self._histories = [ValueHistory(document.network, part) for part in parts]
        moments = moments_of(document)
        epochs = np.array([moment.epoch for moment in moments], float)
        lines = tuple(
            Line(epochs, history.over(moments), colour)
            for history, colour in zip(self._histories, _COLOURS, strict=False)
        )
        names = [document.names.part(part) for part in parts]
        if len(names) == 1:
            return Chart(names[0][0].upper() + names[0][1:], lines, quantity="value")
        legend = tuple(zip(_COLOURS, names, strict=False))
        return Chart("Selected weights", lines, legend=legend, quantity="value")
