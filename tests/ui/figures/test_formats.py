import io
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree as ET

import pytest
from PIL import Image, ImageSequence

from nnstudio.document.document import Document
from nnstudio.document.examples import load_example
from nnstudio.document.layout import Layout, Note
from nnstudio.errors import StudioError
from nnstudio.network import bulk, edits
from nnstudio.network.building import dense
from nnstudio.network.parts import WholeLayer
from nnstudio.ui.figures import formats
from nnstudio.ui.figures.animation import forward_gif
from nnstudio.ui.figures.diagram import diagram_drawing

pytestmark = pytest.mark.usefixtures("qapp")
AWKWARD = 'a"b\n<i>&%_$'


def awkward():
    network = bulk.freeze(edits.connect(dense([2, 3, 2]), 0, 2, seed=0), [WholeLayer(1)])
    network = edits.rename_neuron(edits.rename_layer(network, 1, AWKWARD), 0, 0, AWKWARD)
    return Document(network, layout=Layout(notes=(Note("\\end{x} \x01 é 漢", 0, 150),)))


def texts(svg):
    return [each.text for each in ET.fromstring(svg).iterfind(".//{*}text")]


def test_an_svg_holds_the_numbers_as_text_and_no_editing_handles():
    document = load_example("by-hand-3-wide")
    written = texts(formats.as_svg(diagram_drawing(document)))
    assert {"11", "ReLU", "bias 3"} <= set(written)
    assert not {"+", "−", "▾"} & set(written)
    bare = texts(formats.as_svg(diagram_drawing(document, values=False)))
    assert "ReLU" in bare
    assert not {"11", "bias 3", "−1"} & set(bare)


def test_a_large_network_is_still_all_vectors():
    drawing = diagram_drawing(Document(dense([784, 128, 10])))
    assert b"<image" not in formats.as_svg(drawing)
    assert b"/Subtype /Image" not in formats.as_pdf(drawing)


def test_names_stay_plain_text():
    drawing = diagram_drawing(awkward())
    assert texts(formats.as_svg(drawing)).count('a"b <i>&%_$') == 2
    assert r'{a"b <i>\&\%\_\$}' in formats.as_tikz(drawing).decode()


def test_a_png_is_cropped_scaled_and_transparent_if_asked():
    drawing = diagram_drawing(load_example("xor"))
    image = Image.open(io.BytesIO(formats.as_png(drawing, 3, transparent=True)))
    assert image.size == (drawing.size * 3).toSize().toTuple()
    left, top, right, bottom = image.getchannel("A").getbbox()
    assert 0 < min(left, top) <= max(left, top, image.width - right, image.height - bottom) < 30
    assert Image.open(io.BytesIO(formats.as_png(drawing, 1))).getpixel((0, 0))[:3] == (255,) * 3
    with pytest.raises(StudioError, match="too large"):
        formats.as_png(drawing, 500)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_tikz_compiles(tmp_path):
    (tmp_path / "figure.tex").write_bytes(formats.as_tikz(diagram_drawing(awkward())))
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "figure.tex"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert finished.returncode == 0, finished.stdout.decode(errors="replace")[-1500:]
    assert (tmp_path / "figure.pdf").stat().st_size > 2000


def test_the_gif_moves_through_every_step():
    shares = []
    gif = Image.open(io.BytesIO(forward_gif(load_example("xor"), shares.append)))
    pauses = [
        each.convert("RGB").tobytes()
        for each in ImageSequence.Iterator(gif)
        if each.info["duration"] > 1000
    ]
    assert len(set(pauses)) == 7  # the inputs, then z and a of three neurons
    assert gif.n_frames > 20
    assert shares == sorted(shares)
    with pytest.raises(StudioError, match="2 to 31 layers"):
        forward_gif(replace(load_example("xor"), network=dense([2] * 40)))


@pytest.mark.parametrize("inputs", [2, 6, 14])
def test_long_names_are_whole_with_room_for_another_font(inputs):
    first, last = "Water to cement ratio, as measured at the plant", "Strength after 28 days " * 3
    network = edits.rename_neuron(dense([inputs, 4, 1]), 0, 0, first)
    drawing = diagram_drawing(Document(edits.rename_neuron(network, 2, 0, last.strip())))
    svg = formats.as_svg(drawing)
    assert {first, last.strip()} <= set(texts(svg))
    families = {each.get("font-family") for each in ET.fromstring(svg).iterfind(".//{*}text")}
    assert families == {"Inter, Helvetica, Arial, sans-serif"}
    image = Image.open(io.BytesIO(formats.as_png(drawing, 1, transparent=True)))
    assert image.width - image.getchannel("A").getbbox()[2] > 40
