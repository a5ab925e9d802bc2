"""Variants of an exercise on paper, and their answer key."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF

from nnstudio.document.document import Document
from nnstudio.errors import StudioError
from nnstudio.explain.exercise import Exercise
from nnstudio.explain.quantities import BACKWARD_KINDS, Kind
from nnstudio.explain.questions import listing
from nnstudio.explain.solution import SPARE_DECIMALS, solution
from nnstudio.explain.steps import Explanation
from nnstudio.numerals import count_of, format_exact
from nnstudio.ui.canvas.camera import Camera
from nnstudio.ui.canvas.emphasis import Emphasis
from nnstudio.ui.canvas.painting import Painting
from nnstudio.ui.figures.diagram import figure_scene
from nnstudio.ui.math.boxes import atom_width
from nnstudio.ui.math.content import working_of
from nnstudio.ui.math.typesetting import Page, typeset
from nnstudio.ui.practice.paper import Paper
from nnstudio.ui.practice.tables import Table, Tables
from nnstudio.ui.text import elided
from nnstudio.ui.theme import LIGHT

_ON_ROUNDING = "Answers are in bold. One that was worked from fewer decimals may differ a little."
_MOST_LAYERS, _MOST_NEURONS, _MOST_WEIGHTS = 8, 12, 400
_FIGURE_HEIGHT, _SMALLEST_FIGURE = 380, 270
_HEADING, _TITLE_WIDTH, _GAP = 24, 250, 12
_KEY_TEXT, _GUTTER = 12, 32
_LEAST_SCALE = 0.75  # smaller boxes are hard to write in
_PRINT = replace(LIGHT, muted=LIGHT.text, faint=LIGHT.muted)  # greys fade on paper


def check_fits_paper(document: Document) -> None:
    network = document.network
    if not document.veil.blank_count:
        raise StudioError("The exercise has no blanks.")
    for count, most, noun in (
        (len(network.layers), _MOST_LAYERS, "layers"),
        (max(network.sizes), _MOST_NEURONS, "neurons in a layer"),
        (network.weight_count, _MOST_WEIGHTS, "weights"),
    ):
        if count > most:
            raise StudioError(
                f"A worksheet has room for {most} {noun}; this network has {count:,}."
            )


class Handout:
    """Two PDFs that grow a variant at a time: the worksheet and the answer key."""

    def __init__(self, title: str, instructions: str) -> None:
        self._instructions = instructions
        self._sheet = Paper(title or "Neural network worksheet")
        self._key = Paper(f"Answer key: {title}" if title else "Answer key")
        self._count = 0

    def add(self, document: Document) -> Iterator[None]:
        """Draws as it is iterated, in pieces short enough to keep a window live."""
        self._count += 1
        # A note may give an answer away, or speak of numbers that a variant no longer has.
        document = replace(document, layout=replace(document.layout, notes=()))
        for paper in (self._sheet, self._key):
            paper.new_page(f"Variant {self._count}")
        yield
        _questions(self._sheet, document, self._instructions)
        yield
        self._key.paragraph(_ON_ROUNDING, size=11)
        yield from _answers(self._key, document)

    def finish(self) -> tuple[bytes, bytes]:
        return self._sheet.finish(), self._key.finish()


def _questions(paper: Paper, document: Document, instructions: str) -> None:
    paper.paragraph(f"Name {'_' * 48}      Date {'_' * 20}", gap=14)
    for line in filter(str.strip, instructions.splitlines()):
        paper.paragraph(line)
    paper.paragraph(_task(document))
    sections = list(_sections(document, paper.width))
    # A smaller diagram is better than a second page, up to a point.
    spare = paper.room_left - sum(section.height + _GAP for section in sections) - 1
    fits = _SMALLEST_FIGURE <= spare < _FIGURE_HEIGHT
    _figure(paper, document, spare if fits else _FIGURE_HEIGHT)
    for section in sections:
        section.paint(paper)


def _sections(document: Document, width: float) -> Iterator["_Section"]:
    tables, names = Tables(document), document.names
    layers = list(enumerate(document.network.layers))[1:]
    for at, layer in layers:
        rule = f"{layer.function.title}: a = {layer.function.definition}"
        if layer.function.default_alpha is not None:
            rule += f", with α = {format_exact(layer.effective_alpha)}"
        title = f"Forward through {names.layer_phrase(at)}"
        yield _Section.of(title, rule, tables.forward(at), width)
    descent = document.current_descent
    if descent and document.veil.hides_any(*BACKWARD_KINDS):
        for at, _ in reversed(layers):
            loss = f"L = {descent.loss.definition},   " if at == len(layers) else ""
            title = f"Back through {names.layer_phrase(at)}"
            yield _Section.of(title, f"{loss}δ = ∂L/∂z", tables.backward(at), width)


def _task(document: Document) -> str:
    veil = document.veil
    sentences = [f"Find the missing {listing(veil.open_kinds)}, and write them in the empty boxes."]
    sentences.append("The ? marks in the diagram need no answer.")
    if veil.hides_any(Kind.WEIGHT):
        sentences.append("A missing weight follows from the sum z that it goes into.")
    sentences.append(
        f"Where you need to round, work with {document.decimals + SPARE_DECIMALS} decimals "
        f"and answer to {count_of(document.decimals, 'decimal')}."
    )
    return " ".join(sentences)


def _figure(paper: Paper, document: Document, tallest: float) -> None:
    """Laid out at natural size and then scaled, so that a small figure keeps its numbers."""
    scene, crop = figure_scene(document)
    height = min(tallest, crop.height() * min(1, paper.width / crop.width()))
    fitted, painter = Camera.fitting(crop, paper.take(height, _GAP)), paper.painter
    painter.save()
    painter.translate(fitted.x, fitted.y)
    painter.scale(fitted.zoom, fitted.zoom)
    Painting(painter, Emphasis(scene), _PRINT).still()
    painter.restore()


@dataclass(frozen=True)
class _Section:
    """A heading, and under it tables: on one line if a little shrinking allows, else on more."""

    title: str
    rule: str
    lines: list[list[Table]]
    scale: float = 1

    @classmethod
    def of(cls, title: str, rule: str, tables: Sequence[Table], width: float) -> "_Section":
        if (scale := width / sum(table.width for table in tables)) >= _LEAST_SCALE:
            return cls(title, rule, [list(tables)], min(1, scale))
        lines: list[list[Table]] = []
        for at, table in enumerate(tables):
            # The sums and their activations stay on one line, if they can.
            needed = sum(each.width for each in tables[at:]) if table.sign == "=" else table.width
            if not lines or sum(each.width for each in lines[-1]) + needed > width:
                lines.append([])
            lines[-1].append(table)
        return cls(title, rule, lines)

    @property
    def height(self) -> float:
        return _HEADING + sum(self._height_of(line) + _GAP for line in self.lines) - _GAP

    def _height_of(self, line: list[Table]) -> float:
        return self.scale * max(table.height for table in line)

    def paint(self, paper: Paper) -> None:
        paper.keep_together(self.height)
        heading = paper.take(_HEADING)
        paper.write(heading, elided(self.title, 13, _TITLE_WIDTH, True), 13, bold=True)
        paper.write(heading.adjusted(_TITLE_WIDTH + 10, 0, 0, 0), self.rule, 12, LIGHT.muted)
        for line in self.lines:
            strip, painter = paper.take(self._height_of(line), _GAP), paper.painter
            painter.save()
            painter.translate(strip.left(), strip.center().y())
            painter.scale(self.scale, self.scale)
            for table in line:
                table.paint(painter, QPointF(0, -table.height / 2))
                painter.translate(table.width, 0)
            painter.restore()


def _answers(paper: Paper, document: Document) -> Iterator[None]:
    # An exercise that hides nothing: with none at all, the figure would leave out the target.
    solved = replace(document, exercise=Exercise())
    _figure(paper, solved, _SMALLEST_FIGURE)
    working = working_of(solved)
    assert working is not None  # there are blanks, so there are layers
    pages: list[Page] = []
    for told in solution(working, document.veil):
        yield
        pages += _typeset(paper, told)
    column = _column_width(paper)
    while pages:
        yield
        count = 2 if all(_width(page) <= column for page in pages[:2]) else 1
        beside, pages = pages[:count], pages[count:]
        corner = paper.take(max(page.height for page in beside), _GAP).topLeft()
        for across, page in enumerate(beside):
            page.paint(paper.painter, corner + QPointF(across * (column + _GUTTER), 0))


def _typeset(paper: Paper, told: Explanation) -> list[Page]:
    """In pieces of at most half a page, and in one column if the arithmetic fits it unbroken."""
    arithmetic = typeset(replace(told, rule="", remark=""), paper.width, _KEY_TEXT)
    width = _column_width(paper) if _width(arithmetic) <= _column_width(paper) else paper.width
    page, half = typeset(told, width, _KEY_TEXT), len(told.equations) // 2
    if page.height <= paper.height / 2 or not half:
        return [page]
    title = told.title.removesuffix(", continued") + ", continued"
    first = replace(told, equations=told.equations[:half], remark="")
    second = replace(told, title=title, rule="", equations=told.equations[half:])
    return _typeset(paper, first) + _typeset(paper, second)


def _column_width(paper: Paper) -> float:
    return (paper.width - _GUTTER) / 2


def _width(page: Page) -> float:
    return max(box.rect.left() + atom_width(box.atom, box.size, box.bold) for box in page.boxes)
