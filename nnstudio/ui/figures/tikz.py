"""TikZ from the plain SVG that Qt writes, so that both come from the very same strokes."""

import base64
import itertools
import math
import re
from collections.abc import Iterator, Mapping
from xml.etree import ElementTree as ET

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QImage, QTransform

from nnstudio.explain.latex import words_as_latex
from nnstudio.ui.canvas.spots import FROZEN
from nnstudio.ui.text import text_width

Style = Mapping[str, str]

_POINTS_PER_PIXEL = 0.75
_LONGEST_SIDE = 5000  # points; TeX's own limit is about 16,000
_MOST_CELLS = 48  # along a bitmap's side, each of which becomes a rectangle
_NUMBER = re.compile(r"-?[\d.]+(?:e[-+]?\d+)?")
_STAND_INS = str.maketrans({FROZEN[1]: "*", FROZEN[2]: "", "✗": "×", "✓": "", "━": "---"})
_DOCUMENT = r"""%% Made with nnstudio. Compile it alone, or copy the tikzpicture into your document.
\documentclass[tikz]{standalone}
\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{helvet}
%s\fi
\begin{document}
%s\begin{tikzpicture}[x=1pt, y=-1pt, inner sep=0pt]
\useasboundingbox (0,0) rectangle (%s,%s);
%s
\end{tikzpicture}
\end{document}
"""


def svg_to_tikz(svg: bytes) -> str:
    root = ET.fromstring(svg)
    width, height = _numbers(root.attrib["viewBox"])[2:]
    writer = _Writer(root, min(_POINTS_PER_PIXEL, _LONGEST_SIDE / max(width, height)))
    body = "\n".join(writer.commands(root, {}))
    # pdfLaTeX stops at a letter that it lacks; LuaLaTeX and XeLaTeX take any.
    unknown = sorted({ord(letter) for letter in body if ord(letter) > 0xFF})
    stand_ins = "".join(f"  \\DeclareUnicodeCharacter{{{code:04X}}}{{?}}\n" for code in unknown)
    colours = "".join(
        f"\\definecolor{{c{rgb}}}{{HTML}}{{{rgb}}}\n" for rgb in sorted(writer.colours)
    )
    size = _short(width * writer.scale), _short(height * writer.scale)
    return _DOCUMENT % (stand_ins, colours, *size, body)


