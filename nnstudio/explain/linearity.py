"""Why nonlinearity matters: linear layers in a row do no more than one would."""

from dataclasses import dataclass, replace

import numpy as np

from nnstudio.explain.formula import Atom, Role
from nnstudio.explain.matrices import FEWEST, Block, abridge, as_column, grid
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.explain.working import Working
from nnstudio.network.arrays import Array
from nnstudio.network.model import Network
from nnstudio.network.naming import Names


@dataclass(frozen=True)
class LinearRun:
    """Two or more linear layers, which take nothing but the values of layer `source`."""

    network: Network
    source: int
    last: int

    @property
    def layers(self) -> range:
        return range(self.source + 1, self.last + 1)

    def collapsed(self, receivers: list[int]) -> tuple[Array, Array]:
        """The one matrix (a row a sender) and the bias, for these neurons of the last layer."""
        sizes = self.network.sizes
        effect = {at: np.zeros((sizes[at], len(receivers))) for at in (self.source, *self.layers)}
        effect[self.last][receivers, range(len(receivers))] = 1
        bias = np.zeros(len(receivers))
        with np.errstate(all="ignore"):
            for at in reversed(self.layers):
                if (own := self.network.layers[at].bias) is not None:
                    bias += np.broadcast_to(own, sizes[at]) @ effect[at]
                for connection in self.network.incoming(at):
                    effect[connection.source] += connection.weights @ effect[at]
        return effect[self.source], bias

    def hint(self, names: Names) -> str:
        first, last = names.layer_phrase(self.source + 1), names.layer_phrase(self.last)
        which = f"{first} and {last}" if len(self.layers) == 2 else f"all from {first} to {last}"
        return (
            f"{which[0].upper()}{which[1:]} are linear, so they amount to the one "
            f"{names.shape(self.source, self.last)} matrix shown here. "
            "Depth adds nothing without a nonlinear activation, such as ReLU, between them."
        )

    def blocks(self, working: Working, most_rows: int, most_columns: int) -> list[Block]:
        names, sizes, veil = working.names, self.network.sizes, working.veil
        if names.rows_receive:
            receivers, senders = most_rows, most_columns
        else:  # the bias stands beneath the matrix
            receivers, senders = most_columns, max(FEWEST, most_rows - 1)
        rows, columns = abridge(sizes[self.last], receivers), abridge(sizes[self.source], senders)
        shown = [row for row in rows if row is not None]
        matrix, bias = self.collapsed(shown)
        hidden = [Quantity(Kind.WEIGHT, edge) for edge in (veil.hidden_weights if veil else ())]

        def weight(row: int, column: int) -> Atom:
            return working.number(
                matrix[column, shown.index(row)], role=Role.WEIGHT, reveals=hidden
            )

        shape = names.shape(self.source, self.last)
        blocks = [Block("as one matrix", grid(rows, columns, weight), shape=shape)]
        if any(self.network.layers[at].bias is not None for at in self.layers):
            cells = as_column(
                rows, lambda at: working.number(bias[shown.index(at)], reveals=hidden)
            )
            blocks.append(Block("bias", cells, sign=" "))
        if names.rows_receive:
            return blocks
        return [replace(block.transposed(), under=at > 0) for at, block in enumerate(blocks)]


def linear_run(network: Network) -> LinearRun | None:
    """The first run of linear layers, taken as far as it goes."""
    for source in range(len(network.layers) - 2):
        last = source
        while last + 1 < len(network.layers) and _continues(network, source, last + 1):
            last += 1
        if last - source >= 2:
            return LinearRun(network, source, last)
    return None


def _continues(network: Network, source: int, layer: int) -> bool:
    if network.layers[layer].activation != "linear":
        return False
    senders = [connection.source for connection in network.incoming(layer)]
    return layer - 1 in senders and min(senders) >= source
