import numpy as np
import pytest

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.exchange.code import export_script
from tests.exchange.exported import chain

LARGE = Document(chain(40, 40))


def files_in(folder):
    return sorted(each.name for each in folder.iterdir())


def test_small_weights_need_no_second_file(tmp_path):
    assert "included" in export_script(Document(chain(2, 2)), tmp_path / "net.py", "numpy")
    assert files_in(tmp_path) == ["net.py"]


def test_an_unrelated_archive_is_kept_and_our_own_is_replaced(tmp_path):
    np.savez(tmp_path / "net.npz", mine=[1])
    for document in (LARGE, Document(chain(50, 40))):
        assert "net-2.npz" in export_script(document, tmp_path / "net.py", "numpy")
    assert files_in(tmp_path) == ["net-2.npz", "net.npz", "net.py"]
    with np.load(tmp_path / "net.npz") as theirs, np.load(tmp_path / "net-2.npz") as ours:
        assert (list(theirs), ours["W1"].shape) == (["mine"], (50, 40))


def test_a_renamed_script_keeps_its_weights(tmp_path):
    export_script(LARGE, tmp_path / "net.py", "numpy")
    (tmp_path / "net.py").rename(tmp_path / "kept.py")
    assert "net-2.npz" in export_script(LARGE, tmp_path / "net.py", "numpy")


def test_a_failure_leaves_no_weights_behind(tmp_path):
    (tmp_path / "net.py").mkdir()
    with pytest.raises(StudioError, match="not a writable file"):
        export_script(LARGE, tmp_path / "net.py", "numpy")
    assert files_in(tmp_path) == ["net.py"]


def test_a_name_that_hides_the_library_is_refused(tmp_path):
    with pytest.raises(StudioError, match="import itself"):
        export_script(LARGE, tmp_path / "torch.py", "torch")
