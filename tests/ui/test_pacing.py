import threading
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QObject, QTimer

from nnstudio.ui import pacing
from nnstudio.ui.pacing import Newest, Staggered


@pytest.fixture
def owner(qapp):
    return QObject()


@pytest.fixture
def clock(monkeypatch):
    """It stands still until a test moves it."""
    time = SimpleNamespace(now=100.0, monotonic=lambda: time.now)
    monkeypatch.setattr(pacing, "time", time)
    monkeypatch.setattr(Staggered, "_last_turn", 0.0)
    return time


def test_works_that_are_due_together_take_turns(qtbot, owner, clock):
    done = []
    works = [Staggered(lambda: done.append(clock.now), owner, 0, rest) for rest in (0, 20)]
    for work in works * 3:
        work.request()
    qtbot.waitUntil(lambda: bool(done))
    qtbot.wait(20)
    clock.now += 1
    qtbot.waitUntil(lambda: not any(work.is_busy for work in works))
    assert done == [100, 101]


@pytest.mark.parametrize(
    ("make", "seconds", "lag_ms"),
    [
        (Staggered, 0.05, 100),
        (Staggered.costly, 0.001, 300),
        (Staggered.costly, 0.05, 1000),
        (Staggered.costly, 9, 3000),
    ],
)
def test_only_costly_work_rests_in_proportion(owner, clock, make, seconds, lag_ms):
    work = make(lambda: setattr(clock, "now", clock.now + seconds), owner)
    work.request()
    work.request(may_lag=False)
    assert not work.is_busy
    work.request()
    assert work.findChild(QTimer).interval() == lag_ms


def test_work_that_is_waited_for_is_delivered_at_once_and_only_once(qtbot, owner):
    newest, results, gate = Newest(owner), [], threading.Event()
    newest.done.connect(results.append)
    newest.request(lambda: gate.wait(10), may_lag=False)
    newest.wait(0)
    assert results == []
    gate.set()
    newest.wait(10)
    assert results == [True]
    newest.request(lambda: "next", may_lag=False)
    qtbot.waitUntil(lambda: not newest.is_busy)
    assert results == [True, "next"]
