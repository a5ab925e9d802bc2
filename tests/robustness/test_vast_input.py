"""Small files that ask for much are refused before they get it."""

import gzip
import json
import os
import subprocess
import sys
import zipfile

import pytest
from onnx import TensorProto, helper

from tests.robustness.mutations import FIXTURES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

HUGE = 10**12
DEEP = "[" * 200_000 + "]" * 200_000
START = '{"format": "nnstudio", "version": 1, "layers": '


def edited(name, old, new):
    text = (FIXTURES / f"{name}.json").read_text(encoding="utf-8")
    assert old in text
    return text.replace(old, new, 1).encode()


def full_layers(count):
    links = [{"from": at, "to": at + 1, "weights": []} for at in range(count - 1)]
    return f'{START}{json.dumps([{"size": 4096}] * count)}, "connections": {json.dumps(links)}}}'


def model(node, width, *tensors):
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, width]) for name in "xy")
    return helper.make_model(helper.make_graph([node], "g", [x], [y], tensors)).SerializeToString()


def write_workbook(path, megabytes, cell="A1"):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as sheet,
    ):
        sheet.write(f'<worksheet><row><c r="{cell}"><v>1</v></c></row>'.encode())
        for _ in range(megabytes):
            sheet.write(b" " * 10**6)
        sheet.write(b"</worksheet>")


CASES = {
    "size.json": (edited("drawn", '"size": 2', f'"size": {HUGE}'), "4,096 neurons"),
    "start.json": (edited("drawn", '"size": 3', f'"size": {HUGE}'), "4,096 neurons"),
    "weights.json": (full_layers(200).encode(), "5,000,000 weights"),
    "layers.json": (full_layers(5000).encode(), "256 layers"),
    "frozen.json": (edited("drawn", "[[1, 0]]", f"[[{HUGE}, 0]]"), "outside"),
    "batch.json": (edited("drawn", '"batch": [', '"batch": [' + "[1, 1], " * 10**5), "256"),
    "hidden.json": (edited("drawn", "[[1, 2, 0, 0]]", f"[[1, 2, {HUGE}, 0]]"), "not an edge"),
    "answer.json": (edited("drawn", '"at": [1, 0]', f'"at": [1, {HUGE}]'), "answers[0]"),
    "decimals.json": (edited("drawn", '"decimals": 3', f'"decimals": {HUGE}'), "at most 15"),
    "rows.json": (edited("built-in", '"size": 20', f'"size": {HUGE}'), "100,000 rows"),
    "picture.json": (edited("referenced", '"columns": 2}\n', f'"columns": {HUGE}}}\n'), "pixels"),
    "deep.json": (f"{START}{DEEP}}}".encode(), "nested too deeply"),
    "deep-cells.json": (edited("carried", "[50, 150, null, 100]", DEEP), "nested too deeply"),
    # Gzip members follow one another, so these unpack to 10 GB each.
    "line.csv.gz": (gzip.compress(b"1" * 10**7) * 1000, "too l"),
    "rows.csv.gz": (gzip.compress(b"1,2\n" * 2_500_000) * 1000, "too large|unpacks"),
    "blank.csv.gz": (gzip.compress(b"\n" * 10**7) * 1000, "too large|unpacks|empty"),
    "wide.csv": (b"1," * 200_000 + b"1\n", "10,000 columns"),
    "input.onnx": (model(helper.make_node("Relu", ["x"], ["y"]), HUGE), "4,096"),
    "tensor.onnx": (
        model(
            helper.make_node("MatMul", ["x", "w"], ["y"]),
            2,
            TensorProto(name="w", data_type=TensorProto.FLOAT, dims=[2, HUGE]),
        ),
        "5,000,000 weights",
    ),
}


def test_each_is_refused_within_the_caps(tmp_path):
    folder = tmp_path / "files"
    folder.mkdir()
    for name, (content, _) in CASES.items():
        (folder / name).write_bytes(content)
    write_workbook(folder / "bomb.xlsx", 201)
    write_workbook(folder / "corner.xlsx", 0, "XFD1048576")
    expected = {name: causes for name, (_, causes) in CASES.items()}
    expected |= {"bomb.xlsx": "unpacked workbook", "corner.xlsx": "cells in a sheet"}
    run = subprocess.run(
        [sys.executable, "-m", "tests.robustness.capped", *folder.iterdir()],
        cwd=FIXTURES.parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves memory
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stderr
    messages = json.loads(run.stdout)
    assert not {
        name: messages[name]
        for name, causes in expected.items()
        if not any(cause in messages[name] for cause in causes.split("|"))
    }
