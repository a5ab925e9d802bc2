"""The kinds of file that a drawing can become."""

from nnstudio.ui.figures.drawing import Drawing
from nnstudio.ui.figures.formats import as_pdf, as_png, as_svg, as_tikz

FORMATS = {".svg": "SVG", ".pdf": "PDF", ".png": "PNG", ".tex": "TikZ"}
_VECTOR_WRITERS = {".svg": as_svg, ".pdf": as_pdf, ".tex": as_tikz}


def figure_file(drawing: Drawing, suffix: str, scale: float, transparent: bool) -> bytes:
    """`scale` and `transparent` are for PNG only."""
    if suffix == ".png":
        return as_png(drawing, scale, transparent)
    return _VECTOR_WRITERS[suffix](drawing)
