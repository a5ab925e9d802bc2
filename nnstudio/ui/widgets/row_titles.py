"""The titles down the side of a table."""

from PySide6.QtWidgets import QTableView


def set_title_width(table: QTableView, width: int) -> None:
    """Qt does not move the cells when the header's width is fixed anew, so it would cover them."""
    header = table.verticalHeader()
    if (header.minimumWidth(), header.maximumWidth()) != (width, width):
        header.setFixedWidth(width)
        table.updateGeometries()
