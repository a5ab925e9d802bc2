"""`nnstudio train`"""

import math
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from nnstudio.cli.common import about_option, json_option
from nnstudio.cli.printing import print_json, print_lines, print_note
from nnstudio.cli.reading_options import reading_options
from nnstudio.cli.train_data import (
    TableChoices,
    check_source,
    guessed_task,
    parse_picture,
    source_for,
    table_path,
    targets_of,
)
from nnstudio.cli.train_run import run_and_save
from nnstudio.data.builtin import DATA_SETS
from nnstudio.data.encoding import Picture
from nnstudio.data.roles import Role
from nnstudio.data.sheet import ReadOptions
from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.learning import feeding, fitting, jobs, running
from nnstudio.document.learning.time_travel import left_out_warning
from nnstudio.document.overwriting import check_not_over_table, check_replaces_own_kind, table_files
from nnstudio.errors import StudioError
from nnstudio.exchange.opening import is_onnx, open_network
from nnstudio.network.building import parse_shape
from nnstudio.network.losses import LOSSES
from nnstudio.numerals import count_of
from nnstudio.training.optimizers import OPTIMIZERS
from nnstudio.training.settings import TrainingSettings

_PATH = click.Path(path_type=Path, dir_okay=False)


@click.command()
@click.argument("file", type=_PATH, required=False)
@click.option("--hidden", metavar="16,16", help="Build a network with these ReLU layers.")
@click.option(
    "--data",
    metavar="TABLE|NAME",
    help=f"A table file, or {', '.join(DATA_SETS)}. Default: the file's data.",
)
@click.option("-o", "--output", type=_PATH, required=True, help="Where to save the result.")
@click.option(
    "--target",
    "targets",
    metavar="COLUMN",
    multiple=True,
    help="A name or a number from 1. Can be repeated. Default: the last column.",
)
@click.option(
    "--classify/--regress",
    default=None,
    help="A target's numbers are classes, or amounts. Default: a few whole ones are classes.",
)
@click.option("--leave-out", metavar="COLUMN", multiple=True, help="Not an input. Can be repeated.")
@click.option("--picture", metavar="28x28", callback=parse_picture, help="The inputs are pixels.")
@click.option("--epochs", type=int, help="Pass through the training rows exactly this often.")
@click.option("--max-epochs", type=int, help="Or at most this often, if a rule can stop the run.")
@click.option("--stop-loss", type=float, help="Stop once the train loss is this low.")
@click.option("--patience", type=int, help="Stop after this many epochs with no better test loss.")
@click.option("--batch-size", type=int, help="Rows in each step.")
@click.option("--optimizer", type=click.Choice(list(OPTIMIZERS), case_sensitive=False))
@click.option("--learning-rate", type=float, help="The size of a step.")
@click.option("--weight-decay", type=float, help="How fast adamw shrinks the weights.")
@click.option("--l1", type=float, help="The strength of the L1 penalty.")
@click.option("--l2", type=float, help="The strength of the L2 penalty.")
@click.option("--dropout", type=float, help="The share of hidden neurons silenced, such as 0.2.")
@click.option("--loss", type=click.Choice(list(LOSSES)), help="Default: suits the output layer.")
@click.option("--test-fraction", type=float, help="The share of rows kept to test on.")
@click.option("--noise", type=float, help="How far generated rows are scattered.")
@click.option("--size", type=int, help="How many rows to generate.")
@click.option("--feature", "features", multiple=True, help="An extra input, such as xy.")
@click.option("--reconstruct", is_flag=True, help="Make the input the target: an autoencoder.")
@click.option("--seed", type=int, help="Orders the rows; with --hidden, also weights and data.")
@reading_options
@json_option
def train(
    file: Path | None,
    hidden: str | None,
    data: str | None,
    output: Path,
    targets: tuple[str, ...],
    classify: bool | None,
    leave_out: tuple[str, ...],
    picture: Picture | None,
    reading: ReadOptions,
    test_fraction: float | None,
    noise: float | None,
    size: int | None,
    features: tuple[str, ...],
    reconstruct: bool,
    as_json: bool,
    **options: object,
) -> None:
    """Train FILE, or a new network, on a table or a built-in data set.

    Settings that are left out come from FILE. A new network gets AdamW at 0.01, in batches of 32,
    for 300 epochs, with a fifth of the rows kept to test on.
    """
    if (file is None) == (hidden is None):
        raise click.UsageError("Give either a network FILE or --hidden, such as --hidden 16,16.")
    document = open_network(file) if file else Document()
    _check_output(output)
    check_not_over_table(
        output, filter(None, [table_path(document, data), *table_files(document, file)])
    )
    if output != file:
        check_replaces_own_kind(output, rb'"format"\s*:\s*"nnstudio"', "a network")
    document = jobs.with_settings(document, **_settings(options))
    if options["weight_decay"] and not OPTIMIZERS[document.training.optimizer].decays_weights:
        raise click.UsageError("--weight-decay needs --optimizer adamw. For the others, use --l2.")
    data_options = _given(
        test_fraction=test_fraction,
        noise=noise,
        size=size,
        features=features or None,
        reconstruct=reconstruct or None,
        seed=None if file else document.training.seed,
    )
    source = source_for(
        document, data, TableChoices(targets, leave_out, picture, reading, classify)
    )
    source = source.changed(**data_options)
    check_source(source, targets, classify)
    if hidden is None:
        document = fitting.with_data(document, source, keep_encoding=True)
    else:
        with about_option("--hidden", hidden):
            sizes = parse_shape(hidden)
        document = _new_document(source, sizes, document.training)
    run = run_and_save(document, output)
    if warning := left_out_warning(run.document):
        print_note(warning)
    guess = guessed_task(source) if file is None else ""
    score = jobs.score(run.document)
    if as_json:
        if guess:
            print_note(guess)
        _print_json(run, score)
    else:
        print_lines(*_summary(run, score, guess), f"Saved {output}")