class _Writer:
    def __init__(self, root: ET.Element, scale: float) -> None:
        self.scale = scale
        self.colours: set[str] = set()
        self._clips = {f"url(#{each.get('id')})": each for each in root.iterfind(".//{*}clipPath")}

    def commands(self, element: ET.Element, inherited: Style) -> Iterator[str]:
        style, kind = {**inherited, **element.attrib}, element.tag.rpartition("}")[2]
        if kind in ("svg", "g"):
            inner = (each for child in element for each in self.commands(child, style))
            if (clip := self._clips.get(element.get("clip-path", ""))) is None:
                yield from inner
            else:
                outline = self._outline("path", clip[0].attrib, self._transform({}))
                yield from (rf"\begin{{scope}}\clip {outline};", *inner, r"\end{scope}")
        elif kind == "text":
            yield self._text(element.text or "", style)
        elif kind == "image":
            yield from self._cells(style)
        elif outline := self._outline(kind, style, self._transform(style)):
            yield rf"\path[{', '.join(self._options(style))}] {outline};"

    def _transform(self, style: Style) -> QTransform:
        a, b, c, d, e, f = _numbers(style.get("transform", "1 0 0 1 0 0"))
        return QTransform(a, b, c, d, e, f) * QTransform.fromScale(self.scale, self.scale)

    def _outline(self, kind: str, style: Style, transform: QTransform) -> str:
        def points(text: str) -> list[str]:
            values = _numbers(text)
            return [_point(transform, x, y) for x, y in zip(values[::2], values[1::2], strict=True)]

        match kind:
            case "polyline":
                return " -- ".join(points(style["points"]))
            case "rect":
                x, y, width, height = (float(style[key]) for key in ("x", "y", "width", "height"))
                return " rectangle ".join(points(f"{x} {y} {x + width} {y + height}"))
            case "circle" | "ellipse":
                radii = (
                    float(style.get(key) or style["r"]) * _zoom(transform) for key in ("rx", "ry")
                )
                centre = points(f"{style['cx']} {style['cy']}")[0]
                return "{} ellipse ({} and {})".format(centre, *map(_short, radii))
            case "path":
                forms = {
                    "M": "{}",
                    "L": "-- {}",
                    "C": ".. controls {} and {} .. {}",
                    "Z": "-- cycle",
                }
                moves = re.findall("([MLCZ])([^MLCZ]*)", style["d"])
                return " ".join(forms[letter].format(*points(rest)) for letter, rest in moves)
        return ""

    def _options(self, style: Style) -> Iterator[str]:
        for source, option in (("fill", "fill"), ("stroke", "draw")):
            if style.get(source, "").startswith("#"):
                yield f"{option}={self._colour(style[source])}"
                opacity = float(style.get(f"{source}-opacity", 1)) * float(style.get("opacity", 1))
                if opacity < 1:
                    yield f"{option} opacity={_short(opacity)}"
        is_cosmetic = style.get("vector-effect") == "non-scaling-stroke"
        zoom = self.scale if is_cosmetic else _zoom(self._transform(style))
        yield f"line width={_short(float(style.get('stroke-width', 1)) * zoom)}pt"
        if dashes := _numbers(style.get("stroke-dasharray", "")):
            runs = zip(itertools.cycle(("on", "off")), dashes)
            yield "dash pattern=" + " ".join(f"{word} {_short(run * zoom)}pt" for word, run in runs)

    def _text(self, text: str, style: Style) -> str:
        """Centred where Qt's text is, since TeX's letters have other widths."""
        transform, size = self._transform(style), float(style["font-size"])
        is_bold = int(style["font-weight"]) >= 600
        middle = float(style["x"]) + text_width(text, round(size), is_bold) / 2
        points = _short(size * _zoom(transform))
        font = rf"\sffamily\fontsize{{{points}}}{{{points}}}\selectfont" + r"\bfseries" * is_bold
        options = f"anchor=base, text={self._colour(style['fill'])}, font={font}"
        if angle := round(math.degrees(math.atan2(-transform.m12(), transform.m11()))):
            options += f", rotate={angle}"
        place = _point(transform, middle, float(style["y"]))
        return rf"\node[{options}] at {place} {{{words_as_latex(text.translate(_STAND_INS))}}};"

    def _cells(self, style: Style) -> Iterator[str]:
        source = next(value for key, value in style.items() if key.endswith("href"))
        image = QImage.fromData(base64.b64decode(source.partition(",")[2]))
        image = image.scaled(image.size().boundedTo(QSize(_MOST_CELLS, _MOST_CELLS)))
        x, y, width, height = (float(style[key]) for key in ("x", "y", "width", "height"))
        cells = QTransform(width / image.width(), 0, 0, height / image.height(), x, y)
        cells *= self._transform(style)
        for column, row in itertools.product(range(image.width()), range(image.height())):
            colour = image.pixelColor(column, row)
            corners = _point(cells, column, row), _point(cells, column + 1, row + 1)
            if colour.alpha():
                yield rf"\fill[{self._colour(colour.name())}] {' rectangle '.join(corners)};"

    def _colour(self, code: str) -> str:
        self.colours.add(code[1:].upper())
        return f"c{code[1:].upper()}"


def _numbers(text: str) -> list[float]:
    return [float(each) for each in _NUMBER.findall(text)]


def _short(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _point(transform: QTransform, x: float, y: float) -> str:
    point = transform.map(QPointF(x, y))
    return f"({_short(point.x())},{_short(point.y())})"


def _zoom(transform: QTransform) -> float:
    return math.sqrt(abs(transform.determinant()))
