"""How the file is read: each setting shows what was worked out, and can be changed."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nnstudio.data.sheet import ColumnKind, ReadOptions, Sheet
from nnstudio.ui.widgets.basics import Label, column, row
from nnstudio.ui.widgets.fields import Choice

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "mac-roman": "Western (Mac)",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp949": "Korean",
}
_SETTINGS: dict[str, tuple[str, dict[object, str]]] = {
    "sheet": ("Sheet", {}),
    "header": ("First row", {True: "Column names", False: "Data"}),
    "separator": (
        "Separator",
        {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar"},
    ),
    "decimal": ("Decimal mark", {".": "Point: 1.5", ",": "Comma: 1,5"}),
    "encoding": ("Encoding", dict(_ENCODINGS.items())),
    "day_first": ("Dates", {True: "Day first: 31/12", False: "Month first: 12/31"}),
}


class ReadingBar(QWidget):
    """`edited` carries a field of `ReadOptions` and its value, None to have it worked out."""

    edited = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.choices: dict[str, Choice] = {}
        self._boxes: dict[str, QWidget] = {}
        for name, (title, _) in _SETTINGS.items():
            self.choices[name] = choice = Choice(title)
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
            choice.setMaximumWidth(200)
            choice.committed.connect(partial(self.edited.emit, name))
            self._boxes[name] = box = QWidget()
            box.setLayout(column(Label(title, "muted"), choice, gap=1))
        self.setLayout(row(*self._boxes.values(), None, gap=3))
        self._sheet_names: tuple[str, ...] = ()

    def show_options(self, asked: ReadOptions, sheet: Sheet | None, *, is_file: bool) -> None:
        """`sheet` is None if the file could not be read as `asked`."""
        options = sheet.options if sheet else asked
        if sheet:
            self._sheet_names = sheet.sheet_names
        is_text = not self._sheet_names
        has_dates = sheet is not None and any(c.kind is ColumnKind.DATE for c in sheet.columns)
        applies = {
            "sheet": not is_text,
            "separator": is_text,
            "encoding": is_text and is_file,
            "day_first": has_dates or options.day_first is not None,
        }
        for name, choice in self.choices.items():
            value = getattr(options, name)
            offered = {None: "Automatic"} | _SETTINGS[name][1]
            if name == "sheet":
                offered |= {each: each for each in self._sheet_names}
            offered.setdefault(value, str(value))
            choice.set_options(offered.items())
            choice.show_value(value)
            self._boxes[name].setVisible(applies.get(name, True))
