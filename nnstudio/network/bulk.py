"""Edits to every weight and bias of a selection at once.

Missing edges stay missing. An edit that changes nothing returns the network that it was given.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, Mask, Seed
from nnstudio.network.coverage import Coverage, coverage
from nnstudio.network.initialisers import draw_weights
from nnstudio.network.model import Connection, Layer, Network
from nnstudio.network.parts import Bias, Block, Edge, Part, WholeConnection

MOST_DECIMALS = 12


def set_to(
    network: Network,
    parts: Iterable[Part],
    value: float,
    *,
    weights: bool = True,
    biases: bool = True,
) -> Network:
    covered = coverage(network, parts)
    chosen = Coverage(network, covered.weights if weights else {}, covered.biases if biases else {})
    return _mapped(chosen, lambda old: np.full_like(old, value))


def add_to(network: Network, parts: Iterable[Part], amount: float) -> Network:
    """Add as on paper: 0.1 + 0.2 gives 0.3. Numbers with many decimals keep them all."""

    def added(old: Array) -> Array:
        total = old + amount
        # A large number has fewer decimals to spare, since a float holds 15 digits in all.
        magnitudes = np.log10(np.maximum(np.abs(old), max(abs(amount), 1.0))).astype(int)
        for magnitude in np.flatnonzero(np.bincount(magnitudes)):  # each that occurs
            decimals = min(MOST_DECIMALS, max(13 - int(magnitude), 0))
            if _rounded(np.array(amount), decimals) == amount:
                is_short = (magnitudes == magnitude) & (_rounded(old, decimals) == old)
                total[is_short] = _rounded(total[is_short], decimals)
        return total

    with np.errstate(over="ignore", invalid="ignore"):  # the model refuses what is not finite
        return _mapped(coverage(network, parts), added)


def round_to(network: Network, parts: Iterable[Part], decimals: int) -> Network:
    if not 0 <= decimals <= MOST_DECIMALS:
        raise StudioError(f"Round to between 0 and {MOST_DECIMALS} decimals.")
    return _mapped(coverage(network, parts), lambda old: _rounded(old, decimals))


def randomise(
    network: Network, parts: Iterable[Part], scheme: str | None = None, seed: Seed = None
) -> Network:
    """Draw new weights, and leave frozen values alone.

    The biases of neurons and layers start again from 0. A bias chosen by itself is drawn.
    """
    parts = tuple(parts)
    rng = np.random.default_rng(seed)
    covered = coverage(network, parts)
    singled_out = coverage(network, (part for part in parts if isinstance(part, Bias))).biases

    def drawn(old: Connection, mask: Mask) -> Connection:
        new = draw_weights(network.sizes[old.source], network.layers[old.target], rng, scheme)
        return _with_weights(old, np.where(mask & ~old.frozen, new, old.weights))

    layers = list(network.layers)
    for at, mask in covered.biases.items():
        layer = layers[at]
        if layer.bias is None or layer.freeze_bias:
            continue
        bias = np.where(mask, 0.0, layer.bias)
        if at in singled_out:
            fan_in = sum(network.sizes[each.source] for each in network.incoming(at))
            row = draw_weights(max(fan_in, 1), layer, rng, scheme, rows=1)[0]
            bias = np.where(singled_out[at], row if bias.ndim else row[0], bias)
        if not np.array_equal(bias, layer.bias):
            layers[at] = replace(layer, bias=bias)
    return _rebuilt(covered, drawn, layers)


def prune(network: Network, parts: Iterable[Part], size: float) -> Network:
    """Remove the edges whose weight is nearer to 0 than `size`, unless they are frozen."""
    if size <= 0:
        raise StudioError("The size to prune below must be more than 0.")
    return _rebuilt(
        coverage(network, parts),
        lambda old, mask: _without(old, mask & ~old.frozen & (np.abs(old.weights) < size)),
    )


def remove(network: Network, parts: Iterable[Part]) -> Network:
    """Remove the edges of edges, blocks and connections. Other parts are ignored."""
    edges = (part for part in parts if isinstance(part, Edge | Block | WholeConnection))
    return _rebuilt(coverage(network, edges), _without)


def freeze(network: Network, parts: Iterable[Part], frozen: bool = True) -> Network:
    """A layer's biases freeze together, so they change only if all of them are chosen."""
    covered = coverage(network, parts).freezable()

    def held(old: Connection, mask: Mask) -> Connection:
        new = np.where(mask, frozen, old.frozen)
        if np.array_equal(new, old.frozen):
            return old
        return Connection.of(*old.ends, old.weights, old.present, new)

    layers = [
        replace(layer, freeze_bias=frozen)
        if at in covered.biases and layer.freeze_bias != frozen
        else layer
        for at, layer in enumerate(network.layers)
    ]
    return _rebuilt(covered, held, layers)


def _rounded(values: Array, decimals: int) -> Array:
    """Floats from 2⁵² up are whole already, and scaling them could overflow."""
    with np.errstate(over="ignore"):
        return np.where(np.abs(values) < 2.0**52, np.round(values, decimals) + 0.0, values)


def _mapped(covered: Coverage, change: Callable[[Array], Array]) -> Network:
    """Apply `change` to every covered weight and bias."""

    def changed(values: Array, mask: Mask) -> Array:
        new = values.copy()
        new[mask] = change(values[mask])
        return new

    layers = list(covered.network.layers)
    for at, mask in covered.biases.items():
        before = np.asarray(layers[at].bias)
        after = changed(before, mask)
        if not np.array_equal(after, before):
            layers[at] = replace(layers[at], bias=after)
    return _rebuilt(
        covered, lambda old, mask: _with_weights(old, changed(old.weights, mask)), layers
    )


def _with_weights(old: Connection, weights: Array) -> Connection:
    weights.flags.writeable = False  # spares a second copy of a large matrix
    return old if np.array_equal(weights, old.weights) else old.with_weights(weights)


def _without(old: Connection, mask: Mask) -> Connection:
    if not mask.any():
        return old
    return Connection.of(*old.ends, old.weights, old.present & ~mask, old.frozen)


def _rebuilt(
    covered: Coverage,
    change: Callable[[Connection, Mask], Connection],
    layers: Iterable[Layer] | None = None,
) -> Network:
    """Change each covered connection. One that has no edges left is dropped."""
    old = covered.network
    new_layers = old.layers if layers is None else tuple(layers)
    connections = tuple(
        change(each, covered.weights[each.ends]) if each.ends in covered.weights else each
        for each in old.connections
    )
    if (new_layers, connections) == (old.layers, old.connections):
        return old
    return Network(new_layers, tuple(each for each in connections if each.edge_count))
