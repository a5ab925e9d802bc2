"""One check for each kind of trouble. Each would rather miss a mild case than cry wolf."""

from collections.abc import Callable, Collection

import numpy as np

from nnstudio.errors import StudioError
from nnstudio.network.arrays import Array, Indices
from nnstudio.network.losses import CROSS_ENTROPY, loss_for
from nnstudio.network.model import Layer
from nnstudio.network.parts import Neuron, WholeLayer
from nnstudio.network.trace import trace
from nnstudio.numerals import format_significant
from nnstudio.training.diagnosis.evidence import Evidence, Finding, Kind, unexplained
from nnstudio.training.diagnosis.probe import can_learn
from nnstudio.training.diagnosis.symptoms import dead_neurons, is_saturated, twins

DEEP = 10  # hidden layers, which is more than anyone types from a textbook
FIRM_L2 = 0.01  # a penalty under which more of it is no longer the answer to overfitting
_RECENT = 10  # points of the loss curve
_RANGES = {  # of the activations that cannot give every value
    "sigmoid": (0, 1),
    "softmax": (0, 1),
    "step": (0, 1),
    "tanh": (-1, 1),
    "sine": (-1, 1),
    "relu": (0, np.inf),
    "softplus": (0, np.inf),
}


def diagnose(evidence: Evidence, ignored: Collection[Kind] = ()) -> Finding | None:
    """The most important finding. Without data, only a signal that has died out is reported."""
    kinds = _CHECKS if evidence.probe.has_targets else [Kind.VANISHING_GRADIENTS]
    with np.errstate(all="ignore"):
        findings = (_CHECKS[kind](evidence) for kind in kinds if kind not in ignored)
        return next(filter(None, findings), None)


def is_defined(loss: str | None, output: Layer) -> bool:
    try:
        loss_for(loss, output.activation)
    except StudioError:
        return False
    return True


def _divergence(evidence: Evidence) -> Finding | None:
    if not evidence.diverged and (not _has_exploded(evidence.curve[:, 1]) or evidence.fits):
        return None
    rate = format_significant(evidence.settings.learning_rate)
    return Finding(Kind.DIVERGENCE, f"The loss has exploded: a learning rate of {rate} overshoots.")


def _has_exploded(losses: Array) -> bool:
    if len(losses) < 2 or losses[-1] <= losses[0]:
        return False
    far_above, recent = 3 * losses[0], losses[-_RECENT:]
    from_the_start = losses[1] > far_above and losses[-1] > far_above
    leaps = (recent[1:] > recent[:-1]) & (recent[1:] > far_above)
    return bool(from_the_start or leaps.sum() >= 2)  # one leap may be the user's own edit


def _unsuited_loss(evidence: Evidence) -> Finding | None:
    descent, output = evidence.probe.descent, evidence.network.layers[-1]
    loss, targets, title = evidence.settings.loss, descent.targets, output.function.title
    low, high = _RANGES.get(output.activation, (-np.inf, np.inf))
    sure_but_wrong = (np.abs(descent.trace.a[-1] - targets) > 0.98).any(axis=1)
    if not is_defined(loss, output):
        text = f"Cross-entropy needs probabilities, but the output layer is {title}."
    elif (output.activation, output.size) == ("softmax", 1):
        text = "Softmax over one output is always 1, so the loss cannot fall."
    elif np.mean((targets < low - 0.05) | (targets > high + 0.05)) > 0.1:
        text = f"A {title} output cannot reach many of the targets."
    elif (
        evidence.classifies
        and output.activation in ("sigmoid", "softmax")
        and descent.loss.name != CROSS_ENTROPY.name
        and sure_but_wrong.mean() >= 0.25
    ):
        text = f"{descent.loss.title} barely moves a sure but wrong {title}."
    else:
        return None
    return Finding(Kind.UNSUITED_LOSS, text, (WholeLayer(len(evidence.network.layers) - 1),))


def _step(evidence: Evidence) -> Finding | None:
    network = evidence.network
    steps = [
        at
        for at, layer in enumerate(network.layers)
        if layer.activation == "step" and can_learn(network, at).any()
    ]
    if not steps or evidence.fits:
        return None
    text = f"Step has no slope, so no gradient passes {evidence.names.layer_phrase(steps[-1])}."
    return Finding(Kind.STEP, text, tuple(map(WholeLayer, steps)))


