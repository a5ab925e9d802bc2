"""The few actions that deserve a button, with Train at the far end."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolBar, QWidget

from nnstudio.ui.actions import Action
from nnstudio.ui.shell.menus import Actions, menu_of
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
        new = Button("New", tip="Start from an empty canvas or from a shape", role="menu")
        new.setMenu(menu_of(new, ["new", "new_from_shape", "new_window"], actions))
        # The menu takes the pointer's Leave event, which would leave the button lit.
        new.menu().aboutToHide.connect(
            lambda: new.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
        )
        self.addWidget(new)
        for group in _GROUPS:
            for name in group:
                self.addWidget(ActionButton(actions[name]))
            self.addSeparator()
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        train = ActionButton(actions["train"], "primary")
        train.setFixedWidth(24 * SPACE)
        self.addWidget(train)


def _first_word(action: Action) -> str:
    return action.text().split()[0].rstrip("…")
