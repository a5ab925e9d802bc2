"""`nnstudio predict`"""

from pathlib import Path

import click

from nnstudio.cli.common import (
    file_argument,
    json_option,
    parse_case,
    plain_number,
    print_json,
    printable,
)
from nnstudio.document.storage import load


@click.command()
@file_argument
@click.option(
    "--input",
    "inputs",
    metavar="2,3",
    multiple=True,
    required=True,
    help="One row of values, in the data's own units. Repeat it for more rows.",
)
@json_option
def predict(file: Path, inputs: tuple[str, ...], as_json: bool) -> None:
    """Print a network's outputs, one line for each input."""
    document = load(file)
    outputs = document.predict([parse_case(document, text) for text in inputs])
    labels = document.labels_of(outputs)
    if as_json:
        print_json({"outputs": outputs.tolist(), **({"labels": labels} if labels else {})})
        return
    for at, row in enumerate(outputs):
        numbers = list(map(plain_number, row))
        if labels and document.encoding:
            named = zip(document.encoding.outputs, numbers, strict=True)
            scores = ", ".join(f"{feature.label} {number}" for feature, number in named)
            click.echo(printable(f"{labels[at]}  ({scores})"))
        else:
            click.echo(", ".join(numbers))
