"""`nnstudio train`"""

import math
from dataclasses import replace
from pathlib import Path

import click
import msgspec
from tqdm import tqdm

from nnstudio.cli.common import json_option, print_json, printable
from nnstudio.data.builtin import DATA_SETS
from nnstudio.data.source import DataSource
from nnstudio.document import learning, running
from nnstudio.document.document import Document
from nnstudio.document.storage import load
from nnstudio.errors import StudioError
from nnstudio.network.building import parse_shape
from nnstudio.network.losses import LOSSES
from nnstudio.numerals import count_of
from nnstudio.training.optimizers import OPTIMIZERS

_PATH = click.Path(path_type=Path, dir_okay=False)


@click.command()
@click.argument("file", type=_PATH, required=False)
@click.option("--hidden", metavar="16,16", help="Build a network with these ReLU layers.")
@click.option("--data", metavar="NAME", help=f"{', '.join(DATA_SETS)}. Default: the file's data.")
@click.option("-o", "--output", type=_PATH, required=True, help="Where to save the result.")
@click.option("--target", "targets", metavar="COLUMN", multiple=True, help="A name or a number.")
@click.option("--epochs", type=int, help="Passes through the training rows.")
@click.option("--batch-size", type=int, help="Rows in each step.")
@click.option("--optimizer", type=click.Choice(list(OPTIMIZERS), case_sensitive=False))
@click.option("--learning-rate", type=float, help="The size of a step.")
@click.option("--loss", type=click.Choice(list(LOSSES)), help="Default: suits the output layer.")
@click.option("--test-fraction", type=float, help="The share of rows kept to test on.")
@click.option("--seed", type=int, help="Orders the rows; with --hidden, also weights and split.")
@json_option
def train(
    file: Path | None,
    hidden: str | None,
    data: str | None,
    output: Path,
    targets: tuple[str, ...],
    test_fraction: float | None,
    seed: int | None,
    as_json: bool,
    **settings: object,
) -> None:
    """Train FILE, or a new network, on a built-in data set.

    Settings that are left out come from FILE. A new network gets Adam at 0.01, in batches of 32,
    for 300 epochs, with a fifth of the rows kept to test on.
    """
    if (file is None) == (hidden is None):
        raise click.UsageError("Give either a network FILE or --hidden, such as --hidden 16,16.")
    if not output.parent.is_dir():  # found out now, and not after a long run
        raise StudioError(f"Could not save {output}: there is no folder {output.parent}.")
    document = load(file) if file else Document()
    source = _source(document, data, test_fraction)
    _check_targets(source, targets)
    if hidden is not None:
        source = msgspec.structs.replace(source, seed=seed or 0)
        document = learning.network_for(source, _hidden_sizes(hidden), source.seed)
        document = replace(document, title=f"{source.title} classifier")
    given = {key: value for key, value in {**settings, "seed": seed}.items() if value is not None}
    document = learning.with_settings(document, **given)
    with tqdm(total=document.training.epochs, unit="epoch", leave=False, disable=None) as bar:
        document = running.train(document, source, on_epoch=bar.update)
    score = learning.score(document)
    document.save(output)
    _report(document, score, output, as_json)


def _source(document: Document, name: str | None, test_fraction: float | None) -> DataSource:
    source = document.data if name is None else learning.with_data(document, name).data
    if source is None:
        raise click.UsageError(f"Say what to train on with --data: {', '.join(DATA_SETS)}.")
    if test_fraction is None:
        return source
    return msgspec.structs.replace(source, test_fraction=test_fraction)


def _check_targets(source: DataSource, targets: tuple[str, ...]) -> None:
    table = source.table
    by_number = {str(number): name for number, name in enumerate(table.columns, 1)}
    if targets and {by_number.get(each, each) for each in targets} != set(table.targets):
        raise StudioError(
            f"--target {', '.join(targets)}: the built-in {source.title} data "
            f"predicts {', '.join(table.targets)}."
        )


def _hidden_sizes(text: str) -> tuple[int, ...]:
    try:
        return parse_shape(text)
    except StudioError as error:
        raise StudioError(f"--hidden {text[:60]}: {error}") from None


def _report(document: Document, score: learning.Score, output: Path, as_json: bool) -> None:
    assert document.data is not None
    assert document.progress is not None
    table, epochs = document.data.table, document.training.epochs
    _, train_loss, test_loss = document.progress.curve[-1].tolist()
    measure = "accuracy" if score.is_accuracy else "r2"
    if as_json:
        print_json(
            {
                "task": "classification" if score.is_accuracy else "regression",
                "targets": table.targets,
                "rows": len(table),
                "epochs": epochs,
                "train_loss": train_loss,
                "test_loss": None if math.isnan(test_loss) else test_loss,
                f"test_{measure}": score.value if score.on_test_rows else None,
            }
        )
        return
    click.echo(
        f"Trained for {count_of(epochs, 'epoch')} on {document.data.title} "
        f"({count_of(len(table), 'row')}), to predict {', '.join(table.targets)}."
    )
    click.echo(f"Train loss {train_loss:.4g}")
    if score.on_test_rows:
        click.echo(f"Test loss {test_loss:.4g}")
    value = f"accuracy {score.value:.1%}" if score.is_accuracy else f"R² {score.value:.3f}"
    rows = "Test" if score.on_test_rows else "Train"
    click.echo(f"{rows} {value} on {count_of(score.rows, 'row')}")
    click.echo(f"Saved {printable(str(output))}")
