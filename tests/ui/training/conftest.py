import pytest

import nnstudio
from nnstudio.ui.editor import Editor
from nnstudio.ui.training import controller as pacing


@pytest.fixture
def editor(qapp):
    return Editor(nnstudio.load_example("iris"))


@pytest.fixture
def controller(editor, monkeypatch):
    monkeypatch.setattr(pacing, "RUN_SECONDS", 0.5)
    made = pacing.TrainingController(editor)
    yield made
    made.shutdown()


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)
