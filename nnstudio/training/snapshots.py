"""The network as it was at earlier epochs, thinned evenly to a memory budget."""

from dataclasses import dataclass
from itertools import groupby

from nnstudio.network.model import Network

BUDGET_BYTES = 64_000_000
MAX_MOMENTS = 512
_BYTES_A_PART = 500  # an estimate of the Python objects around each array


@dataclass(frozen=True, eq=False, slots=True)
class Moment:
    """A network is immutable, so keeping one copies nothing."""

    epoch: int
    train_loss: float
    test_loss: float
    network: Network
    nbytes: int

    @classmethod
    def of(cls, epoch: float, train_loss: float, test_loss: float, network: Network) -> "Moment":
        arrays = [connection.weights for connection in network.connections]
        arrays += [layer.bias for layer in network.layers if layer.bias is not None]
        nbytes = sum(array.nbytes + _BYTES_A_PART for array in arrays)
        return cls(int(epoch), float(train_loss), float(test_loss), network, nbytes)


@dataclass(frozen=True, eq=False)
class Snapshots:
    """The first moment in each stretch of `spacing` epochs, and always the newest."""

    moments: tuple[Moment, ...] = ()
    spacing: int = 1
    budget: int = BUDGET_BYTES

    def adding(self, moment: Moment) -> "Snapshots":
        kept, spacing = list(self.moments), self.spacing
        while kept and kept[-1].epoch >= moment.epoch:
            kept.pop()
        if len(kept) > 1 and kept[-1].epoch // spacing == kept[-2].epoch // spacing:
            kept.pop()  # it was there only as the newest
        room = self.budget - moment.nbytes
        while len(kept) > 1 and (len(kept) >= MAX_MOMENTS or sum(m.nbytes for m in kept) > room):
            spacing *= 2
            kept = _first_of_each_stretch(kept, spacing)
        return Snapshots((*kept, moment), spacing, self.budget)

    def until(self, epoch: int) -> "Snapshots":
        """Without what came later. The room that this frees goes to closer snapshots."""
        kept = tuple(moment for moment in self.moments if moment.epoch <= epoch)
        shrunk = self.spacing * len(kept) // max(1, len(self.moments))
        power_of_two = 2 ** max(0, shrunk.bit_length() - 1)
        return Snapshots(kept, power_of_two, self.budget)


def _first_of_each_stretch(moments: list[Moment], spacing: int) -> list[Moment]:
    return [next(stretch) for _, stretch in groupby(moments, lambda each: each.epoch // spacing)]
