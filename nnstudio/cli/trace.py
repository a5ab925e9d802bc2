"""`nnstudio trace`"""

from pathlib import Path

import click
import numpy as np

from nnstudio.cli.common import (
    file_argument,
    json_option,
    parse_case,
    plain_number,
    print_json,
    print_table,
    printable,
)
from nnstudio.document.storage import load
from nnstudio.errors import StudioError
from nnstudio.network.naming import Names
from nnstudio.network.trace import Trace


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
@json_option
def trace(file: Path, inputs: tuple[str, ...], as_json: bool) -> None:
    """Print each neuron's weighted sum z and activation a."""
    if len(inputs) > 1:
        raise click.UsageError("trace follows one --input. For several, use predict.")
    document = load(file)
    values = document.trace([parse_case(document, inputs[0])])
    _refuse_overflow(values)
    if as_json:
        layers = [
            {"z": z[0].tolist() if at else None, "a": a[0].tolist()}
            for at, (z, a) in enumerate(zip(values.z, values.a, strict=True))
        ]
        print_json({"layers": layers})
        return
    for at in range(len(values.a)):
        _print_layer(values, at)


def _refuse_overflow(values: Trace) -> None:
    for at, pair in enumerate(zip(values.z, values.a, strict=True)):
        if not np.isfinite(pair).all():
            layer = Names(values.network).layer_phrase(at)
            raise StudioError(f"Overflow in {layer}: a value passed 1.8e308, the largest number.")


def _print_layer(values: Trace, at: int) -> None:
    names, layer = Names(values.network), values.network.layers[at]
    title = printable(names.layer(at))
    click.echo(f"\nLayer {at}: {title}, {layer.function.title}" if at else f"Layer 0: {title}")
    columns = {"z": values.z[at][0], "a": values.a[at][0]} if at else {"a": values.a[0][0]}
    rows = (
        [names.neuron(at, neuron), *(plain_number(column[neuron]) for column in columns.values())]
        for neuron in range(layer.size)
    )
    print_table([["", *columns], *rows], indent="  ")
