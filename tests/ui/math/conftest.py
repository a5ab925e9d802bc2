import pytest

from nnstudio.ui.stepper import Stepper


@pytest.fixture
def stepper(editor):
    stepper = Stepper(editor, editor)
    yield stepper
    stepper.leave()
