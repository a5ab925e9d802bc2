"""Looking back over training: earlier networks, a weight's history, and all of it as a table."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnstudio.document.document import Document
from nnstudio.document.file_format.kept_runs import KeptRuns
from nnstudio.document.spreadsheet import csv_bytes
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array
from nnstudio.network.model import Layer, Network
from nnstudio.network.parameters import flatten
from nnstudio.network.parts import Bias, Edge, Renumbering, value_of
from nnstudio.training.lineage import Tag, name_runs
from nnstudio.training.rewinding import rewind
from nnstudio.training.runs import Run, shape_of
from nnstudio.training.snapshots import Moment


def moments_of(document: Document) -> tuple[Moment, ...]:
    return document.progress.snapshots.moments if document.progress else ()


def runs_of(document: Document) -> list[Run]:
    """The earlier runs, then the present one if it has begun."""
    return list(document.progress.all_runs) if document.progress else []


def tags_of(document: Document) -> tuple[Tag, ...]:
    """One for each of `runs_of`."""
    return document.progress.tags[: len(runs_of(document))] if document.progress else ()


def run_names(document: Document) -> list[str]:
    """One for each of `runs_of`."""
    return name_runs([run.recipe for run in runs_of(document)], tags_of(document))


def neuron_keys(network: Network) -> list[tuple[int, ...]]:
    return [layer.neuron_keys for layer in network.layers]


def _has_same_ends(then: Network, now: Network) -> bool:
    return all(then.layers[at].neuron_keys == now.layers[at].neuron_keys for at in (0, -1))


def network_at(network: Network, moment: Moment) -> Network:
    """`network` as it was, under its present names.

    The data must still fit, so if the inputs or outputs have changed, only the values go back.
    """
    if not _has_same_ends(moment.network, network):
        return rewind(network, moment.network)
    layers = {layer.neuron_keys: layer for layer in network.layers}

    def named(old: Layer) -> Layer:
        new = layers.get(old.neuron_keys, old)
        return replace(old, name=new.name, labels=new.labels)

    return Network(tuple(map(named, moment.network.layers)), moment.network.connections)


def go_back_to(document: Document, moment: Moment) -> Document:
    """Make an earlier moment the present, so that training goes on from it."""
    if document.progress is None or moment not in moments_of(document):
        raise StudioError(f"The weights of epoch {moment.epoch:,} are no longer kept.")
    past = document.with_network(network_at(document.network, moment))
    return replace(past, progress=document.progress.cut_at(moment))


def with_run(document: Document, at: int) -> Document:
    """Bring back the final network and the settings of one of `runs_of`. Every curve stays."""
    run = runs_of(document)[at]
    if not (document.progress and run.ending and run.recipe):
        raise StudioError("The file had this run’s curve, but not its network.")
    if not _has_same_ends(run.ending.moment.network, document.network):
        raise StudioError("The inputs or outputs have changed since this run.")
    if run.ending.encoding != document.encoding:
        raise StudioError("The columns or their scaling have changed since this run.")
    past = document.with_network(network_at(document.network, run.ending.moment))
    return replace(past, training=run.recipe.settings, progress=document.progress.resumed(at))


def is_in_use(document: Document, at: int) -> bool:
    """Whether this is the present run, and the network is still as that run left it."""
    run, network = runs_of(document)[at], document.network
    if not (document.progress and at == len(document.progress.runs) and run.ending):
        return False
    final = run.ending.moment.network
    return shape_of(final) == shape_of(network) and np.array_equal(flatten(final), flatten(network))


def left_out_warning(document: Document) -> str:
    """Which runs a saved file would have no network for. Empty if there is room for all."""
    if (progress := document.progress) is None:
        return ""
    left_out = KeptRuns(document.network, progress).left_out
    if not left_out:
        return ""
    named = zip(run_names(document), progress.all_runs, strict=True)
    names = [f"“{name}”" for name, run in named if run.ending in left_out]
    which = f"{'networks' if len(names) > 1 else 'network'} of {', '.join(names)}"
    limit = next(iter(left_out.values()))
    return f"A file holds {limit} in all, so saving leaves out the {which}." if names else ""


def without_runs(document: Document) -> Document:
    """Forget the earlier curves. The present one stays."""
    progress = document.progress
    if not (progress and progress.runs):
        return document
    return replace(document, progress=None if progress.is_reset else progress.alone())


class ValueHistory:
    """One weight or bias of `network` through time. Each moment is looked up only once."""

    def __init__(self, network: Network, part: Edge | Bias) -> None:
        self.part = part
        self._network = network
        self._values: dict[Moment, float] = {}

    def over(self, moments: Sequence[Moment]) -> Array:
        """A value for each moment; NaN where the weight did not exist."""
        known = self._values
        self._values = {each: known[each] if each in known else self._at(each) for each in moments}
        return np.fromiter(self._values.values(), float)

    def _at(self, moment: Moment) -> float:
        part = Renumbering(self._network, moment.network).follow(self.part)
        value = value_of(moment.network, part) if isinstance(part, Edge | Bias) else None
        return math.nan if value is None else value


def history_csv(document: Document, parts: Sequence[Edge | Bias] = ()) -> bytes:
    """A row for each kept epoch of each run, and a column for each of `parts`."""
    runs, moments = runs_of(document), moments_of(document)
    columns = [ValueHistory(document.network, part).over(moments).tolist() for part in parts]
    values = {each.epoch: [column[at] for column in columns] for at, each in enumerate(moments)}
    names = map(document.names.part, parts)
    header = ["run", "name", "loss", "epoch", "train_loss", "test_loss", *names]
    lines: list[Sequence[float | str]] = [header]
    for run, tag, title in zip(runs, tags_of(document), run_names(document), strict=True):
        rows = {int(epoch): losses for epoch, *losses in run.curve.tolist()}
        if parts and run is runs[-1]:
            rows |= {m.epoch: [m.train_loss, m.test_loss, *values[m.epoch]] for m in moments}
        loss = run.recipe.loss_title if run.recipe else ""
        for epoch, numbers in sorted(rows.items()):
            blanks = [""] * (2 + len(parts) - len(numbers))
            lines.append([tag.number, title, loss, epoch, *numbers, *blanks])
    return csv_bytes(lines)
