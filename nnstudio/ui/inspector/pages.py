"""Which rows the inspector shows for each kind of selection."""

from functools import partial
from textwrap import shorten

from nnstudio.data.features import Dated, Derived, Feature, OneHot, Scaled
from nnstudio.data.values import GAP, OTHER, Cell
from nnstudio.explain.quantities import Kind, Quantity
from nnstudio.network import edits
from nnstudio.network.model import BiasKind, Layer
from nnstudio.network.naming import Names
from nnstudio.network.parts import (
    Annotation,
    Bias,
    Block,
    Edge,
    Neuron,
    WholeConnection,
    WholeLayer,
    value_of,
)
from nnstudio.numerals import format_number
from nnstudio.ui import operations
from nnstudio.ui.editor import Editor, on_network
from nnstudio.ui.inspector import groups
from nnstudio.ui.inspector.form import HIDDEN, Form, Text
from nnstudio.ui.weights.operations import take_typed

_NOTE_PREVIEW = 200
_BIAS_KINDS = (("each", "One per neuron"), ("shared", "One, shared"), ("none", "None"))


def structure(editor: Editor) -> object:
    """All that decides which rows there are. While it stays equal, a form can be kept."""
    network, encoding = editor.network, editor.document.encoding
    match editor.selection:
        case ():
            return network.sizes[:1], encoding
        case (Neuron(layer) | Bias(layer),):
            arriving = [(each.source, len(each.weights)) for each in network.incoming(layer)]
            return editor.selection, arriving, encoding
        case _:
            return editor.selection


def fill(form: Form) -> None:
    match form.editor.selection:
        case ():
            _document(form)
        case (Neuron(0) as neuron,):
            _input_neuron(form, neuron)
        case (Neuron(layer, index) | Bias(layer, index),):
            _neuron(form, Neuron(layer, index))
        case (WholeLayer(layer),):
            _layer(form, layer)
        case (Edge() as edge,):
            _edge(form, edge)
        case (WholeConnection(source, target),):
            _connection(form, source, target)
        case (Block() as block,):
            _block(form, block)
        case (Annotation(key),):
            _note(form, key)
        case _:
            groups.several(form)


def _document(form: Form) -> None:
    editor = form.editor
    if editor.network.layers:
        form.heading("INPUTS")
        for position in form.page_of(len(editor.document.current_case)):
            _input(form, partial(_input_name, editor, position), position)
    else:
        form.note("What you select on the canvas is shown here.")


def _input_name(editor: Editor, position: int) -> str:
    encoding = editor.document.encoding
    return encoding.input_columns[position] if encoding else _names(editor).neuron(0, position)


def _input(form: Form, name: Text, position: int) -> None:
    editor = form.editor
    encoding = editor.document.encoding
    write = partial(operations.set_input, editor, position)

    def read() -> Cell:
        return editor.document.current_case[position]

    if encoding is None:
        form.number(name, lambda: None if read() == GAP else float(read()), write)
    elif categories := encoding.categories.get(column := encoding.input_columns[position]):
        options = [*((each, each) for each in categories), (GAP, "(missing)")]
        form.choice(name, options, read, write, absent=OTHER)
    else:
        form.cell(name, encoding.input_kinds[column], read, write)


def _input_neuron(form: Form, neuron: Neuron) -> None:
    editor = form.editor
    _neuron_name(form, neuron)
    _input(form, "Value", editor.document.case_position(neuron.index))
    if encoding := editor.document.encoding:
        form.result("Enters as", partial(_computed, editor, Kind.ACTIVATION, neuron))
        form.note(_recipe(encoding.inputs[neuron.index]))


def _recipe(feature: Feature) -> str:
    """How an input neuron's number is made."""
    match feature:
        case OneHot(column=column, category=category):
            return f"1 where {column} is {category}, else 0"
        case Derived(column=column, function=function, other=other):
            columns = f"{column} and {other}" if other else column
            return f"An extra feature: the {function} of {columns}, not scaled"
        case Dated(period=float(days), wave=wave, cycle=cycle):
            angle = f"2π × days since 1970 / {format_number(days, 4)}"
            return f"The date's place in the {cycle}: {wave}({angle})"
        case Scaled(mean=mean, scale=scale) | Dated(mean=mean, scale=scale):
            value = "days since 1970" if isinstance(feature, Dated) else "value"
            shift = f"{'+' if mean < 0 else '−'} {format_number(abs(mean), 6)}"
            return f"Scaled: ({value} {shift}) / {format_number(scale, 6)}"


def _neuron(form: Form, neuron: Neuron) -> None:
    editor = form.editor

    def bias_name() -> str:
        shared = editor.network.layers[neuron.layer].bias_kind == "shared"
        return "Shared bias" if shared else "Bias"

    def name_of(sender: Neuron) -> str:
        return _names(editor).neuron(sender.layer, sender.index)

    _neuron_name(form, neuron)
    _value(form, bias_name, Bias(neuron.layer, neuron.index))
    form.result("Weighted sum z", partial(_computed, editor, Kind.SUM, neuron))
    form.result("Activation a", partial(_computed, editor, Kind.ACTIVATION, neuron))
    senders = [
        (connection.source, index)
        for connection in editor.network.incoming(neuron.layer)
        for index in range(len(connection.weights))
    ]
    if senders:
        form.heading("WEIGHTS FROM")
    for at in form.page_of(len(senders)):
        sender = Neuron(*senders[at])
        _value(form, partial(name_of, sender), Edge.between(sender, neuron))


