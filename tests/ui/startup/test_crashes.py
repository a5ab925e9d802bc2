"""Real processes that are killed, run out of room, or may not write."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import load, save
from nnstudio.network.building import dense
from nnstudio.ui.preferences import home
from nnstudio.ui.shell.windows import open_windows
from nnstudio.ui.startup.recovery_offer import offer_recovery
from tests.support.gui import answering

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")
PATIENCE_S = 90

# `nnstudio FILE`, which runs some lines once its window is up.
_APPLICATION = """
import os, resource, signal, sys, textwrap, traceback
from dataclasses import replace
from pathlib import Path
from PySide6.QtCore import QTimer
import nnstudio
from nnstudio.ui.startup import application

def retitle(window, title):
    window.editor.apply("Retitle", lambda old: replace(old, title=title))

def run_lines(window):
    try:
        exec(textwrap.dedent(sys.argv[1]), globals() | {"window": window})
    except Exception:  # the application would show it in a dialog, and the test wait for ever
        traceback.print_exc()
        os._exit(1)

def opened(*arguments, make=application.MainWindow):
    window = make(*arguments)
    QTimer.singleShot(0, lambda: run_lines(window))
    return window

application.MainWindow = opened
sys.exit(application.run(Path(sys.argv[2])))
"""


@contextmanager
def running(lines, path):
    command = [sys.executable, "-uc", _APPLICATION, lines, path]
    root = Path(__file__).parents[3]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def path(tmp_path):
    save(Document(dense([2, 3, 1]), title="Old"), tmp_path / "mine.json")
    return tmp_path / "mine.json"


def copies():
    return [load(each) for each in home().glob("recovery/*/network.json")]


def test_two_killed_windows_come_back_but_not_while_they_live(window, path, qtbot):
    with running("retitle(window, 'First'); retitle(window.open_another(), 'Second')", path):
        qtbot.waitUntil(lambda: len(copies()) == 2, timeout=PATIENCE_S * 1000)
        with answering():
            offer_recovery(window, is_spare=True)
    with answering("Restore", "Restore"):
        offer_recovery(window, is_spare=True)
    restored = {each.editor.document.title: each for each in open_windows()}
    assert {title: each.files.path for title, each in restored.items()} == {
        "First": path,
        "Second": None,
    }
    assert all(each.isWindowModified() for each in restored.values())
    assert (load(path).title, len(copies())) == ("Old", 2)
    with answering():
        assert restored["First"].files.save()
    assert load(path).title == "First"
    (other,) = set(restored.values()) - {window}
    other.editor.open(Document())
    other.close()


def test_a_kill_in_mid_save_leaves_the_old_file_and_the_next_start_offers_the_work(path):
    dying = """
        retitle(window, "New")
        window.autosave.write_now()
        os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
        window.files.save()
    """
    with running(dying, path) as process:
        assert process.wait(PATIENCE_S) == -signal.SIGKILL
    assert load(path).title == "Old"
    restoring = """
        from PySide6.QtWidgets import QApplication
        from tests.support.gui import click
        timer = QTimer(window, interval=5)
        timer.timeout.connect(lambda: (box := QApplication.activeModalWidget()) and accept(box))
        def accept(box):
            print(box.text().splitlines()[0])
            click(box, "Not now")
            QTimer.singleShot(0, window.close)
        timer.start()
    """
    with running(restoring, path) as process:
        said, _ = process.communicate(timeout=PATIENCE_S)
    assert said == "Restore your unsaved work on “mine.json”?\n"
    assert [each.title for each in copies()] == ["New"]


@pytest.mark.parametrize(
    ("obstacle", "cause"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))", "File too large"),
        (
            "window.files.path.parent.chmod(0o555); os.getuid() or os.setuid(65534)",
            "Permission denied",
        ),
    ],
)
def test_a_save_that_cannot_finish_leaves_the_old_file_and_unsaved_work(obstacle, cause):
    lines = f"""
        from PySide6.QtWidgets import QApplication, QMessageBox
        def report():
            if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
                print(box.text())
                box.accept()
        retitle(window, "New")
        window.autosave.write_now()
        {obstacle}
        QTimer(window, interval=5, timeout=report).start()
        print(window.files.save(), window.isWindowModified())
        os._exit(0)
    """
    with tempfile.TemporaryDirectory() as folder:  # another user cannot reach pytest's folders
        save(Document(title="Old"), path := Path(folder, "mine.json"))
        path.chmod(0o666)
        with running(lines, path) as process:
            said, _ = process.communicate(timeout=PATIENCE_S)
        assert cause in said
        assert said.endswith("False True\n")
        assert (load(path).title, list(path.parent.iterdir())) == ("Old", [path])


def test_training_is_copied_as_it_goes_and_its_worker_dies_with_the_window(path, qtbot):
    lines = """
        window.files.open_example("iris")
        endless = nnstudio.TrainingSettings(epochs=100_000)
        window.editor.apply("Settings", lambda old: replace(old, training=endless))
        window.training.toggle()
        print(window.training._link.worker.process.pid)
    """
    epochs = set()

    def has_copied_twice():
        epochs.update(each.progress.epoch for each in copies() if each.progress)
        return len(epochs) >= 2

    with running(lines, path) as process:
        worker = int(process.stdout.readline())
        qtbot.waitUntil(has_copied_twice, timeout=PATIENCE_S * 1000)
    qtbot.waitUntil(lambda: not is_alive(worker), timeout=PATIENCE_S * 1000)


def test_a_worker_in_a_long_epoch_dies_with_the_window(path, qtbot):
    lines = """
        from nnstudio.training import messages
        from nnstudio.document.learning.jobs import job_for
        from nnstudio.training.job import Samples
        from nnstudio.ui.training.link import _Worker
        job = job_for(nnstudio.network_for("iris", [700, 700]))
        rows = Samples(job.train.inputs.repeat(2000, 0), job.train.targets.repeat(2000, 0))
        job = replace(job, train=rows, settings=nnstudio.TrainingSettings(batch_size=1))
        window.worker = _Worker()
        window.worker.answer(messages.Request(1, job))
        print(window.worker.process.pid)
    """
    with running(lines, path) as process:
        worker = int(process.stdout.readline())
        assert is_alive(worker)
    qtbot.waitUntil(lambda: not is_alive(worker), timeout=30_000)  # the epoch takes many minutes


def is_alive(pid):
    """An orphan that has ended stays a zombie where nothing reaps it, as in a container."""
    if Path("/proc").is_dir():
        try:
            return "(zombie)" not in Path(f"/proc/{pid}/status").read_text()
        except OSError:
            return False
    return subprocess.run(["ps", "-p", str(pid)], capture_output=True, check=False).returncode == 0
