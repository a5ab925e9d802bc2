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
from nnstudio.numerals import typeset_number
from nnstudio.training.lineage import Tag, name_runs
from nnstudio.training.runs import Recipe, Run

_WEIGHT_COLOURS = ("positive", "negative", "muted", "bad", "text")  # of the theme
_RUN_COLOURS = ("accent", "negative", "positive", "text", "good", "bad")  # one for each slot
_EPOCH, _TRAIN, _TEST = range(3)  # a curve's columns
_FLAT_SHARE = 0.2  # of the height: curves that end below it are hard to tell apart
_MOST_DECADES_ABOVE = 2  # the present run, which one that exploded must not flatten
_LARGEST_SHOWN = 1e100  # Qt cannot map ranges near the largest float


@dataclass(frozen=True, eq=False)
class Line:
    epochs: Array
    values: Array
    colour: str
    dashed: bool = False
    branch_epoch: int = 0  # before it, another line shows the same values

    def points(self, logarithmic: bool) -> tuple[Array, Array]:
        """The epochs that have a value to show, and its height: itself, or its logarithm."""
        heights = self.values.clip(-_LARGEST_SHOWN, _LARGEST_SHOWN)
        if logarithmic:  # 0 has no logarithm
            heights = np.log10(np.where(heights > 1 / _LARGEST_SHOWN, heights, np.nan))
        known = np.isfinite(heights) & (self.epochs >= self.branch_epoch)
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
        present = max((np.nanmax(line.values, initial=0) for line in self.lines), default=0)
        if self.logarithmic:
            return _logarithmic_span(heights, float(present))
        least, most = float(heights.min(initial=0)), float(heights.max(initial=0))
        if present > 0:  # an earlier run that exploded must not flatten this one
            most = min(most, 3 * float(present))
        if most - least < 1 / _LARGEST_SHOWN:
            return 0, 1
        step = 10.0 ** math.floor(math.log10(most - least)) / 4
        return step * math.floor(least / step), step * math.ceil(most / step)


def _logarithmic_span(heights: Array, present: float) -> tuple[float, float]:
    """In quarters of a decade, but with two whole powers of ten to label."""
    if not heights.size:
        return -2, 0
    least, most = float(heights.min()), float(heights.max())
    if present > 0:
        most = min(most, math.log10(present) + _MOST_DECADES_ABOVE)
    low, high = math.floor(4 * least) / 4, math.ceil(4 * most) / 4
    if math.floor(high) > math.ceil(low):
        return low, high
    return math.floor(low), max(math.ceil(high), math.floor(low) + 1)


def run_colour(tag: Tag) -> str:
    return _RUN_COLOURS[tag.slot]


def loss_colours(document: Document) -> tuple[str, str]:
    """Of the present train and test loss. Among several runs, a colour stands for a run."""
    progress = document.progress
    if not (progress and progress.runs):
        return "accent", "good"
    colour = run_colour(progress.tags[-1])
    return colour, colour


def loss_chart(document: Document, logarithmic: bool) -> Chart:
    runs, progress = runs_of(document), document.progress
    if not (runs and progress):
        return Chart()
    curve, tags = progress.curve, progress.tags
    losses = {run.recipe.loss_title if run.recipe else "Loss" for run in runs}
    title = losses.pop() if len(losses) == 1 else "Different losses"
    if scaling_note(document):
        title += " · scaled units"
    if not progress.runs:
        train_colour, test_colour = loss_colours(document)
        test = Line(curve[:, _EPOCH], curve[:, _TEST], test_colour)
        train = Line(curve[:, _EPOCH], curve[:, _TRAIN], train_colour)
        return Chart(title, (test, train), logarithmic=logarithmic)
    if np.isfinite(runs[0].curve[0, _TEST]):
        title += " · test dashed"
    lines, earlier = _run_lines(curve, tags[-1], tags), _earlier_lines(progress.runs, tags)
    legend = _legend(tuple(run.recipe for run in runs), tags[: len(runs)])
    return Chart(title, lines, earlier, legend, logarithmic)


def scaling_note(document: Document) -> str:
    """Why the loss is not in the targets' own units. It is "" where they are not scaled."""
    outputs = document.encoding.outputs if document.encoding else ()
    scaled = [each for each in outputs if isinstance(each, Scaled) and each.scale != 1]
    if not scaled:
        return ""
    rounded = float(f"{scaled[0].scale:.3g}")
    factor = typeset_number(f"{rounded:,.12g}")
    example = f"an error of 1 here is about {factor} in {scaled[0].column}"
    return f"The loss is in scaled units: {example}. Predictions are in the data’s own units."


def needs_log_scale(runs: Sequence[Run]) -> bool:
    """Whether any of them would end flat along the foot of a linear scale."""
    highest = max((float(run.curve[:, _TRAIN].max(initial=0)) for run in runs), default=0)
    return any(0 < loss < _FLAT_SHARE * highest for run in runs for loss in run.curve[-1:, _TRAIN])


def _run_lines(curve: Array, tag: Tag, tags: Sequence[Tag]) -> tuple[Line, ...]:
    """A branch is drawn from where it leaves its parent, for as long as that is kept."""
    start = tag.branch_epoch if any(each.number == tag.parent for each in tags) else 0
    return tuple(
        Line(curve[:, _EPOCH], curve[:, column], run_colour(tag), column == _TEST, start)
        for column in (_TEST, _TRAIN)
    )


@lru_cache(maxsize=1)
def _earlier_lines(runs: tuple[Run, ...], tags: tuple[Tag, ...]) -> tuple[Line, ...]:
    tagged = zip(runs, tags[:-1], strict=True)
    return tuple(line for run, tag in tagged for line in _run_lines(run.curve, tag, tags))


@lru_cache(maxsize=1)
def _legend(
    recipes: tuple[Recipe | None, ...], tags: tuple[Tag, ...]
) -> tuple[tuple[str, str], ...]:
    named = sorted(zip(tags, name_runs(recipes, tags), strict=True), key=lambda at: at[0].number)
    return tuple((run_colour(tag), name) for tag, name in named)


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
            for history, colour in zip(self._histories, _WEIGHT_COLOURS, strict=False)
        )
        names = [document.names.part(part) for part in parts]
        if len(names) == 1:
            return Chart(names[0][0].upper() + names[0][1:], lines, quantity="value")
        legend = tuple(zip(_WEIGHT_COLOURS, names, strict=False))
        return Chart("Selected weights", lines, legend=legend, quantity="value")
