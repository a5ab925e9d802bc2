"""A file's `progress` key: the loss curves, their tags and their networks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from msgspec import UNSET

from nnstudio.data.encoding import Encoding
from nnstudio.document.file_format.kept_runs import (
    Numbering,
    implies_ending,
    layer_keys,
    neuron_keys,
)
from nnstudio.document.file_format.schema import (
    CurveRow,
    EndingEntry,
    PastNetworkEntry,
    ProgressEntry,
)
from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, read_only
from nnstudio.network.model import Network
from nnstudio.numerals import count_of
from nnstudio.training.curve import last_epoch
from nnstudio.training.lineage import Tag
from nnstudio.training.progress import Progress
from nnstudio.training.runs import Ending, Run
from nnstudio.training.snapshots import Moment


def with_shared_keys(
    network: Network, entry: PastNetworkEntry, prefix: str, numbering: Numbering
) -> Network:
    """`network` is `entry` as read. Its parts take the keys that they have in earlier networks."""
    main = numbering.main
    for_layers = _shared_keys(
        f"{prefix}layers_now",
        range(len(main.layers)) if entry.layers_now is None else entry.layers_now,
        layer_keys(network),
        numbering.layers,
    )
    for_neurons = _shared_keys(
        f"{prefix}neurons_now",
        range(sum(main.sizes)) if entry.neurons_now is None else entry.neurons_now,
        neuron_keys(network),
        numbering.neurons,
    )
    layers = (
        replace(layer, key=next(for_layers), neuron_keys=tuple(islice(for_neurons, layer.size)))
        for layer in network.layers
    )
    shared = Network(tuple(layers), network.connections)
    numbering.add(shared)
    return shared


def read_progress(
    entry: ProgressEntry,
    network: Network,
    start: Network,
    kept: Sequence[Network],
    encoding: Encoding | None,
) -> Progress:
    """`start` and `kept` are `entry.start` and `entry.networks` as read."""

    def ending_at(place: str, ending: EndingEntry | None, curve: Array) -> Ending | None:
        if ending is None:
            return None
        final = _chosen(f"{place}.network", ending.network, kept) or network
        if not (len(curve) and network.layers):
            raise StudioError(f"{place} needs a curve, and a file whose network has layers.")
        if len(final.layers) < 2:
            raise StudioError(f"{place}.network must have an input and an output layer.")
        epoch, train, test = curve[-1]
        return Ending(
            Moment.of(epoch, train, test, final),
            _chosen(f"{place}.start", ending.start, kept) or start,
            encoding if ending.encoding is UNSET else ending.encoding,
        )

    runs = []
    for at, run in enumerate(entry.runs):
        place = f"progress.runs[{at}]"
        curve = _curve(f"{place}.curve", run.curve)
        runs.append(Run(curve, run.recipe, ending_at(f"{place}.ending", run.ending, curve)))
    curve, recipe, present = _curve("progress.curve", entry.curve), entry.recipe, entry.ending
    if present is UNSET:
        present = EndingEntry() if implies_ending(network, recipe, len(curve)) else None
    ending = ending_at("progress.ending", present, curve)
    progress = Progress(start, curve, recipe, tuple(runs), ending=ending, known_tags=entry.tags)
    if entry.tags:
        _check_tags(entry.tags, progress.curves)
    return progress


def _chosen(place: str, at: int | None, kept: Sequence[Network]) -> Network | None:
    if at is not None and at >= len(kept):
        networks = count_of(len(kept), "network")
        raise StudioError(f"{place} is {at}, but progress.networks has {networks}, counted from 0.")
    return None if at is None else kept[at]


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
    place: str, match: Sequence[int | None], own: list[int], known: list[int]
) -> Iterator[int]:
    """For each part of a past network, its key among the known ones, or its own if it is new."""
    kept = [at for at in match if at is not None]
    if len(match) != len(own) or len(set(kept)) != len(kept) or max(kept, default=-1) >= len(known):
        raise StudioError(
            f"{place} must have {count_of(len(own), 'entry', 'entries')}, "
            f"each null or a different number below {len(known):,}."
        )
    return (key if at is None else known[at] for key, at in zip(own, match, strict=True))
