from dataclasses import replace

import numpy as np
import pytest

from nnstudio.data.source import DataSource
from nnstudio.document.learning import fitting, jobs, running
from nnstudio.network import bulk
from nnstudio.network.coverage import everything
from nnstudio.training import job


@pytest.mark.parametrize("test_fraction", [0, 0.2])
@pytest.mark.parametrize(("hidden", "tolerance"), [([4], 1e-14), ([80, 80], 1e-7)])  # by precision
def test_the_losses_are_those_that_the_curve_recorded(
    monkeypatch, test_fraction, hidden, tolerance
):
    monkeypatch.setattr(job, "_LARGE_JOB", 1_000_000)  # the wider one watches a sample
    data = DataSource("moons", test_fraction, size=3000)
    trained = running.train(fitting.network_for(data, hidden), epochs=1)
    recorded = trained.progress.curve[-1, 1:]
    np.testing.assert_allclose(jobs.Assessment(trained).losses(), recorded, rtol=tolerance)


def test_randomising_starts_over_unless_everything_is_frozen():
    trained = running.train(fitting.network_for("iris"), epochs=3)
    fresh = running.randomise(trained, 1)
    assert fresh.progress is None
    assert jobs.Assessment(fresh).losses() != jobs.Assessment(trained).losses()
    network = bulk.freeze(trained.network, everything(trained.network), frozen=True)
    frozen = replace(trained, network=network)
    assert running.randomise(frozen, 1) is frozen
    assert jobs.Assessment(frozen).losses() == jobs.Assessment(trained).losses()
