import pytest

from nnstudio.ui.practice import export


@pytest.fixture(autouse=True)
def no_progress_dialog(monkeypatch):
    """On a busy machine it would appear, as one more dialog to answer."""
    monkeypatch.setattr(export, "_UNNOTICED_MS", 600_000)
