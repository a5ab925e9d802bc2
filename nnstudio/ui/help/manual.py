"""The manual's window: a list of pages that can be searched, beside the page."""

from itertools import groupby

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QDialog, QFrame, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from nnstudio.ui.help.pages import Page, listed_pages, page_path, text_of
from nnstudio.ui.help.reader import PICTURE_WIDTH, Reader
from nnstudio.ui.theme import SPACE, font
from nnstudio.ui.widgets.basics import Button, Label, column, row

_LIST_WIDTH = 220


def show_manual(owner: QWidget, page: str = "") -> None:
    """Without a page, the manual opens where it was left."""
    manual = owner.findChild(Manual) or Manual(owner)
    manual.show()
    if page:
        manual.reader.turn_to(page_path(page))
    manual.raise_()
    manual.activateWindow()


class Manual(QDialog):
    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner, Qt.WindowType.Window)  # unlike a dialog, it can go behind
        self.setWindowTitle("nnstudio manual")
        self.reader = Reader()
        self.reader.setMinimumWidth(PICTURE_WIDTH + 16 * SPACE)
        self.back = Button("", self.reader.go_back, icon_name="arrow-left", tip="Back")
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the manual")
        self.contents = QTreeWidget()
        self.contents.setHeaderHidden(True)
        self.contents.setItemsExpandable(False)
        self.contents.setAccessibleName("Pages")
        self.contents.setUniformRowHeights(True)
        self._nothing_found = Label("No page has that text.", "muted")
        self._nothing_found.hide()
        self._items: dict[Page, QTreeWidgetItem] = {}

        side = QWidget()
        side.setFixedWidth(_LIST_WIDTH)
        top = row(self.back, self.search)
        side.setLayout(column(top, self._nothing_found, self.contents, margin=2))
        divider = QFrame()
        divider.setProperty("role", "divider")
        self.setLayout(row(side, divider, self.reader, gap=0))
        self.resize(1000, 600)
        self.ensurePolished()  # rows keep the height that they are first given
        self._list_pages()

        self.contents.currentItemChanged.connect(self._turn)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        self.reader.turned.connect(self._follow_reader)
        QShortcut(QKeySequence.StandardKey.Back, self, self.reader.go_back)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self._follow_reader()
        self.reader.setFocus()

    def _list_pages(self) -> None:
        index = Page("", "Contents", page_path("README.md"))
        self._items[index] = QTreeWidgetItem(self.contents, [index.title])
        for group, pages in groupby(listed_pages(), lambda page: page.group):
            heading = QTreeWidgetItem(self.contents, [group.upper()])
            heading.setFont(0, font(11, bold=True))
            heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
            for page in pages:
                self._items[page] = QTreeWidgetItem(heading, [page.title])
        self.contents.expandAll()
        self.contents.setIndentation(2 * SPACE)
        self.contents.setRootIsDecorated(False)

    def _turn(self, current: QTreeWidgetItem | None) -> None:
        for page, item in self._items.items():
            if item is current:
                self.reader.turn_to(page.path)
                self.reader.find(self.search.text().strip())

    def _follow_reader(self) -> None:
        self.back.setEnabled(self.reader.can_go_back)
        with QSignalBlocker(self.contents):
            self.contents.clearSelection()
            for page, item in self._items.items():
                if page.path == self.reader.path:
                    self.contents.setCurrentItem(item)

    def _filter(self, text: str) -> None:
        wanted = text.strip().casefold()
        with QSignalBlocker(self.contents):
            for page, item in self._items.items():
                item.setHidden(wanted not in " ".join(text_of(page.path).casefold().split()))
                if group := item.parent():
                    children = map(group.child, range(group.childCount()))
                    group.setHidden(all(child is None or child.isHidden() for child in children))
        self._nothing_found.setVisible(all(item.isHidden() for item in self._items.values()))

    def _find_next(self) -> None:
        """The next match on this page, or else the first on the next page that has one."""
        if self.reader.find(self.search.text().strip()):
            return
        found = [page.path for page, item in self._items.items() if not item.isHidden()]
        if found:
            place = found.index(self.reader.path) + 1 if self.reader.path in found else 0
            self.reader.turn_to(found[place % len(found)])
            self.reader.moveCursor(QTextCursor.MoveOperation.Start)
            self.reader.find(self.search.text().strip())
