"""A monkey that leaves the canvas: it uses every command, panel and dialog of a window."""

from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QObject, QPoint, Qt, QTimer, QUrl, Slot
from PySide6.QtGui import QContextMenuEvent, QDesktopServices, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMainWindow,
    QMenu,
    QPlainTextEdit,
    QTabBar,
)
from shiboken6 import isValid

from nnstudio.document.examples import EXAMPLES, load_example
from nnstudio.document.file_format.storage import dumps, loads
from tests.support.gui import pick_file, widgets_in
from tests.support.hand import LEFT, PLAIN, turn_wheel
from tests.support.monkey import TEXTS, Monkey, gesture

_NEVER = ("quit", "close")
_SLOW = ("theme_", "export_", "new", "examples", "copy_figure")  # one draw in five is taken
_KEYS = (
    *("Left", "Right", "Up", "Down", "Shift+Down", "Shift+Right", "PgDown", "Home", "End", "Tab"),
    *("Return", "F2", "Space", "Del", "Esc", "Ctrl+A", "Ctrl+C", "Ctrl+V", "Ctrl+Z", "1", "-"),
)
_CONTROLS = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QPlainTextEdit, QTabBar)
_TABLES = {
    "messy.csv": "size;when;colour;kind\n"
    + "".join(f"{n or ''};2024-01-{n + 1:02};{'rgb'[n % 3]};{'ab'[n % 2]}\n" for n in range(24)),
    "plane.csv": "x,y,z\n" + "".join(f"{n % 5},{n / 7},{n * n / 9}\n" for n in range(30)),
    "one-row.csv": "a,b\n1,2\n",
    "empty.csv": "",
}
_SCHEMES = ("http", "https", "file", "mailto")
_HEAVY = 20_000  # weights, past which the monkey soon opens something else


class _NoBrowser(QObject):
    @Slot(QUrl)
    def ignore(self, url):
        """A link that the monkey clicks must not start another program."""


