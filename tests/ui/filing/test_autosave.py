import os
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from nnstudio.document.document import Document
from nnstudio.document.file_format.storage import load, save
from nnstudio.network.building import dense
from nnstudio.ui.filing import autosave, files
from nnstudio.ui.filing.copies import Copy, Provenance
from nnstudio.ui.preferences import home
from nnstudio.ui.startup.faults import reporting_faults
from nnstudio.ui.startup.recovery_offer import offer_recovery
from tests.support.gui import answering, control, pick_file, press, type_into

PATIENCE_MS = 60_000


@pytest.fixture
def path(window, tmp_path, monkeypatch):
    """The file of a window whose first input is an unsaved 7."""
    monkeypatch.setattr(autosave, "DELAY_MS", 10)
    save(Document(dense([2, 3, 1])), path := tmp_path / "mine.json")
    window.files.open(path)
    type_input(window, "7")
    return path


def type_input(window, text):
    type_into(control(window.inspector, "x₁"), text)


def copies():
    return list(home().glob("recovery/*/network.json"))


def abandon(title):
    copy = Copy()
    copy.write(Document(title=title), Provenance(title))
    copy.release()
    return copy.path


def test_a_change_is_copied_privately_and_then_all_is_idle(window, path, qtbot):
    qtbot.waitUntil(lambda: bool(copies()) and not window.autosave._writing, timeout=PATIENCE_MS)
    (copy,) = copies()
    assert (load(copy).case, load(path).current_case[0]) == ((7, 1), 1)
    assert os.name != "posix" or copy.parent.stat().st_mode & 0o077 == 0
    assert not window.autosave.findChild(QTimer).isActive()


@pytest.mark.parametrize(
    ("keys", "answers"), [("Ctrl+S", []), ("Ctrl+Z", []), ("Ctrl+N", ["Don’t save"])]
)
def test_the_copy_goes_with_the_unsaved_work(window, path, qtbot, keys, answers):
    assert window.autosave.write_now()
    assert copies()
    with answering(*answers):
        press(window, keys)
    qtbot.waitUntil(lambda: not list(home().glob("recovery/*")), timeout=PATIENCE_MS)


def test_a_clean_close_leaves_nothing(window, path):
    window.autosave.write_now()
    with answering("Don’t save"):
        window.close()
    assert not list(home().glob("recovery/*"))


def test_a_copy_that_cannot_be_written_is_reported(window, qtbot):
    (home() / "recovery").touch()
    window.editor.apply("Draw", lambda old: old.with_network(dense([1, 1])))
    assert not window.autosave.write_now()
    qtbot.waitUntil(lambda: "recovery copy lacks" in window.status.message.text())


def test_only_discard_destroys_a_copy(window):
    copy = abandon("Lesson")
    with answering("Not now") as messages:
        offer_recovery(window, is_spare=True)
    assert "“Lesson”" in messages[0]
    copy.write_text("damaged")
    with answering("Restore", "OK"):
        offer_recovery(window, is_spare=True)
    assert copies() == [copy]
    with answering("Discard"):
        offer_recovery(window, is_spare=True)
    assert not list(home().glob("recovery/*"))


def test_an_exception_in_a_slot_writes_the_copy_and_offers_details(window, qtbot):
    window.editor.apply("Draw", lambda old: old.with_network(dense([4, 1])))
    with reporting_faults(), answering("Copy details") as messages:
        QTimer.singleShot(0, lambda: 1 / 0)
        qtbot.waitUntil(lambda: bool(messages))
    assert "a recovery copy holds" in messages[0]
    assert load(*copies()).network.sizes == (4, 1)
    assert "test_autosave.py" in QApplication.clipboard().text()
    QApplication.clipboard().clear()


def test_saving_over_a_changed_file_asks_first(window, path):
    save(Document(title="Theirs"), path)
    with answering("Cancel") as messages:
        press(window, "Ctrl+S")
    assert "changed on disk" in messages[0]
    assert (load(path).title, window.isWindowModified()) == ("Theirs", True)
    with answering("Replace"):
        press(window, "Ctrl+S")
    type_input(window, "8")
    with answering():
        press(window, "Ctrl+S")
    assert load(path).case == (8, 1)
    save(Document(title="Theirs"), path)
    with answering("Save as…", pick_file(both := path.with_stem("both"))):
        press(window, "Ctrl+S")
    assert (load(path).title, load(both).case) == ("Theirs", (8, 1))


def test_a_change_during_a_save_stays_unsaved(window, path, monkeypatch):
    changed, write = threading.Event(), files.write_atomically

    def change():
        window.editor.apply("Draw", lambda old: old.with_network(dense([4, 1])))
        changed.set()

    monkeypatch.setattr(files, "write_atomically", lambda *each: changed.wait(60) and write(*each))
    QTimer.singleShot(0, change)
    assert window.files.save()
    assert load(path).network.sizes == (2, 3, 1)
    assert window.files.has_unsaved_work
