import pytest

import nnstudio
from nnstudio.ui.editor import Editor
from nnstudio.ui.training import controller as pacing


@pytest.fixture
def editor(qapp):
    return Editor(nnstudio.load_example("iris"))


@pytest.fixture
def controller(editor):
    made = pacing.TrainingController(editor)
    made.set_pace(600)
    yield made
    made.shutdown()


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)
