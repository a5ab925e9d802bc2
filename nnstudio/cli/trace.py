"""`nnstudio trace`"""

from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from nnstudio.cli.common import about_option, file_argument, json_option, parse_case
from nnstudio.cli.printing import plain_number, print_json, print_lines, print_table
from nnstudio.document.document import Document
from nnstudio.document.learning.jobs import with_settings
from nnstudio.document.lessons import backprop
from nnstudio.errors import StudioError
from nnstudio.exchange.opening import open_network
from nnstudio.explain.backward import explain_backward
from nnstudio.explain.steps import Room, explain_step
from nnstudio.explain.timeline import Grain, Phase, Timeline
from nnstudio.explain.working import Working
from nnstudio.network.arrays import Array
from nnstudio.network.descent import Descent
from nnstudio.network.losses import LOSSES
from nnstudio.network.model import Connection
from nnstudio.network.naming import Names
from nnstudio.network.trace import Trace
from nnstudio.numerals import parse_number

_ROOM = Room(terms=32, equations=32)
_FEWEST_DECIMALS = 6


@click.command()
@file_argument
@click.option(
    "--input",
    "inputs",
    metavar="2,3",
    multiple=True,  # click would otherwise keep the last of several, silently
    required=True,
    help="One row of values, in the data's own units.",
)
@click.option(
    "--target",
    metavar="1,0",
    help="Add one plain gradient step towards these outputs, or towards a class by its name.",
)
@click.option("--loss", type=click.Choice(list(LOSSES)), help="Default: the file's.")
@click.option("--learning-rate", metavar="R", help="Default: the file's.")
@json_option
def trace(
    file: Path,
    inputs: tuple[str, ...],
    target: str | None,
    loss: str | None,
    learning_rate: str | None,
    as_json: bool,
) -> None:
    """Print each neuron's weighted sum z and activation a, or work through a gradient step."""
    if len(inputs) > 1:
        raise click.UsageError("trace follows one --input. For several, use predict.")
    if target is None and (loss, learning_rate) != (None, None):
        raise click.UsageError("--loss and --learning-rate need a --target.")
    document = open_network(file)
    case = parse_case(document, inputs[0])
    values = document.trace([case])
    _refuse_overflow(document.names, values)
    if target is not None:
        document = _aimed(replace(document, case=tuple(case)), target, loss, learning_rate)
        descent = document.descend([case], [document.target])
        _refuse_backward_overflow(descent)
        if as_json:
            print_json(_descent_json(descent))
        else:
            _print_solution(document, descent)
    elif as_json:
        print_json({"layers": _layers_json(values)})
    else:
        for at in range(len(values.a)):
            _print_layer(document.names, values, at)


def _aimed(document: Document, target: str, loss: str | None, rate: str | None) -> Document:
    document = with_settings(document, loss=loss or document.training.loss)
    if problem := backprop.obstacle(document):
        raise StudioError(problem)
    if rate is not None:
        with about_option("--learning-rate", rate):
            document = with_settings(document, learning_rate=parse_number(rate))
    with about_option("--target", target):
        return backprop.with_target(document, _parse_target(document, target))


def _parse_target(document: Document, text: str) -> list[float] | str:
    """A class's name comes first, since it may look like a number."""
    classes = document.encoding.classes if document.encoding else ()
    if text.strip() in classes:
        return text.strip()
    try:
        return [parse_number(word) for word in text.split(",")]
    except StudioError:
        if classes and "," not in text:
            return text  # to be refused with the names that there are
        raise


def _layers_json(values: Trace) -> list[dict[str, object]]:
    return [
        {"z": z[0].tolist() if at else None, "a": a[0].tolist()}
        for at, (z, a) in enumerate(zip(values.z, values.a, strict=True))
    ]


def _descent_json(descent: Descent) -> dict[str, object]:
    stepped, layers = descent.stepped, _layers_json(descent.trace)
    for at, layer in enumerate(stepped.layers):
        layers[at]["delta"] = (descent.delta[at][0] + 0.0).tolist() if at else None
        layers[at]["new_bias"] = None if layer.bias is None else layer.bias.tolist()
    connections = [
        {
            "from": connection.source,
            "to": connection.target,
            "gradient": _with_nulls(connection, gradient),
            "new_weights": _with_nulls(connection, connection.weights),
        }
        for connection, gradient in zip(stepped.connections, descent.gradients.weights, strict=True)
    ]
    return {"loss": descent.loss_before, "layers": layers, "connections": connections}


def _with_nulls(connection: Connection, matrix: Array) -> object:
    cells = (matrix + 0.0).astype(object)
    cells[~connection.present] = None
    return cells.tolist()


def _print_solution(document: Document, descent: Descent) -> None:
    decimals = max(document.decimals, _FEWEST_DECIMALS)
    working = Working(descent.trace, document.names, decimals, document.encoding, document.case)
    timeline = Timeline(document.network, Grain.suiting(document.network), backward=True)
    said: set[str] = set()
    for position in range(len(timeline)):
        step, following = timeline[position], timeline.after(position)
        if step.is_backward:
            explanation = explain_backward(working, descent, step, following, _ROOM)
        else:
            explanation = explain_step(working, step, following, _ROOM)
        if step.phase in (Phase.GRADIENT, Phase.UPDATE) and explanation.equations:
            remark = explanation.remark  # a general rule, which one page needs only once
            explanation = replace(explanation, remark="" if remark in said else remark)
            said.add(remark)
        if position:
            print_lines()
        title, *lines = str(replace(explanation, outlook="")).split("\n")
        print_lines(title, *(f"  {line}" for line in lines))


def _refuse_backward_overflow(descent: Descent) -> None:
    values = (np.array(descent.loss_before), descent.gradient, *descent.delta)
    if not all(np.isfinite(each).all() for each in values):
        raise StudioError("Overflow in the backward pass: a value passed 1.8e308.")


def _refuse_overflow(names: Names, values: Trace) -> None:
    for at, pair in enumerate(zip(values.z, values.a, strict=True)):
        if not np.isfinite(pair).all():
            layer = names.layer_phrase(at)
            raise StudioError(f"Overflow in {layer}: a value passed 1.8e308, the largest number.")


def _print_layer(names: Names, values: Trace, at: int) -> None:
    layer = values.network.layers[at]
    if at:
        print_lines("", f"Layer {at}: {names.layer(at)}, {layer.function.title}")
    else:
        print_lines(f"Layer 0: {names.layer(at)}")
    columns = {"z": values.z[at][0], "a": values.a[at][0]} if at else {"a": values.a[0][0]}
    rows = (
        [names.neuron(at, neuron), *(plain_number(column[neuron]) for column in columns.values())]
        for neuron in range(layer.size)
    )
    print_table([["", *columns], *rows], indent="  ")
