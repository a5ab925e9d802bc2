"""A target for the current input, and the one gradient step towards it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnstudio.data.encoding import class_indices
from nnstudio.data.features import OneHot, Scaled
from nnstudio.document.document import Document
from nnstudio.document.learning import feeding
from nnstudio.errors import StudioError
from nnstudio.explain.quantities import BACKWARD_KINDS
from nnstudio.network.losses import loss_for
from nnstudio.numerals import count_of, listed


def obstacle(document: Document) -> str | None:
    """Why no target would give a backward pass, if none would."""
    if len(document.network.layers) < 2:
        return "A backward pass needs an output layer."
    try:
        loss_for(document.training.loss, document.network.layers[-1].activation)
    except StudioError as error:
        return str(error)
    return None


def has_descent(document: Document) -> bool:
    """Whether there is a `current_descent`, without the cost of computing it."""
    return obstacle(document) is None and len(document.target) == document.network.sizes[-1]


def with_first_target(document: Document) -> Document:
    """The data's answer if the current input is one of its rows, or else a target to be edited."""
    if len(document.network.layers) < 2:
        raise StudioError("A backward pass needs an output layer.")
    # Softmax outputs add up to 1, and against all zeros their cross-entropy is always 0.
    first = 1.0 if _ends_in_softmax(document) else 0.0
    others = (0.0,) * (document.network.sizes[-1] - 1)
    return with_target_of_row(replace(document, target=(first, *others)))


def with_target_of_row(document: Document) -> Document:
    """If there is a target and the current input is a row of the data, aim at that row's answer."""
    if not document.target or document.data is None or feeding.misfit(document):
        return document
    columns = feeding.encoding_in_use(document).input_columns
    rows = document.data.table.rows_holding(columns, document.current_case)
    return feeding.with_sample(document, int(rows[0])) if len(rows) else document


def is_asked_about(document: Document) -> bool:
    """Whether an exercise hides part of the backward pass, even if there is none just now."""
    return document.exercise is not None and not BACKWARD_KINDS.isdisjoint(document.exercise.hide)


def why_target_stays(document: Document) -> str | None:
    if document.target and is_asked_about(document):
        return "The exercise asks about the backward pass, which needs the target. End it first."
    return None


def without_target(document: Document) -> Document:
    if reason := why_target_stays(document):
        raise StudioError(reason)
    return replace(document, target=()) if document.target else document


def with_target(document: Document, wanted: Sequence[float] | str) -> Document:
    """Aim at a classifier's class, or at a value for each output in the data's own units."""
    if isinstance(wanted, str):
        target = _class_target(document, wanted)
    else:
        outputs = document.network.sizes[-1] if document.network.layers else 0
        if len(wanted) != outputs:
            raise StudioError(
                f"The network has {count_of(outputs, 'output')}, "
                f"but the target has {count_of(len(wanted), 'value')}."
            )
        target = tuple(_encoded(document, at, value) for at, value in enumerate(wanted))
    return document if target == document.target else replace(document, target=target)


def with_target_value(document: Document, output: int, value: float) -> Document:
    """Change what one output should give, in the data's own units.

    Softmax outputs add up to 1, so a target of 1 leaves nothing for the others.
    """
    encoded = _encoded(document, output, value)
    takes_all = encoded == 1 and _ends_in_softmax(document)
    target = [0.0] * len(document.target) if takes_all else list(document.target)
    target[output] = encoded
    return replace(document, target=tuple(target))


def target_output(document: Document) -> int | None:
    """The softmax output that the target picks, if it is 1 there and 0 elsewhere."""
    target = document.target
    is_one_hot = 1 in target and target.count(0) == len(target) - 1
    return target.index(1) if is_one_hot and _ends_in_softmax(document) else None


def unreachable_total(document: Document) -> float | None:
    """What the target adds up to, if softmax outputs are aimed at it and that is not 1."""
    total = sum(document.target)
    return total if _ends_in_softmax(document) and not math.isclose(total, 1) else None


def target_value(document: Document, output: int) -> float:
    """What one output should give, in the data's own units."""
    feature = _scaling(document, output)
    return document.target[output] * feature.scale + feature.mean


def target_class(document: Document) -> str | None:
    """The class that the target stands for, if it stands for exactly one."""
    classes, target = document.encoding.classes if document.encoding else (), document.target
    if not (classes and target):
        return None
    name = classes[int(class_indices(np.array([target]))[0])]
    return name if _class_target(document, name) == target else None


def apply_step(document: Document) -> Document:
    """Take the weights and biases that the backward pass arrives at."""
    if not document.target:
        raise StudioError("Set a target first: a gradient step needs one to aim at.")
    descent = document.current_descent
    if descent is None:
        descent = document.descend([document.current_case], [document.target])  # raises the reason
    return document.with_network(descent.stepped)


def _ends_in_softmax(document: Document) -> bool:
    return document.network.layers[-1].activation == "softmax"


def _class_target(document: Document, name: str) -> tuple[float, ...]:
    encoding = document.encoding
    if encoding is None or not encoding.classes:
        raise StudioError("The network has no named classes. Give a number for each output.")
    if name not in encoding.classes:
        raise StudioError(f"The class is one of {listed(encoding.classes)}, not “{name[:40]}”.")
    return tuple(float(isinstance(f, OneHot) and f.category == name) for f in encoding.outputs)


def _scaling(document: Document, output: int) -> Scaled:
    feature = document.encoding.outputs[output] if document.encoding else None
    return feature if isinstance(feature, Scaled) else Scaled("")


def _encoded(document: Document, output: int, value: float) -> float:
    feature = _scaling(document, output)
    encoded = (float(value) - feature.mean) / feature.scale
    if not math.isfinite(encoded):
        raise StudioError("A target must be a finite number, also once it is scaled.")
    return encoded
