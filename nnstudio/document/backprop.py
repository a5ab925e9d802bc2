"""A target for the current input, and the one gradient step towards it."""

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.network.losses import loss_for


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
