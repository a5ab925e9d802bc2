"""Rows that edit everything selected at once."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import TypeVar

from nnstudio.network import edits, reshaping
from nnstudio.network.activations import ACTIVATIONS
from nnstudio.network.model import Network
from nnstudio.network.parts import (
    Annotation,
    Bias,
    Block,
    Edge,
    Neuron,
    WholeConnection,
    WholeLayer,
)
from nnstudio.numerals import count_of
from nnstudio.ui import operations
from nnstudio.ui.editor import on_network
from nnstudio.ui.inspector.form import HIDDEN, Form
from nnstudio.ui.weights import operations as weights
from nnstudio.ui.widgets.basics import Button

ACTIVATION_TITLES = [(each.name, each.title) for each in ACTIVATIONS.values()]
_T = TypeVar("_T")
_MIXED = "mixed"
_NOUNS = {
    WholeLayer: ("layer", "layers"),
    Neuron: ("neuron", "neurons"),
    Bias: ("bias", "biases"),
    WholeConnection: ("connection", "connections"),
    Edge: ("edge", "edges"),
    Block: ("block", "blocks"),
    Annotation: ("note", "notes"),
}


def several(form: Form) -> None:
    selection = form.editor.selection
    kinds = Counter(type(part) for part in selection)
    form.heading(f"{len(selection):,} SELECTED")
    form.note(", ".join(count_of(count, *_NOUNS[kind]) for kind, count in kinds.items()))
    if layers := [part.layer for part in selection if isinstance(part, WholeLayer)]:
        _layers(form, layers)
    if values(form):
        frozen(form)
    delete_button(form, "Delete")


def values(form: Form) -> bool:
    """A field for all the weights and one for all the biases. Returns whether there are any."""
    editor = form.editor
    covered = weights.covered(editor)

    def follow() -> None:
        nonlocal covered
        if covered.network is not editor.network:
            covered = weights.covered(editor)

    def covers_a_blank() -> bool:
        return weights.includes_hidden(covered, editor)

    def common_weight() -> float | None:
        return None if covers_a_blank() else covered.common_weight()

    def common_bias() -> float | None:
        return covered.common_bias()

    form.on_refresh(follow)
    shown = form.number(
        "All weights",
        common_weight,
        partial(weights.set_to, editor, biases=False),
        absent=lambda: HIDDEN if covers_a_blank() else _MIXED,
    )
    form.show_only_when(shown, lambda: bool(covered.weights))
    shown = form.number(
        "All biases", common_bias, partial(weights.set_to, editor, weights=False), absent=_MIXED
    )
    form.show_only_when(shown, lambda: bool(covered.biases))
    return bool(covered.weights or covered.biases)


def frozen(form: Form) -> None:
    editor = form.editor
    form.check("Frozen", partial(weights.is_frozen, editor), partial(weights.freeze, editor))


def delete_button(form: Form, text: str) -> None:
    delete = partial(operations.delete_selection, form.editor)
    form.buttons(Button(text, delete, icon_name="delete-outline"))


def _layers(form: Form, chosen: list[int]) -> None:
    editor = form.editor
    computing = [at for at in chosen if at]

    def for_each(label: str, layers: list[int], edit: Callable[[Network, int], Network]) -> None:
        editor.apply(label, on_network(lambda network: reduce(edit, layers, network)))

    def resize(size: int) -> None:
        def resized(network: Network, at: int) -> Network:
            return reshaping.resize_layer(network, at, size, editor.rng)

        # Shrinking first keeps every step within the limits if the result is.
        order = sorted(chosen, key=lambda at: -editor.network.sizes[at])
        for_each("Resize layers", order, resized)

    def activate(name: str) -> None:
        def activated(network: Network, at: int) -> Network:
            is_so = network.layers[at].activation == name
            return network if is_so else edits.set_activation(network, at, name)

        for_each("Set activation", computing, activated)

    def size() -> int | None:
        return _common(editor.network.sizes[at] for at in chosen)

    def activation() -> str | None:
        return _common(editor.network.layers[at].activation for at in computing)

    form.number("Neurons", size, resize, absent=_MIXED, whole=True)
    if computing:
        form.choice("Activation", ACTIVATION_TITLES, activation, activate, absent=_MIXED)


def _common(items: Iterable[_T]) -> _T | None:
    distinct = set(items)
    return distinct.pop() if len(distinct) == 1 else None
