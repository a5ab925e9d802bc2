"""A private X desktop, and the application on it, worked with a real pointer and keyboard."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

MISSING_TOOLS = [tool for tool in ("Xvfb", "openbox", "xdotool") if not shutil.which(tool)]
_PATIENCE = 60  # seconds; only a failing test waits this long
_ROOT = Path(__file__).parents[2]


@contextmanager
def _running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(_PATIENCE)
            finally:
                process.kill()


def _poll(attempt, complaint):
    deadline = time.monotonic() + _PATIENCE
    while not (result := attempt()):
        assert time.monotonic() < deadline, complaint()
        time.sleep(0.01)
    return result


@contextmanager
def desktop(home):
    """Yields the environment for programs on a new display. Their settings go in `home`."""
    # -r turns off key repeat, which would double letters on a busy machine.
    options = ("-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-r")
    with _running("Xvfb", *options, "-noreset", stdout=subprocess.PIPE, text=True) as server:
        number = server.stdout.readline().strip()
        assert number, "Xvfb did not start"
        # The user's own desktop would bring its scaling and its native dialogs.
        foreign = ("QT_", "XDG_", "WAYLAND_", "DESKTOP_", "GNOME_", "KDE_", "DBUS_", "SESSION_")
        environment = {k: v for k, v in os.environ.items() if not k.startswith(foreign)} | {
            "DISPLAY": f":{number}",
            "QT_QPA_PLATFORM": "xcb",
            "XDG_CONFIG_HOME": str(home),
            "XDG_CACHE_HOME": str(home),
            "XDG_DATA_HOME": str(home),
        }
        ready = home / "ready"
        with _running("openbox", "--startup", shlex.join(["touch", str(ready)]), env=environment):
            _poll(ready.exists, lambda: "openbox did not start")
            yield environment


@contextmanager
def launched(environment, folder):
    """Yields a `User` once the window has the keyboard. The report and the log go in `folder`."""
    folder.mkdir()
    report, log = folder / "report.json", folder / "log.txt"
    command = (sys.executable, "-m", "tests.support.reporter", report)
    with (
        log.open("w") as errors,
        _running(*command, env=environment, cwd=_ROOT, stderr=errors) as process,
    ):
        user = User(environment, process, report, log)
        user.sees(lambda shown: shown.active == "main")
        yield user


class User:
    """Places are the keys of `reporter.places`. Input is not awaited: follow it with `sees`."""

    def __init__(self, environment, process, report, log):
        self._environment, self._process = environment, process
        self._report, self._log = report, log

    def sees(self, condition):
        """Wait until the condition holds of the report, and return that report."""

        def attempt():
            self._check_log()
            assert self._process.poll() is None, f"It has quit.\n{self._log.read_text()}"
            shown = self._read()
            return shown if shown and condition(shown) else None

        return _poll(attempt, lambda: f"The window stayed at {self._read()}")

    def point_at(self, place):
        def has_arrived(shown):
            # Aims again each time, in case the window or the layout was still settling.
            target = shown.places.get(str(place))
            if target and target != shown.pointer:
                self._xdotool("mousemove", *target)
            return target == shown.pointer

        self.sees(has_arrived)

    def click(self, place):
        self.point_at(place)
        self._xdotool("click", 1)

    def drag(self, start, end):
        self.point_at(start)
        self._xdotool("mousedown", 1)
        self.point_at(end)
        self.sees(lambda shown: shown.dragging)
        self._xdotool("mouseup", 1)
        self.sees(lambda shown: not shown.dragging)

    def press(self, keys):
        self._xdotool("key", keys)

    def fill_in(self, *values):
        """Type over the field that is opening, with Tab between the values and Enter after."""
        self.sees(lambda shown: shown.field is not None)
        self._xdotool("type", "--", "\t".join(map(str, values)))
        self.press("Return")
        self.sees(lambda shown: shown.field is None and shown.active == "main")

    def quit(self):
        self.press("ctrl+q")
        assert self._process.wait(_PATIENCE) == 0, self._log.read_text()
        self._check_log()

    def _check_log(self):
        # The application outlives an exception in a slot, but prints it.
        assert "Traceback" not in (log := self._log.read_text()), log

    def _read(self):
        if self._report.exists():
            return SimpleNamespace(**json.loads(self._report.read_text()))
        return None

    def _xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        subprocess.run(command, env=self._environment, check=True, timeout=_PATIENCE)
