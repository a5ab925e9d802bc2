import os
import runpy
import subprocess
import sys

import pytest
from PIL import Image

from nnstudio import load
from nnstudio.cli import main
from nnstudio.locations import resource

XOR = resource("examples", "xor.json")


def run(*arguments):
    main([str(argument) for argument in arguments])


def test_onnx_goes_out_and_comes_back(tmp_path, capsys):
    run("convert", XOR, model := tmp_path / "xor.ONNX")
    run("convert", model, tmp_path / "back.json")
    assert load(tmp_path / "back.json").predict([[0, 1], [1, 1]]).tolist() == [[1], [0]]
    capsys.readouterr()
    run("predict", model, "--input", "0,1")
    run("trace", model, "--input", "0,1")
    assert capsys.readouterr().out.startswith("1\nLayer 0")


def test_a_script_predicts(tmp_path):
    run("convert", XOR, path := tmp_path / "xor.py")
    assert runpy.run_path(str(path))["predict"]([[0, 1], [1, 1]]).tolist() == [[1], [0]]
    run("convert", XOR, path, "--style", "torch")
    assert "import torch" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("suffix", "mark"),
    [("svg", b"<svg"), ("pdf", b"%PDF"), ("tex", b"tikzpicture"), ("gif", b"GIF89a")],
)
def test_each_figure_has_its_format(qapp, tmp_path, suffix, mark):
    run("convert", XOR, path := tmp_path / f"xor.{suffix}")
    assert mark in path.read_bytes()


def test_png_options_work_without_a_display(qapp, tmp_path):
    run("convert", XOR, tmp_path / "a.png", "--scale", 1)
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    bare = {name: value for name, value in os.environ.items() if name not in hidden}
    arguments = ["convert", XOR, tmp_path / "b.png", "--scale", "3", "--transparent"]
    subprocess.run([sys.executable, "-m", "nnstudio", *arguments], env=bare, check=True)
    with Image.open(tmp_path / "a.png") as small, Image.open(tmp_path / "b.png") as large:
        assert large.width == 3 * small.width
        assert (small.getpixel((0, 0))[3], large.getpixel((0, 0))[3]) == (255, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["xor.json"], "would replace"),
        (["xor.docx"], ".onnx, .py"),
        (["xor.svg", "--scale", "2"], "--scale goes with .png"),
        (["nowhere/xor.onnx"], "Could not save"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (source := tmp_path / "xor.json").write_bytes(XOR.read_bytes())
    with pytest.raises(SystemExit):
        run("convert", source, *arguments)
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [source]
    assert source.read_bytes() == XOR.read_bytes()
