"""Probing a document's network with a sample of its data, and saying what is wrong with it."""

from collections.abc import Collection

import numpy as np

from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.learning.feeding import misfit, samples_of
from nnstudio.document.learning.jobs import progress_of
from nnstudio.network.arrays import Indices
from nnstudio.training.diagnosis.checks import DEEP, diagnose, is_defined
from nnstudio.training.diagnosis.evidence import Evidence, Finding, Kind
from nnstudio.training.diagnosis.probe import Probe, rows_to_probe
from nnstudio.training.job import Samples


def examine(
    document: Document, ignored: Collection[Kind] = (), *, diverged: bool = False
) -> Finding | None:
    """The most important finding. `diverged` says that the last run's loss overflowed."""
    network = document.network
    if document.names.what_is_missing() or document.veil.hides_any():
        return None
    curve = progress_of(document).curve
    if data := usable_data(document):
        test = _sample(document, data.split.test)
        classifies = data.table.class_column is not None
        evidence = Evidence(
            probe_of(document), document.names, document.training, curve, test, classifies, diverged
        )
    elif len(network.layers) - 2 >= DEEP:
        # The current input alone may be one that rightly gives nothing, such as all zeros.
        inputs = np.random.default_rng(0).normal(size=(rows_to_probe(network), network.sizes[0]))
        evidence = Evidence(Probe.of(network, inputs), document.names, document.training, curve)
    else:
        return None
    return diagnose(evidence, ignored)


def probe_of(document: Document) -> Probe:
    """On training rows if the data fits, else on the current input. It needs two layers."""
    network, loss = document.network, document.training.loss
    if not is_defined(loss, network.layers[-1]):
        loss = None
    if data := usable_data(document):
        rows = _sample(document, data.split.train)
        return Probe.of(network, rows.inputs, rows.targets, loss)
    inputs = np.asarray(document.encode([document.current_case]), float)
    return Probe.of(network, inputs, np.array([document.target]) if document.target else None, loss)


def usable_data(document: Document) -> DataSource | None:
    """The document's data, if it has rows and they fit the network."""
    data = document.data
    return data if data and len(data.split.train) and not misfit(document) else None


def _sample(document: Document, rows: Indices) -> Samples:
    """The same few rows each time, so that a finding does not flicker."""
    if len(rows) > (count := rows_to_probe(document.network)):
        rows = np.random.default_rng(0).choice(rows, count, replace=False)
    samples = samples_of(document, rows)
    return Samples(np.nan_to_num(samples.inputs), samples.targets)  # a vast square is infinite
