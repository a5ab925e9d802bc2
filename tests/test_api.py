import re
import subprocess
import sys

import pytest

import nnstudio
from nnstudio.locations import resource


@pytest.mark.parametrize("name", nnstudio.__all__)
def test_every_public_name_exists(name):
    assert getattr(nnstudio, name) is not None


def test_a_misspelt_name_is_an_attribute_error():
    assert not hasattr(nnstudio, "laod")


def test_the_manuals_code_runs_without_qt(tmp_path):
    page = resource("docs", "python.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    folder = f"import os, sys; os.chdir({str(tmp_path)!r})"
    script = "\n".join(["import nnstudio", folder, *blocks, "print('PySide6' in sys.modules)"])
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("False\n")
    assert nnstudio.load(tmp_path / "copy.json").predict([0, 1]).tolist() == [[1]]