def _identical_neurons(evidence: Evidence) -> Finding | None:
    for at in evidence.suspects:
        found = twins(evidence.network, at)
        if len(found) >= max(2, evidence.network.sizes[at] / 2):
            place = evidence.names.layer_phrase(at)
            text = f"{len(found):,} neurons of {place} are identical, so they learn the same thing."
            return Finding(Kind.IDENTICAL_NEURONS, text, _neurons(at, found))
    return None


def _saturation(evidence: Evidence) -> Finding | None:
    network, z = evidence.network, evidence.probe.descent.trace.z
    for at in evidence.suspects:
        layer = network.layers[at]
        if is_saturated(layer, z[at]) and can_learn(network, at).any():
            place = evidence.names.layer_phrase(at)
            text = f"{layer.function.title} is saturated in {place}: its slope is almost 0."
            return Finding(Kind.SATURATION, text, (WholeLayer(at),))
    return None


def _vanishing_gradients(evidence: Evidence) -> Finding | None:
    network, probe, depth = evidence.network, evidence.probe, len(evidence.hidden)
    last = len(network.layers) - 1
    if depth < (3 if probe.has_targets else DEEP) or (probe.has_targets and evidence.fits):
        return None
    if network.connection(1, last) or not can_learn(network, 1).any():
        return None
    first, final = probe.gradient_sizes[1], probe.gradient_sizes[last]
    if not first < final * (1e-3 if evidence.stalled else 1e-4):
        return None
    place = evidence.names.layer_phrase(1)
    if first == 0 and depth < DEEP:
        return None  # it is cut off, not fading, and another check says by what
    if not probe.has_targets:
        text = f"The signal dies out on its way through {depth:,} layers."
    elif first == 0:
        text = f"The gradient vanishes: none of it reaches {place}."
    else:
        text = f"The gradient vanishes: almost none of it reaches {place}."
    return Finding(Kind.VANISHING_GRADIENTS, text, (WholeLayer(1),))


def _dead_relus(evidence: Evidence) -> Finding | None:
    network, z = evidence.network, evidence.probe.descent.trace.z
    # A healthy layer has some dead neurons too.
    share = 0.5 if evidence.stalled else 0.8
    for at in evidence.suspects:
        dead, size = dead_neurons(network, at, z[at]), network.sizes[at]
        if len(dead) >= share * size:
            place = evidence.names.layer_phrase(at)
            text = f"Dead ReLUs in {place}: {len(dead):,} of {size:,} give only 0 and cannot learn."
            return Finding(Kind.DEAD_RELUS, text, _neurons(at, dead))
    return None


def _overfitting(evidence: Evidence) -> Finding | None:
    curve, test, descent = evidence.curve, evidence.test, evidence.probe.descent
    if not test or len(curve) < 3 * _RECENT or evidence.settings.l2 >= FIRM_L2:
        return None
    # Means over a window, since one lucky or unlucky epoch says nothing.
    train_loss, test_loss = (
        np.convolve(curve[:, column], np.full(_RECENT, 1 / _RECENT), "valid") for column in (1, 2)
    )
    best = int(np.argmin(test_loss))
    has_turned = curve[-_RECENT:, 2].min() > 1.3 * test_loss[best]
    if not (has_turned and train_loss[-1] < 0.8 * train_loss[best]):
        return None
    # Cross-entropy also rises when a good classifier merely grows surer of its few mistakes.
    on_test = unexplained(trace(evidence.network, test.inputs).a[-1], test.targets)
    gap = on_test - unexplained(descent.trace.a[-1], descent.targets)
    if not gap > (0.45 if evidence.classifies else 0.15):
        return None
    epoch = int(curve[best + np.argmin(curve[best : best + _RECENT, 2]), 0])
    text = f"Overfitting: since epoch {epoch:,} the test loss rises as the train loss falls."
    return Finding(Kind.OVERFITTING, text)


def _neurons(layer: int, indices: Indices) -> tuple[Neuron, ...]:
    return tuple(Neuron(layer, index) for index in indices.tolist())


# Causes come before the symptoms that they bring about.
_CHECKS: dict[Kind, Callable[[Evidence], Finding | None]] = {
    Kind.DIVERGENCE: _divergence,
    Kind.UNSUITED_LOSS: _unsuited_loss,
    Kind.STEP: _step,
    Kind.IDENTICAL_NEURONS: _identical_neurons,
    Kind.SATURATION: _saturation,
    Kind.VANISHING_GRADIENTS: _vanishing_gradients,
    Kind.DEAD_RELUS: _dead_relus,
    Kind.OVERFITTING: _overfitting,
}
