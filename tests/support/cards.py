from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def pick_card(cards, name):
    centre = cards.visualItemRect(cards.cards[name]).center()
    QTest.mouseClick(cards.viewport(), Qt.MouseButton.LeftButton, pos=centre)