class RoamingMonkey(Monkey):
    """It acts only inside `at_large`, and reads and writes files only in the folder `scratch`."""

    def __init__(self, window, seed, scratch):
        super().__init__(window, seed)
        self.scratch = Path(scratch)
        self._in_hand = []  # dialogs and menus that are being worked, outermost first
        self._watch = QTimer(singleShot=True, interval=2, timeout=self._answer_dialog)
        for name, text in _TABLES.items():
            (self.scratch / name).write_text(text)

    @contextmanager
    def at_large(self):
        browser, kept_from = _NoBrowser(), [self.window.actions_by_name[name] for name in _NEVER]
        for scheme in _SCHEMES:
            QDesktopServices.setUrlHandler(scheme, browser, "ignore")
        for action in kept_from:
            action.blockSignals(True)
        self._watch.start()
        try:
            yield self
        finally:
            self._watch.stop()
            for action in kept_from:
                action.blockSignals(False)
            for scheme in _SCHEMES:
                QDesktopServices.unsetUrlHandler(scheme)

    def act(self):
        if self.editor.network.weight_count > _HEAVY and self.random.random() < 0.2:
            self.editor.open(load_example(self.pick(*EXAMPLES)))
        before = self.editor.history.document
        super().act()
        if (recorded := self.editor.history.document) is not before:
            saved = dumps(recorded)
            assert dumps(loads(saved)) == saved, "saving and opening changes the document"
        document = self.editor.document
        assert document.current_trace or not document.network.layers
        for other in QApplication.topLevelWidgets():
            is_window = isValid(other) and isinstance(other, QMainWindow | QDialog)
            if is_window and other is not self.window and other.isVisible():
                self.use(self.control_in(other))
                if isValid(other):
                    other.close()

    def press(self, *options):
        super().press(*options)
        QApplication.processEvents()  # a table takes Enter in the next round of events

    def run(self, *names):
        action = self.window.actions_by_name[name := self.pick(*names)]
        self.log[-1] += f" {name}"
        action.trigger()  # which does nothing while it is disabled

    def control_in(self, panel):
        """A visible control, table or plot."""
        children = [each for each in widgets_in(panel) if each.isVisible()]
        self.random.shuffle(children)
        return next((each for each in children if each.isEnabled() and _is_usable(each)), panel)

    def point_in(self, widget):
        return QPoint(*(self.random.randrange(max(n, 1)) for n in widget.size().toTuple()))

    def use(self, widget):
        self.log[-1] += f" <{type(widget).__name__} {widget.accessibleName()}>"
        if isinstance(widget, QAbstractButton):
            QTest.mouseClick(widget, LEFT)
        elif isinstance(widget, QLineEdit | QPlainTextEdit):
            widget.setFocus()
            widget.selectAll()
            QTest.keyClicks(widget, text := self.pick(*TEXTS, "0.1", "2x3", "2 4 1"))
            self.log[-1] += f" {text!r}"
            self._key(widget, "Return", "Return", "Tab", "Esc", "Up")
        elif isinstance(widget, QComboBox):
            for _ in range(self.pick(1, 1, 3)):
                self._key(widget, "Up", "Down", "Down", "Home", "End")
        elif isinstance(widget, QTabBar):
            tab = widget.tabRect(self.random.randrange(widget.count()))
            QTest.mouseClick(widget, LEFT, PLAIN, tab.center())
        else:
            self._poke(widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget)

    def choose_from(self, menu):
        self._in_hand.append(menu)
        try:
            if isinstance(menu, QMenu) and menu.actions():
                entry = menu.actionGeometry(action := self.pick(*menu.actions()))
                self.log[-1] += f" [{action.text()}]"
                QTest.mouseClick(menu, LEFT, PLAIN, entry.center())
                if (inner := QApplication.activePopupWidget()) not in (None, *self._in_hand):
                    self.choose_from(inner)
        finally:
            self._in_hand.remove(menu)
            if isValid(menu):
                menu.close()

    @gesture(10)
    def run_any_command(self):
        actions = self.window.actions_by_name
        name = self.pick(*(name for name, each in actions.items() if each.isEnabled()))
        if not name.startswith(_SLOW) or self.random.random() < 0.2:
            self.run(name)

    @gesture(3)
    def play_or_train(self):
        self.run("play", "train", "train", "train_epoch")

    @gesture(2)
    def go_backward(self):
        self.run("set_target", "apply_step", "last", "back")

    @gesture(1)
    def practise(self):
        self.run("practice", "show_me", "show_me", "new_numbers", "end_practice")

    @gesture(2)
    def open_example(self):
        self.log[-1] += f" {(name := self.pick(*EXAMPLES))}"
        self.editor.open(load_example(name))

    @gesture(0.5)
    def bring_data(self):
        self.run("choose_data", "choose_data", "import_table", "edit_roles")

    @gesture(5)
    def switch_tab(self):
        window = self.window
        tabs = self.pick(window.tabs, window.tabs, window.side_tabs, window.training_panel)
        if tabs.isVisible():
            self.use(tabs.tabBar())

    @gesture(30)
    def use_panel(self):
        window = self.window
        bars = (window.transport, window.backward_bar, window.practice_bar, window.hint_bar)
        panels = (*bars, *2 * (window.tabs, window.side_tabs, window.training_panel))
        if shown := [each for each in panels if each.isVisible()]:
            self.use(self.control_in(self.pick(*shown)))

    @gesture(2)
    def paint_points(self):
        results = self.window.results
        if results.plot.isVisible():
            self.use(self.control_in(results.tools))
            self._drag_in(results.plot)

    @gesture(2)
    def use_context_menu(self):
        point = self.hand.at(self.thing())
        self.hand.click(point, button=Qt.MouseButton.RightButton)
        _ask_for_menu(self.canvas, point)

    @gesture(0.2)
    def resize(self):
        self.window.resize(*self.pick((1280, 720), (1280, 720), (900, 600), (1600, 900)))

    def _key(self, widget, *options):
        if isValid(widget) and widget.isVisible():
            self.log[-1] += f" {(keys := self.pick(*options))}"
            QTest.keySequence(widget, QKeySequence(keys))
            QApplication.processEvents()

    def _poke(self, widget):
        point, top = self.point_in(widget), widget.window()
        how = self.pick("click", "click", "double", "drag", "drag", "wheel", "hover", "menu")
        self.log[-1] += f" {how}"
        if how == "drag":
            self._drag_in(widget)
        elif how == "wheel":
            turn_wheel(widget, point, self.pick(-3, -1, 2))
        elif how == "hover":
            QTest.mouseMove(widget, point)
        elif how == "menu":
            _ask_for_menu(widget, point)
        else:
            QTest.mouseClick(widget, LEFT, PLAIN, point)
            if how == "double" and isValid(widget) and widget.isVisible():
                QTest.mouseDClick(widget, LEFT, PLAIN, point)
            for _ in range(self.pick(0, 1, 3)):
                if isValid(top) and not QApplication.activePopupWidget():
                    self._key(top.focusWidget() or top, *_KEYS)

    def _drag_in(self, widget):
        QTest.mousePress(widget, LEFT, PLAIN, self.point_in(widget))
        for _ in range(2):
            if isValid(widget):
                QTest.mouseMove(widget, self.point_in(widget))
            if self.random.random() < 0.1:
                self._key(QApplication.focusWidget() or self.window, "Esc", "Ctrl+Z", "Del")
        if isValid(widget):
            QTest.mouseRelease(widget, LEFT, PLAIN, self.point_in(widget))

    def _answer_dialog(self):
        self._watch.start()  # first, because an answer may open the next dialog
        menu, dialog = QApplication.activePopupWidget(), QApplication.activeModalWidget()
        if isinstance(menu, QMenu) and menu not in self._in_hand:
            self.choose_from(menu)  # the menu of a button, which runs its own loop
        elif dialog and dialog not in self._in_hand:
            self._in_hand.append(dialog)
            try:
                self._work(dialog)
            finally:
                self._in_hand.remove(dialog)

    def _work(self, dialog):
        """One move in a dialog. The watch comes back for as long as the dialog stays."""
        self.log[-1] += f" ({type(dialog).__name__})"
        chance = self.random.random()
        if chance < 0.15:
            dialog.reject()
        elif isinstance(dialog, QFileDialog):
            pick_file(self._file_for(dialog))(dialog)
        elif chance < 0.4 and (buttons := _default_buttons(dialog)):
            self.use(buttons[0])
        else:
            self.use(self.control_in(dialog))
            while popup := QApplication.activePopupWidget():
                self.choose_from(popup)

    def _file_for(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptOpen:
            return self.pick(*sorted(self.scratch.iterdir()))
        suggested = Path(next(iter(dialog.selectedFiles()), ""))
        return self.scratch / f"{self.pick('a', 'b')}{suggested.suffix}"


def _is_usable(widget):
    if isinstance(widget, (*_CONTROLS, QAbstractItemView)):
        return True
    is_leaf = not any(each.isVisible() for each in widgets_in(widget))
    return is_leaf and not isinstance(widget, QLabel) and widget.height() > 8


def _default_buttons(dialog):
    buttons = dialog.findChildren(QAbstractButton)
    return [each for each in buttons if each.property("default") and each.isEnabled()]


def _ask_for_menu(widget, point):
    reason = QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(widget, QContextMenuEvent(reason, point, widget.mapToGlobal(point)))
