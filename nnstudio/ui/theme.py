"""Colours, type and spacing, light and dark."""

from dataclasses import dataclass, fields
from functools import cache, lru_cache
from pathlib import Path
from string import Template

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from nnstudio.locations import resource

SPACE = 4  # margins and gaps are multiples of this
TEXT_SIZE = 13
THEMES = ("system", "light", "dark")
_FAMILIES = ["Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans"]

# For the third class on: from Okabe and Ito's and Paul Tol's colour-blind-safe sets.
_MORE_CLASSES = (
    *("#009e73", "#cc79a7", "#ddcc44", "#88ccee"),
    *("#aa3355", "#6655bb", "#808020", "#999999"),
)


@dataclass(frozen=True, eq=False)
class Colours:
    surface: QColor
    canvas: QColor
    border: QColor
    text: QColor
    muted: QColor
    faint: QColor
    accent: QColor
    accent_soft: QColor
    on_accent: QColor
    positive: QColor
    negative: QColor
    good: QColor
    bad: QColor
    note: QColor

    def of_sign(self, value: float) -> QColor:
        return self.positive if value > 0 else self.negative if value < 0 else self.muted

    def of_class(self, index: int) -> QColor:
        """A lone output is high for class 1, so that class has the colour of positive values."""
        index %= 2 + len(_MORE_CLASSES)
        return QColor(_MORE_CLASSES[index - 2]) if index > 1 else self.of_sign(index - 0.5)


def _colours(**names: str) -> Colours:
    return Colours(**{role: QColor(name) for role, name in names.items()})


LIGHT = _colours(
    surface="#ffffff",
    canvas="#f6f7fb",
    border="#e0e3ea",
    text="#1d2433",
    muted="#667085",
    faint="#b4bac7",
    accent="#7a4be0",
    accent_soft="#ede7fc",
    on_accent="#ffffff",
    positive="#2878d0",
    negative="#e5741f",
    good="#14946a",
    bad="#d1344b",
    note="#fdf3c4",
)
DARK = _colours(
    surface="#1e212b",
    canvas="#15171f",
    border="#343948",
    text="#e8eaf0",
    muted="#9aa3b5",
    faint="#5b6376",
    accent="#a283f5",
    accent_soft="#352c57",
    on_accent="#17122b",
    positive="#5aa5f5",
    negative="#f59a4e",
    good="#3ecf9b",
    bad="#f5788a",
    note="#4a4224",
)


class Theme(QObject):
    """The colours in force. Widgets read `colours` when they paint."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.choice = ""
        self._system = Qt.ColorScheme.Unknown

    def choose(self, choice: str) -> None:
        """Style the application as `light`, `dark`, or like the `system`."""
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        if not self.choice:
            app.setStyle("Fusion")
            app.setFont(font())
            self._system = app.styleHints().colorScheme()
            app.styleHints().colorSchemeChanged.connect(self._follow_system)
        self.choice = choice
        system_is_dark = self._system == Qt.ColorScheme.Dark
        is_dark = system_is_dark if choice == "system" else choice == "dark"
        self.colours = DARK if is_dark else LIGHT
        app.setPalette(_palette(self.colours))
        app.setStyleSheet(_style_sheet(self.colours))
        self.changed.emit()

    def _follow_system(self, scheme: Qt.ColorScheme) -> None:
        self._system = scheme
        self.choose(self.choice)


theme = Theme()


@lru_cache(maxsize=256)
def font(size: float = TEXT_SIZE, *, bold: bool = False, italic: bool = False) -> QFont:
    """The application's typeface at a size in pixels. Shared, so copy it before changing it."""
    result = QFont(_FAMILIES)
    result.setPixelSize(max(1, round(size)))
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setItalic(italic)
    # Inter swaps − × ( ) beside digits for variants, which a PDF cannot map back to characters.
    result.setFeature(QFont.Tag("calt"), 0)
    return result


def icon(name: str, colour: QColor | None = None) -> QIcon:
    """A vector icon from the Material Design set, such as `play`."""
    colours = theme.colours
    made: QIcon = _icon_font().icon(
        f"mdi6.{name}", color=colour or colours.text, color_disabled=colours.faint
    )
    return made


@cache
def _icon_font() -> qtawesome.IconicFont:
    """`qtawesome.icon` would load all twelve of its fonts, which takes a tenth of a second."""
    folder = Path(qtawesome.get_fonts_info()[0])
    (glyphs,) = folder.glob("materialdesignicons6-*.ttf")
    (names,) = folder.glob("materialdesignicons6-*.json")
    return qtawesome.IconicFont(("mdi6", glyphs.name, names.name, str(folder)))


def translucent(colour: QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def mix(base: QColor, tint: QColor, share: float) -> QColor:
    return QColor(
        round(base.red() + (tint.red() - base.red()) * share),
        round(base.green() + (tint.green() - base.green()) * share),
        round(base.blue() + (tint.blue() - base.blue()) * share),
    )


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(colours.surface)
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        ((role.Window, role.Base, role.Button, role.ToolTipBase), colours.surface),
        ((role.AlternateBase,), colours.canvas),
        (texts, colours.text),
        ((role.PlaceholderText,), colours.muted),
        ((role.Highlight, role.Link, role.Accent), colours.accent),
        ((role.HighlightedText,), colours.on_accent),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, colours.faint)
    return palette


def _style_sheet(colours: Colours) -> str:
    names = {each.name: getattr(colours, each.name).name() for each in fields(colours)}
    template = Template(resource("style", "studio.qss").read_text(encoding="utf-8"))
    return template.substitute(names, folder=resource("style").as_posix())
