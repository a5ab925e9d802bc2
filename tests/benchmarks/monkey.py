"""A long run of the monkey: `python -m tests.benchmarks.monkey [gestures] [seed]`.

It reports each distinct fault once and carries on, and fails too if anything piles up. Playing
and training follow the clock, so a seed repeats the kind of run, not every gesture of it.
"""

import faulthandler
import os
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from nnstudio.allocator import share_one_heap
from nnstudio.document.examples import load_example
from nnstudio.ui.startup.safe_raising import with_safe_raising
from nnstudio.ui.theme import theme
from nnstudio.ui.window import MainWindow
from tests.benchmarks.piling_up import SIZE, count, growth, warm_up
from tests.support.at_rest import check_views
from tests.support.roaming import RoamingMonkey

_PAINT_EVERY, _CHECK_EVERY, _COUNT_EVERY = 20, 200, 1000
_STUCK_S = 60


class Faults(Counter):
    """An exception hook that counts faults by the line that raised them."""

    def __init__(self, log):
        super().__init__()
        self._log = log

    def __call__(self, kind, error, trace):
        last = traceback.extract_tb(trace)[-1]
        place = f"{kind.__name__} at {Path(last.filename).name}:{last.lineno}"
        if kind is AssertionError:
            place += f" {str(error)[:20]}"
        self[place] += 1
        if self[place] == 1:
            print(f"FAULT in the last of {self._log[-3:]}")
            traceback.print_exception(error, limit=-10, file=sys.stdout, chain=False)

    def hear(self, _kind, _context, message):
        """Qt's warnings are faults too, except those about having no screen."""
        if "This plugin does not support" not in message:
            self[message] += 1
            if self[message] == 1:
                print(f"WARNING {message}, in {self._log[-1:]}")
                traceback.print_stack(limit=7, file=sys.stdout)

    def attempt(self, work, *arguments):
        try:
            return work(*arguments)
        except Exception as error:  # noqa: BLE001  (one fault must not end the run)
            self(type(error), error, error.__traceback__)
            return None


def roam(gestures, seed, scratch):
    theme.choose("light")
    window = MainWindow(load_example("iris"))
    window.resize(*SIZE)
    window.show()
    warm_up(window, scratch)
    monkey, start = RoamingMonkey(window, seed, scratch), time.monotonic()
    sys.excepthook = faults = Faults(monkey.log)
    qInstallMessageHandler(faults.hear)
    counts = []
    with monkey.at_large():
        for done in range(1, gestures + 1):
            faulthandler.dump_traceback_later(_STUCK_S, exit=True)
            window.setUpdatesEnabled(done % _PAINT_EVERY == 0)
            del monkey.log[:-2]
            faults.attempt(monkey.act)
            if done % _CHECK_EVERY == 0:
                faults.attempt(check_views, window)
                print(f"{done} gestures, {time.monotonic() - start:.0f} s, {faults.total()} faults")
            if done % _COUNT_EVERY == 0:
                counts.append(faults.attempt(count, window))
    faulthandler.cancel_dump_traceback_later()
    window.training.shutdown()
    qInstallMessageHandler(None)
    faults.update(growth([each for each in counts if each] or [{}]))
    print(f"Finished {gestures} gestures with seed {seed}. Faults: {dict(faults) or 'none'}")
    return bool(faults)


def main(gestures=50_000, seed=1):
    share_one_heap()  # as the application does
    faulthandler.enable()
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as scratch:
        os.environ.update(NNSTUDIO_HOME=home, QT_QPA_PLATFORM="offscreen")
        QApplication(["monkey"])
        return with_safe_raising(lambda: roam(gestures, seed, scratch))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
