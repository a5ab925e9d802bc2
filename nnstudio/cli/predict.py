"""`nnstudio predict`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from nnstudio.cli.common import PATH, file_argument, json_option, parse_case
from nnstudio.cli.printing import plain_number, print_json, print_lines, print_note, print_table
from nnstudio.cli.reading_options import reading_options
from nnstudio.data.sheet import ReadOptions
from nnstudio.document.document import Document
from nnstudio.document.overwriting import check_not_over, check_not_over_table, table_files
from nnstudio.errors import StudioError
from nnstudio.exchange.opening import open_network
from nnstudio.network.arrays import Array
from nnstudio.numerals import MINUS, count_of

if TYPE_CHECKING:
    from nnstudio.document.evaluation.predictions import Predictions

_DECIMALS = 4


@click.command()
@file_argument
@click.option(
    "--input",
    "inputs",
    metavar="2,3",
    multiple=True,
    help="One row of values, in the data's own units. Repeat it for more rows.",
)
@click.option("--data", metavar="TABLE", type=PATH, help="A table. Columns are matched by name.")
@click.option("-o", "--output", metavar="OUT.csv", type=PATH, help="With --data: write a CSV file.")
@click.option(
    "--unseen-as-gaps",
    is_flag=True,
    help="With --data: take a category that the network has not seen for a gap, and mark its row.",
)
@reading_options
@json_option
def predict(
    file: Path,
    inputs: tuple[str, ...],
    data: Path | None,
    output: Path | None,
    unseen_as_gaps: bool,
    reading: ReadOptions,
    as_json: bool,
) -> None:
    """Print a network's outputs, one line for each input or row of a table."""
    if bool(inputs) == (data is not None):
        raise click.UsageError("Give either --input or --data.")
    if data is None and (output or unseen_as_gaps or reading != ReadOptions()):
        raise click.UsageError(
            "--output, --unseen-as-gaps and the options for reading a table go with --data."
        )
    document = open_network(file)
    if data is None:
        outputs = document.predict([parse_case(document, text) for text in inputs])
        if as_json:
            print_json(_outputs_json(document, outputs))
        else:
            _print_outputs(document, outputs)
        return
    made = _predict_table(document, file, data, reading, output, unseen_as_gaps)
    if as_json:
        result = _outputs_json(document, made.outputs)
        if unseen_as_gaps:
            result["unseen_rows"] = made.cases.numbers[made.has_unseen].tolist()
        print_json(result)
    elif output:
        print_lines(f"Wrote {count_of(len(made.outputs), 'row')} to {output}.")
    else:
        _print_results(made)


def _outputs_json(document: Document, outputs: Array) -> dict[str, object]:
    result: dict[str, object] = {"outputs": outputs.tolist()}
    if labels := document.labels_of(outputs):
        result["labels"] = labels
    return result


def _predict_table(
    document: Document,
    file: Path,
    data: Path,
    reading: ReadOptions,
    output: Path | None,
    unseen_as_gaps: bool,
) -> "Predictions":
    # Imported here, so that --input starts without the table readers.
    from nnstudio.document.evaluation.cases import UnseenCategoryError
    from nnstudio.document.evaluation.predictions import export_predictions, predict_table

    if output:
        check_not_over(output, file, "the network's file")
        check_not_over_table(output, table_files(document, file))
    try:
        made = predict_table(document, data, reading, unseen_as_gaps=unseen_as_gaps)
    except UnseenCategoryError as error:
        remedy = "To predict every row, add --unseen-as-gaps."
        raise StudioError(f"{error.problem} {remedy}") from None
    if output:
        export_predictions(made, output, spare_others=True)
    for note in made.cases.notes:
        print_note(note)
    return made


def _print_results(made: "Predictions") -> None:
    from nnstudio.data.cell_texts import cell_text, decimals_for

    columns = [["row", *map(str, made.cases.numbers)]]
    for each in made.results:
        decimals = decimals_for(each, _DECIMALS)
        texts = (cell_text(each, row, decimals) for row in range(len(each.values)))
        columns.append([each.name, *(text.replace(MINUS, "-") for text in texts)])
    print_table(zip(*columns, strict=True))


def _print_outputs(document: Document, outputs: Array) -> None:
    labels = document.labels_of(outputs)
    for at, row in enumerate(outputs):
        numbers = list(map(plain_number, row))
        if labels and document.encoding:
            named = zip(document.encoding.outputs, numbers, strict=True)
            scores = ", ".join(f"{feature.label} {number}" for feature, number in named)
            print_lines(f"{labels[at]}  ({scores})")
        else:
            print_lines(", ".join(numbers))
