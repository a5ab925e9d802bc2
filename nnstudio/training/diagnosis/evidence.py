"""All that the checks may look at, and what they report."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from nnstudio.network.arrays import Array
from nnstudio.network.model import Network
from nnstudio.network.naming import Names
from nnstudio.network.parts import Part
from nnstudio.training.diagnosis.probe import Probe
from nnstudio.training.job import Samples
from nnstudio.training.settings import TrainingSettings

_GOOD_FIT = 0.15  # of the targets' variance left unexplained
_EPOCHS_TO_STALL = 30


class Kind(Enum):
    DIVERGENCE = auto()
    UNSUITED_LOSS = auto()
    STEP = auto()
    IDENTICAL_NEURONS = auto()
    SATURATION = auto()
    VANISHING_GRADIENTS = auto()
    DEAD_RELUS = auto()
    OVERFITTING = auto()


@dataclass(frozen=True)
class Finding:
    kind: Kind
    text: str
    parts: tuple[Part, ...] = ()  # none where the trouble is in no one place


@dataclass(frozen=True, eq=False)
class Evidence:
    """`probe` ran on training rows if it has targets. `curve` is the loss curve."""

    probe: Probe
    names: Names
    settings: TrainingSettings
    curve: Array
    test: Samples | None = None
    classifies: bool = False
    diverged: bool = False  # the last run ended because its loss was not finite

    @property
    def network(self) -> Network:
        return self.probe.network

    @property
    def hidden(self) -> range:
        return range(1, len(self.network.layers) - 1)

    @property
    def suspects(self) -> range:
        """The layers to look into. A network that fits may have any insides that it likes."""
        return range(0) if self.fits else self.hidden

    @cached_property
    def fits(self) -> bool:
        descent = self.probe.descent
        return unexplained(descent.trace.a[-1], descent.targets) < _GOOD_FIT

    @cached_property
    def stalled(self) -> bool:
        """The later half of the run has gained next to nothing on the earlier half."""
        if len(self.curve) < 2 or self.curve[-1, 0] < _EPOCHS_TO_STALL:
            return False
        earlier, later = np.array_split(self.curve[:, 1], 2)
        return bool(later.min() > 0.98 * earlier.min())


def unexplained(outputs: Array, targets: Array) -> float:
    """Squared error over that of always giving the mean: 0 is perfect, 1 has learnt nothing."""
    return float(np.square(outputs - targets).mean() / max(targets.var(axis=0).mean(), 1e-12))
