"""What training has done to a document so far."""

from dataclasses import dataclass, field

import numpy as np

from nnstudio.network.arrays import Array
from nnstudio.network.model import Network


@dataclass(frozen=True, eq=False)
class Progress:
    """`curve` has a row of (epoch, train loss, test loss) for each recorded epoch.

    The test loss is NaN where there are no test rows. `start` is the network as it was before
    training, which Reset returns to.
    """

    start: Network
    curve: Array = field(default_factory=lambda: np.empty((0, 3)))

    @property
    def epoch(self) -> int:
        return int(self.curve[-1, 0]) if len(self.curve) else 0
