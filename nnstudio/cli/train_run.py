"""Running `nnstudio train` so that neither Ctrl+C nor divergence loses what was learned."""

import itertools
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from tqdm import tqdm

from nnstudio.document.document import Document
from nnstudio.document.learning import running
from nnstudio.errors import StudioError
from nnstudio.numerals import count_of


class _InterruptedError(click.ClickException):
    exit_code = 128 + signal.SIGINT


def run_and_save(document: Document, output: Path) -> running.Finished:
    with _noting_interrupts() as interrupted:
        try:
            total = document.training.epochs
            with tqdm(total=total, unit="epoch", leave=False, disable=None) as bar:
                run = running.run(document, bar.update, interrupted)
        except running.UnfinishedError as error:
            if interrupted():
                raise _InterruptedError(_keep(error, output)) from None
            # Weights on their way to infinity must not replace a good file.
            raise StudioError(_keep(error, _free_name_beside(output))) from None
        run.document.save(output)
    return run


def _keep(error: running.UnfinishedError, path: Path) -> str:
    """Save what was learned, and say what became of it."""
    if not error.epochs:
        return f"{error} No epoch was finished, so nothing was saved."
    error.document.save(path)
    return f"{error} Saved the weights after {count_of(error.epochs, 'epoch')} to {path}."


def _free_name_beside(output: Path) -> Path:
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (output.with_name(f"{output.stem}-last-good{ending}.json") for ending in endings)
    return next(path for path in paths if not os.path.lexists(path))


@contextmanager
def _noting_interrupts() -> Iterator[Callable[[], bool]]:
    """A `KeyboardInterrupt` could strike halfway through an update, or through the save."""
    pressed = threading.Event()
    previous = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield pressed.is_set
    finally:
        signal.signal(signal.SIGINT, previous)
