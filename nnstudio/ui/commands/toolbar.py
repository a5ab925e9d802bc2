"""The few actions that deserve a button, with Train at the far end."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolBar, QWidget

from nnstudio.ui.actions import Action
from nnstudio.ui.commands.menus import EXPORTS, Actions, menu_of
from nnstudio.ui.theme import SPACE
from nnstudio.ui.widgets.basics import Button

_GROUPS = (("open", "save", "examples"), ("undo", "redo"), ("tidy", "fit"))


class ActionButton(Button):
    """Shows the first word of its action: `Undo`, where the menu has `Undo add neuron`."""

    def __init__(self, action: Action, role: str = "") -> None:
        super().__init__(_first_word(action), action.trigger, role=role)
        self._action = action
        action.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.setText(_first_word(self._action))
        self.setAccessibleName(self.text())
        self.setToolTip(self._action.toolTip())
        self.setEnabled(self._action.isEnabled())
        if self.property("role") == "primary":
            self.show_icon(self._action.icon_name)


class Toolbar(QToolBar):
    def __init__(self) -> None:
        super().__init__("Toolbar")
        self.setMovable(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    def fill(self, actions: Actions) -> None:
        starts = ["new", "new_from_shape", "new_window"]
        self._add_menu("New", "Start from an empty canvas or from a shape", starts, actions)
        for group in _GROUPS:
            for name in group:
                self.addWidget(ActionButton(actions[name]))
            self.addSeparator()
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self._add_menu(
            "Export", "A figure, a worksheet, an animation, code or ONNX", EXPORTS, actions
        )
        train = ActionButton(actions["train"], "primary")
        train.setFixedWidth(24 * SPACE)
        self.addWidget(train)

    def _add_menu(self, text: str, tip: str, entries: list[str], actions: Actions) -> None:
        button = Button(text, tip=tip, role="menu")
        button.setMenu(menu_of(button, entries, actions))
        # The menu takes the pointer's Leave event, which would leave the button lit.
        button.menu().aboutToHide.connect(
            lambda: button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
        )
        self.addWidget(button)


def _first_word(action: Action) -> str:
    return action.text().split()[0].rstrip("…")
