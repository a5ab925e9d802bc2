import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QIcon, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from nnstudio.locations import resource
from nnstudio.ui.help.guide import Guide
from nnstudio.ui.help.manual import Manual
from nnstudio.ui.help.pages import listed_pages, page_path, text_of
from nnstudio.ui.help.reader import PICTURE_WIDTH
from nnstudio.ui.theme import DARK, theme
from nnstudio.ui.widgets.basics import column
from tests.support.gui import press

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def manual(window):
    press(window, "Shift+F1")
    shown = window.findChild(Manual)
    assert shown.isVisible()
    return shown


def choose(manual, title):
    tree = manual.contents
    (item,) = tree.findItems(title, Qt.MatchFlag.MatchRecursive | Qt.MatchFlag.MatchExactly)
    tree.scrollToItem(item)
    QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualItemRect(item).center())


def click_link(reader, text):
    cursor = reader.document().find(text)
    cursor.setPosition(cursor.selectionStart() + 2)
    reader.setTextCursor(cursor)
    QTest.mouseClick(reader.viewport(), LEFT, pos=reader.cursorRect(cursor).center())


def top_line(reader):
    return reader.cursorForPosition(QPoint(40, 8)).block().text()


def test_every_page_opens_at_its_title_and_fits_the_width(manual):
    for page in listed_pages():
        choose(manual, page.title)
        title = text_of(page.path).splitlines()[0].removeprefix("# ")
        assert top_line(manual.reader) == title
        assert manual.reader.horizontalScrollBar().maximum() == 0, title


def test_a_link_leads_to_its_heading_and_back_returns(manual):
    choose(manual, "The backward pass")
    click_link(manual.reader, "nnstudio trace --target")
    assert manual.contents.currentItem().text(0) == "Command line"
    assert top_line(manual.reader) == "trace"
    QTest.mouseClick(manual.back, LEFT)
    assert manual.reader.path == page_path("backward.md")
    assert manual.reader.verticalScrollBar().value() > 0


def test_search_narrows_the_list_and_enter_finds_the_text(manual):
    QTest.keyClicks(manual.search, "softplus")
    QTest.keyClick(manual.search, Qt.Key.Key_Return)
    assert manual.reader.path == page_path("mathematics.md")
    assert manual.reader.textCursor().selectedText() == "softplus"
    assert manual.contents.findItems("Tutorial", Qt.MatchFlag.MatchRecursive)[0].isHidden()


def test_a_picture_is_fitted_to_the_page(manual):
    document = manual.reader.document()
    picture = document.resource(document.ResourceType.ImageResource, "window.png")
    assert picture.width() == PICTURE_WIDTH


def test_an_open_page_follows_the_theme(manual):
    choose(manual, "Python")
    theme.choose("dark")
    cursor = QTextCursor(manual.reader.document().find("nnstudio.load_example"))
    assert cursor.blockFormat().background().color() == DARK.canvas


def test_the_guide_stays_dismissed_until_help_brings_it_back(window):
    def next_start_shows_it():
        panel = QWidget(window)
        panel.setLayout(column())
        return not Guide(panel).isHidden()

    assert window.guide.isVisible()
    assert window.height() == 720
    QTest.mouseClick(window.guide.dismiss, LEFT)
    assert not window.guide.isVisible()
    assert not next_start_shows_it()
    window.actions_by_name["first_steps"].trigger()
    assert window.guide.isVisible()
    assert next_start_shows_it()


def test_the_guide_opens_the_tutorial(window):
    QTest.mouseClick(window.guide.tutorial, LEFT)
    assert top_line(window.findChild(Manual).reader) == "Tutorial"


@pytest.mark.parametrize("size", [16, 256])
def test_the_icon_draws(qapp, size):
    image = QIcon(str(resource("style", "icon.svg"))).pixmap(size).toImage()
    assert image.pixelColor(size // 4, size // 4).name() == "#ffffff"
    assert image.pixelColor(size * 3 // 4, size // 8).name() == "#5b32c0"
