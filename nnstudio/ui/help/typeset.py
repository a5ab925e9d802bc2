"""Qt reads Markdown but takes no style sheet for it, so the look is applied afterwards."""

from collections.abc import Iterator

from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
    QTextTableCellFormat,
    QTextTableFormat,
)
from PySide6.QtGui import QTextLength as Length

from nnstudio.ui.theme import SPACE, TEXT_SIZE, font, theme

_BODY_SIZE = TEXT_SIZE + 1
_HEADING_SIZES = {1: 26, 2: 19}
_LINE_PERCENT = 120


def typeset(document: QTextDocument, markdown: str) -> None:
    document.setDefaultFont(font(_BODY_SIZE))
    document.setMarkdown(markdown)
    document.setDocumentMargin(6 * SPACE)
    document.setIndentWidth(6 * SPACE)
    editing = QTextCursor(document)
    editing.beginEditBlock()  # lays the page out once, at the end
    for block in blocks_of(document):
        _space(block)
        _letter(block)
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _rule(frame)
    editing.endEditBlock()


def blocks_of(document: QTextDocument) -> Iterator[QTextBlock]:
    return map(document.findBlockByNumber, range(document.blockCount()))


def _is_code(block: QTextBlock) -> bool:
    return block.isValid() and block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeFence)


def _space(block: QTextBlock) -> None:
    cursor, form = QTextCursor(block), block.blockFormat()
    above = below = 3 * SPACE
    if _is_code(block):
        above = 0 if _is_code(block.previous()) else above
        below = 0 if _is_code(block.next()) else below
        form.setBackground(theme.colours.canvas)
        form.setNonBreakableLines(False)  # or one long line makes the whole page scroll sideways
    elif form.headingLevel():
        above = 0 if form.headingLevel() == 1 else 6 * SPACE
    elif cursor.currentTable() or not block.text():
        above = below = 0
    elif "\ufffc" not in block.text():  # Qt's stand-in for a picture, whose line must not grow
        proportional = QTextBlockFormat.LineHeightTypes.ProportionalHeight
        form.setLineHeight(_LINE_PERCENT, proportional.value)
        above = below = SPACE if block.textList() else 2 * SPACE
    form.setTopMargin(above)
    form.setBottomMargin(below)
    cursor.setBlockFormat(form)


def _letter(block: QTextBlock) -> None:
    level, cursor = block.blockFormat().headingLevel(), QTextCursor(block)
    for run in block.textFormats():
        form = QTextCharFormat(run.format)
        if level:
            form.clearProperty(QTextFormat.Property.FontSizeAdjustment)
            form.setProperty(QTextFormat.Property.FontPixelSize, _HEADING_SIZES.get(level, 15))
            form.setFontWeight(QFont.Weight.DemiBold)
        elif form.fontFixedPitch() or _is_code(block):
            fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
            form.setFontFamilies([fixed.family()])
            form.clearProperty(QTextFormat.Property.FontPointSize)
            form.setProperty(QTextFormat.Property.FontPixelSize, TEXT_SIZE)
        if form.isAnchor():
            form.setForeground(theme.colours.accent)
        start = block.position() + run.start
        cursor.setPosition(start)
        cursor.setPosition(start + run.length, QTextCursor.MoveMode.KeepAnchor)
        cursor.setCharFormat(form)


def _rule(table: QTextTable) -> None:
    form = QTextTableFormat()
    form.setWidth(Length(Length.Type.PercentageLength, 99))  # 100 can round past the page
    form.setBorder(0)
    form.setBorderCollapse(True)
    form.setCellSpacing(0)
    form.setCellPadding(1.5 * SPACE)
    form.setTopMargin(SPACE)
    form.setBottomMargin(3 * SPACE)
    table.setFormat(form)
    for row in range(table.rows()):
        cell = QTextTableCellFormat()
        cell.setBottomBorder(1)
        cell.setBottomBorderStyle(QTextTableFormat.BorderStyle.BorderStyle_Solid)
        cell.setBottomBorderBrush(theme.colours.border)
        if row == 0:
            cell.setBackground(theme.colours.canvas)
        for column in range(table.columns()):
            table.cellAt(row, column).setFormat(cell)
