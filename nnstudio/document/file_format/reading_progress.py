"""A file's `progress` key: the starting network, the loss curves and their tags."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from nnstudio.data.encoding import Encoding
from nnstudio.document.file_format.schema import CurveRow, ProgressEntry
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, read_only
from nnstudio.network.model import Network
from nnstudio.numerals import count_of
from nnstudio.training.curve import last_epoch
from nnstudio.training.lineage import Tag
from nnstudio.training.progress import Progress
from nnstudio.training.runs import Ending, Run, shape_of
from nnstudio.training.snapshots import Moment


def read_progress(
    entry: ProgressEntry, start: Network, network: Network, encoding: Encoding | None
) -> Progress:
    """`start` is `entry.start` as read. Its parts take the keys that they have in `network`."""
    layer_keys = _shared_keys(
        "progress.start.layers_now",
        entry.start.layers_now,
        [layer.key for layer in start.layers],
        [layer.key for layer in network.layers],
    )
    neuron_keys = _shared_keys(
        "progress.start.neurons_now",
        entry.start.neurons_now,
        [key for layer in start.layers for key in layer.neuron_keys],
        [key for layer in network.layers for key in layer.neuron_keys],
    )
    layers = (
        replace(layer, key=next(layer_keys), neuron_keys=tuple(islice(neuron_keys, layer.size)))
        for layer in start.layers
    )
    runs = tuple(
        Run(_curve(f"progress.runs[{at}].curve", run.curve), run.recipe)
        for at, run in enumerate(entry.runs)
    )
    curve = _curve("progress.curve", entry.curve)
    start, recipe, ending = Network(tuple(layers), start.connections), entry.recipe, None
    # The file's network is the newest run's, unless it was given another shape afterwards.
    has_run = len(curve) > 0 and len(network.layers) > 1
    if has_run and recipe and recipe.shape == shape_of(network):
        epoch, train, test = curve[-1]
        ending = Ending(Moment.of(epoch, train, test, network), start, encoding)
    progress = Progress(start, curve, recipe, runs, ending=ending, known_tags=entry.tags)
    if entry.tags:
        _check_tags(entry.tags, progress.curves)
    return progress


def _check_tags(tags: Sequence[Tag], curves: Sequence[Array]) -> None:
    if len(tags) != len(curves):
        raise StudioError(
            f"progress.tags must have {count_of(len(curves), 'entry', 'entries')}: "
            "one for each earlier run, then one for the present run."
        )
    slots = [tag.slot for tag in tags]
    for at, (tag, curve) in enumerate(zip(tags, curves, strict=True)):
        if (first := slots.index(tag.slot)) < at:
            raise StudioError(
                f"progress.tags[{at}].number would give its run the colour of run "
                f"{tags[first].number}. Choose another number."
            )
        if tag.branch_epoch > last_epoch(curve):
            raise StudioError(f"progress.tags[{at}].branch_epoch is past the end of its curve.")


def _curve(place: str, rows: Sequence[CurveRow]) -> Array:
    curve = read_only(np.array(rows, float).reshape(-1, 3))
    if (np.diff(curve[:, 0]) <= 0).any():
        raise StudioError(f"{place} must list its epochs in rising order.")
    return curve


def _shared_keys(
    place: str, match: Sequence[int | None] | None, own: list[int], main: list[int]
) -> Iterator[int]:
    """For each part of the start network, its key in the main one, or its own if it has gone."""
    match = range(len(main)) if match is None else match
    kept = [at for at in match if at is not None]
    if len(match) != len(own) or len(set(kept)) != len(kept) or max(kept, default=-1) >= len(main):
        raise StudioError(
            f"{place} must have {count_of(len(own), 'entry', 'entries')}, "
            f"each null or a different number below {len(main):,}."
        )
    return (key if at is None else main[at] for key, at in zip(own, match, strict=True))
