"""The Weights panel: one connection's matrix, with the bulk edits beside it."""

import itertools

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from nnstudio.network.initialisers import SCHEMES
from nnstudio.network.parts import Bias, Block, Edge, Neuron, WholeConnection, WholeLayer
from nnstudio.ui.actions import Action
from nnstudio.ui.editor import Editor
from nnstudio.ui.weights.commands import bulk_commands
from nnstudio.ui.weights.sheet import Sheet
from nnstudio.ui.weights.table import MatrixTable
from nnstudio.ui.widgets.basics import SIDE_WIDTH, Button, ElidedLabel, Label, column, row
from nnstudio.ui.widgets.fields import Choice, NumberField

Ends = tuple[int, int]


class WeightsPanel(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._layer_keys: Ends | None = None  # of the connection shown, which outlast renumbering
        self._followed: object = None
        self._listed: object = None
        self.table = MatrixTable(editor)
        self.table.tabbed_out.connect(self._type_on)
        self._choice = Choice("Connection")
        self._choice.committed.connect(self._choose)
        self._caption = ElidedLabel(role="muted")
        self._empty = Label("Add two layers to see the weights between them here.", "muted")
        self._row, self._column = self._position("row"), self._position("column")
        self._actions = {each.name: Action(each, self) for each in bulk_commands(editor, self)}
        self._freeze = Button("Freeze", self._actions["freeze"].trigger, icon_name="snowflake")
        self._change = Button("Change all…")
        self._change.setMenu(self._menu())
        self._side = QWidget()
        self._side.setFixedWidth(SIDE_WIDTH)
        go_to = row(Label("Go to", "muted"), self._row, self._column, gap=1)
        buttons = row(self._change, self._freeze, gap=1)
        self._side.setLayout(column(self._choice, self._caption, go_to, buttons, None, gap=1))
        self.setLayout(row(self._side, self.table, self._empty, margin=2))
        editor.changed.connect(self._refresh)
        editor.selection_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addActions([self._actions[f"{verb}_weights"] for verb in ("set", "round", "prune")])
        menu.addSeparator()
        menu.addActions([self._actions[f"randomise_{scheme}"] for scheme in SCHEMES])
        return menu

    def _position(self, noun: str) -> NumberField:
        field = NumberField(f"Go to {noun}", whole=True)
        field.setPlaceholderText(noun)
        field.committed.connect(lambda number: self._go_to(field, number - 1))
        field.returnPressed.connect(self.table.setFocus)
        return field

    def _go_to(self, field: NumberField, position: int) -> None:
        cursor = self.table.currentIndex()
        if field is self._row:
            self.table.go_to(position, cursor.column())
        else:
            self.table.go_to(cursor.row(), position)

    def _choose(self, ends: Ends) -> None:
        self._remember(ends)
        self._editor.select(
            [WholeConnection(*ends)] if self._editor.network.connection(*ends) else []
        )
        self._refresh()

    def _type_on(self, step: int) -> None:
        """Go on typing in the next matrix of the list, or in the one before."""
        if (shown := self._ends()) is None:
            return
        pairs = self._pairs(shown)
        if not 0 <= (at := pairs.index(shown) + step) < len(pairs):
            if step > 0:  # all is typed, and a selected bias would dim the rest of it
                self._editor.select([])
            self._editor.announced.emit(f"That was the {'last' if step > 0 else 'first'} cell.")
            return
        self._choose(pairs[at])
        if sheet := self.table.sheet:
            row, column = (0, 0) if step > 0 else sheet.shape
            self.table.go_to(row, column)
            self.table.edit(self.table.currentIndex())

    def _remember(self, ends: Ends) -> None:
        source, target = (self._editor.network.layers[at].key for at in ends)
        self._layer_keys = source, target

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        document, ends = self._editor.document, self._ends()
        names, hidden = document.names, document.veil.hidden_weights
        self._empty.setVisible(ends is None)
        self._side.setVisible(ends is not None)
        self.table.setVisible(ends is not None)
        self.table.show_sheet(
            Sheet(document.network, *ends, document.notation, hidden) if ends else None
        )
        if ends is None:
            return
        self._remember(ends)
        self._list_connections(ends)
        rows = "receiver" if names.rows_receive else "sender"
        self._caption.setText(f"{names.shape(*ends)}, a row per {rows}")
        for action in self._actions.values():
            action.refresh()
        freeze = self._actions["freeze"]
        self._freeze.setText(freeze.text())
        self._freeze.setAccessibleName(freeze.text())
        self._change.setText("Change…" if self._editor.selection else "Change all…")
        for button in (self._freeze, self._change):
            button.setEnabled(freeze.isEnabled())

    def _ends(self) -> Ends | None:
        """The connection to show: that of a new selection, or else the same as before."""
        network, selection = self._editor.network, self._editor.selection
        if len(network.layers) < 2:
            return None
        places = {layer.key: at for at, layer in enumerate(network.layers)}
        source, target = (places.get(key, -1) for key in self._layer_keys or (-1, -1))
        ends = (source, target) if 0 <= source < target else (0, 1)
        if selection == self._followed:
            return ends
        self._followed = selection
        match selection[-1:]:
            case (Edge(source, target) | Block(source, target) | WholeConnection(source, target),):
                return source, target
            case (Neuron(layer) | Bias(layer) | WholeLayer(layer),) if layer != ends[1]:
                if arriving := network.incoming(layer):
                    return arriving[-1].ends
                return (layer - 1, layer) if layer else (0, 1)
        return ends

    def _pairs(self, shown: Ends) -> list[Ends]:
        """Neighbouring layers are listed even when not joined, so that edges can be typed in."""
        network = self._editor.network
        neighbours = itertools.pairwise(range(len(network.layers)))
        return sorted({shown, *neighbours, *(each.ends for each in network.connections)})

    def _list_connections(self, shown: Ends) -> None:
        network, names = self._editor.network, self._editor.document.names
        pairs = self._pairs(shown)
        listed = pairs, names.notation, [layer.name for layer in network.layers]
        if listed != self._listed:
            self._listed = listed
            self._choice.set_options(
                ((a, b), f"{names.matrix(a, b)}   {names.layer(a)} → {names.layer(b)}")
                for a, b in pairs
            )
        self._choice.show_value(shown)