def _given(**options: object) -> dict[str, object]:
    return {name: value for name, value in options.items() if value is not None}


def _settings(options: dict[str, object]) -> dict[str, object]:
    """The fields of `TrainingSettings` that the options change."""
    given = _given(**options)
    if "epochs" in given:
        if given.keys() & {"max_epochs", "stop_loss", "patience"}:
            raise click.UsageError(
                "--epochs runs exactly that many. To stop early, use --max-epochs in its place."
            )
        return {**given, "stop_loss": None, "patience": None}  # the file may have either
    if "max_epochs" in given:
        given["epochs"] = given.pop("max_epochs")
    return given


def _check_output(output: Path) -> None:
    """Found out now, and not after a long run."""
    if not output.parent.is_dir():
        raise StudioError(f"Could not save {output}: there is no folder {output.parent}.")
    if not all(os.access(each, os.W_OK) for each in (output.parent, output) if each.exists()):
        raise StudioError(f"Could not save {output}: it or its folder is read-only.")
    if is_onnx(output):
        raise StudioError("train saves a .json file. For ONNX, pass that to nnstudio convert.")


def _new_document(
    source: DataSource, hidden: tuple[int, ...], settings: TrainingSettings
) -> Document:
    document = fitting.network_for(source, hidden, source.seed)
    kind = "network" if source.table.class_column is None else "classifier"
    title = f"{source.title} {'autoencoder' if source.reconstruct else kind}"
    return replace(document, title=title, training=settings)


def _print_json(run: running.Finished, score: jobs.Score) -> None:
    data = feeding.data_of(run.document)
    measure = "accuracy" if score.is_accuracy else "r2"
    print_json(
        {
            "task": "classification" if score.is_accuracy else "regression",
            "targets": data.table.targets,
            "rows": len(data.table),
            "left_out": data.own.names(Role.LEFT_OUT) if data.own else (),
            "set_aside": data.own.set_aside if data.own else 0,
            "epochs": run.epochs,
            "stopped": run.stopped or None,
            "train_loss": run.train_loss,
            "test_loss": _finite(run.test_loss),
            f"test_{measure}": _finite(score.value) if score.on_test_rows else None,
        }
    )


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _summary(run: running.Finished, score: jobs.Score, guess: str) -> Iterator[str]:
    data = feeding.data_of(run.document)
    yield (
        f"Trained for {count_of(run.epochs, 'epoch')} on {data.title} "
        f"({count_of(len(data.table), 'row')}), to predict {targets_of(data)}."
    )
    yield from filter(None, (guess, run.stopped))
    yield f"Train loss {run.train_loss:.4g}"
    if score.on_test_rows:
        yield f"Test loss {run.test_loss:.4g}"
    value = f"accuracy {score.value:.1%}" if score.is_accuracy else f"R² {score.value:.3f}"
    rows = "Test" if score.on_test_rows else "Train"
    yield f"{rows} {value} on {count_of(score.rows, 'row')}"
