"""Edits to weights and biases. Most act on the selection, or on all when there is none."""

from collections.abc import Callable, Sequence
from functools import partial

from nnstudio.document.learning import running
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network import bulk
from nnstudio.network.coverage import Coverage, coverage, everything
from nnstudio.network.initialisers import SCHEMES
from nnstudio.network.model import Network
from nnstudio.network.parts import Bias, Edge, Part
from nnstudio.numerals import count_of
from nnstudio.ui.answering import submit
from nnstudio.ui.editor import Editor, on_network
from nnstudio.ui.operations import set_value


def take_typed(editor: Editor, part: Edge | Bias, value: float) -> None:
    """What is typed for a weight that an exercise hides is an answer, not an edit."""
    if part in editor.document.veil.hidden_weights:
        submit(editor, Quantity(Kind.WEIGHT, part), value)
    else:
        set_value(editor, part, value)


def chosen(editor: Editor) -> Sequence[Part]:
    return editor.selection or everything(editor.network)


def covered(editor: Editor) -> Coverage:
    return coverage(editor.network, chosen(editor))


def includes_hidden(values: Coverage, editor: Editor) -> bool:
    """Whether an exercise asks for one of these weights."""
    for edge in editor.document.veil.hidden_weights:
        mask = values.weights.get((edge.source, edge.target))
        if mask is not None and mask[edge.sender, edge.receiver]:
            return True
    return False


def describe(values: Coverage) -> str:
    """`12 weights and 3 biases`."""
    phrases = []
    if values.weight_count:
        phrases.append(count_of(values.weight_count, "weight"))
    if values.bias_count:
        phrases.append(count_of(values.bias_count, "bias", "biases"))
    return " and ".join(phrases) or "no weights"


def is_frozen(editor: Editor) -> bool | None:
    """None if only some of it is. Asked at every frame, so the usual answer comes cheaply."""
    network = editor.network
    if any(each.freeze_bias for each in network.layers) or any(
        each.frozen.any() for each in network.connections
    ):
        return covered(editor).frozen
    return False


def set_to(editor: Editor, value: float, *, weights: bool = True, biases: bool = True) -> None:
    edit = partial(bulk.set_to, value=value, weights=weights, biases=biases)
    if not weights or _spares_blanks(editor):
        _apply(editor, "Set weights" if weights else "Set biases", edit)


def round_to(editor: Editor, decimals: int) -> None:
    if _spares_blanks(editor):
        _apply(editor, "Round weights", partial(bulk.round_to, decimals=decimals))


def prune(editor: Editor, size: float) -> None:
    before = editor.network.weight_count
    if _spares_blanks(editor) and _apply(editor, "Prune weights", partial(bulk.prune, size=size)):
        editor.announced.emit(f"Removed {count_of(before - editor.network.weight_count, 'edge')}.")


def randomise(editor: Editor, scheme: str) -> None:
    label = f"Randomise ({SCHEMES[scheme]})"
    if editor.selection:
        _apply(editor, label, partial(bulk.randomise, scheme=scheme, seed=editor.rng))
    else:
        editor.apply(label, lambda document: running.randomise(document, editor.rng, scheme))
    if kept := covered(editor).frozen_count:
        editor.announced.emit(f"Kept {count_of(kept, 'frozen value')}.")


def freeze(editor: Editor, frozen: bool) -> None:
    values = covered(editor)
    able = values.freezable()
    verb = "Freeze" if frozen else "Unfreeze"
    rule = f"A layer's biases freeze together: select the layer to {verb.lower()} them."
    if not (able.weights or able.biases):
        editor.refused.emit(rule if values.biases else "The selection has no weights or biases.")
    elif _apply(editor, verb, partial(bulk.freeze, frozen=frozen)):
        done = f"{'Froze' if frozen else 'Unfroze'} {describe(able)}."
        editor.announced.emit(done if len(able.biases) == len(values.biases) else f"{done} {rule}")


def _spares_blanks(editor: Editor) -> bool:
    """Refuses if a hidden weight is covered: what became of it would give it away."""
    if editor.document.veil.hidden_weights and includes_hidden(covered(editor), editor):
        editor.refused.emit("That would give a hidden weight away. Find it first.")
        return False
    return True


def _apply(editor: Editor, label: str, edit: Callable[[Network, Sequence[Part]], Network]) -> bool:
    parts = chosen(editor)
    return editor.apply(label, on_network(lambda network: edit(network, parts)))