def _neuron_name(form: Form, neuron: Neuron) -> None:
    editor, layer, index = form.editor, neuron.layer, neuron.index
    form.heading(lambda: f"{'NEURON' if layer else 'INPUT'}  {_names(editor).neuron(layer, index)}")
    form.text(
        "Name",
        lambda: editor.network.layers[layer].labels[index],
        partial(operations.rename, editor, neuron),
        default=lambda: _names(editor).symbol(layer, index),
    )


def _layer(form: Form, index: int) -> None:
    editor = form.editor

    def layer() -> Layer:
        return editor.network.layers[index]

    def set_alpha(alpha: float) -> None:
        name = layer().activation
        change = partial(edits.set_activation, layer=index, name=name, alpha=alpha)
        editor.apply("Change alpha", on_network(change))

    def set_bias_kind(kind: BiasKind) -> None:
        change = partial(edits.set_bias_kind, layer=index, kind=kind)
        editor.apply("Change kind of bias", on_network(change))

    form.heading(lambda: f"LAYER  {_names(editor).layer(index)}")
    rename = partial(operations.rename, editor, WholeLayer(index))
    form.text("Name", lambda: layer().name, rename, default=lambda: _names(editor).layer(index))
    resize = partial(operations.resize_layer, editor, index)
    form.number("Neurons", lambda: layer().size, resize, whole=True)
    if index == 0:
        form.note("The input layer has no activation or bias.")
        return
    activate = partial(operations.set_activation, editor, index)
    form.choice("Activation", groups.ACTIVATION_TITLES, lambda: layer().activation, activate)
    alpha = form.number("Alpha α", lambda: layer().effective_alpha, set_alpha)
    form.show_only_when(alpha, lambda: layer().function.default_alpha is not None)
    form.choice("Bias", _BIAS_KINDS, lambda: layer().bias_kind, set_bias_kind)
    groups.frozen(form)
    form.note(lambda: f"a = {layer().function.definition}")


def _edge(form: Form, edge: Edge) -> None:
    editor = form.editor
    sent = partial(_computed, editor, Kind.ACTIVATION, edge.start)

    def product() -> float | None:
        value, weight = sent(), _visible_value(editor, edge)
        return None if value is None or weight is None else value * weight

    form.heading(lambda: _names(editor).part(edge).replace("edge", "EDGE ", 1))
    _value(form, "Weight", edge)
    groups.frozen(form)
    form.result("Value sent", sent)
    form.result("Weight × value", product)
    groups.delete_button(form, "Delete edge")


def _connection(form: Form, source: int, target: int) -> None:
    editor = form.editor

    def shape() -> str:
        return f"{editor.network.sizes[source]:,} × {editor.network.sizes[target]:,}"

    def count() -> str:
        connection = editor.network.connection(source, target)
        return f"{connection.edge_count if connection else 0:,}"

    part = WholeConnection(source, target)
    form.heading(lambda: _names(editor).part(part).replace("connection", "CONNECTION ", 1))
    form.fact("Senders × receivers", shape)
    form.fact("Weights", count)
    groups.values(form)
    groups.frozen(form)
    groups.delete_button(form, "Delete connection")


def _block(form: Form, block: Block) -> None:
    editor = form.editor
    form.heading(lambda: _names(editor).part(block).replace("block of", "BLOCK ", 1))
    for name, span in (("Senders", block.senders), ("Receivers", block.receivers)):
        form.fact(name, f"{span.start + 1:,} to {span.stop:,}")
    groups.values(form)
    groups.frozen(form)
    groups.delete_button(form, "Delete edges")


def _note(form: Form, key: int) -> None:
    def text() -> str:
        note = form.editor.document.layout.note(key)
        return shorten(note.text, _NOTE_PREVIEW, placeholder="…") if note else ""

    form.heading("NOTE")
    form.note(text)
    form.note("Double-click the note on the canvas to edit it.")
    groups.delete_button(form, "Delete note")


def _value(form: Form, name: Text, part: Edge | Bias) -> None:
    """Typing into the empty field of a missing edge or bias creates it.

    Typing into that of a hidden weight answers it.
    """
    editor = form.editor

    def absent() -> str:
        if part in editor.document.veil.hidden_weights:
            return HIDDEN
        return "no edge" if isinstance(part, Edge) else "none"

    write = partial(take_typed, editor, part)
    form.number(name, partial(_visible_value, editor, part), write, part=part, absent=absent)


def _visible_value(editor: Editor, part: Edge | Bias) -> float | None:
    return None if part in editor.document.veil.hidden_weights else value_of(editor.network, part)


def _computed(editor: Editor, kind: Kind, neuron: Neuron) -> float | None:
    if editor.document.veil.hides(Quantity(kind, neuron)):
        return None
    trace = editor.document.current_trace
    assert trace is not None  # a network with a neuron has a trace
    return float((trace.z if kind is Kind.SUM else trace.a)[neuron.layer][0, neuron.index])


def _names(editor: Editor) -> Names:
    return editor.document.names
