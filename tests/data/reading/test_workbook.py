import zipfile

import pytest

from nnstudio.data.reading import ReadingError, read_table
from nnstudio.data.sheet import ReadOptions

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
FRUIT = [["Harvest"], [], ["mass", "kind"], [1.234, "pear"], [2.5, "plum"]]


def write_xlsx(path, sheets, first_row=1):
    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    listed = linked = ""
    with zipfile.ZipFile(path, "w") as archive:
        for at, (name, rows) in enumerate(sheets.items(), 1):
            listed += f'<sheet name="{name}" sheetId="{at}" r:id="r{at}"/>'
            linked += (
                f'<Relationship Id="r{at}" Type="{RELATIONS}/worksheet" '
                f'Target="worksheets/{at}.xml"/>'
            )
            body = "".join(
                f'<row r="{line}">'
                + "".join(cell(f"{'ABC'[x]}{line}", value) for x, value in enumerate(row))
                + "</row>"
                for line, row in enumerate(rows, first_row)
            )
            archive.writestr(
                f"xl/worksheets/{at}.xml", f"<worksheet><sheetData>{body}</sheetData></worksheet>"
            )
        archive.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>',
        )
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{linked}</Relationships>")
        archive.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Id="r" Type="{RELATIONS}/officeDocument" '
            'Target="xl/workbook.xml"/></Relationships>',
        )
    return path


def write_ods(path, repeats):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content><table:table table:name="One">'
            f'<table:table-row table:number-rows-repeated="{repeats}">'
            '<table:table-cell office:value-type="float" office:value="1.234"/>'
            '<table:table-cell office:value-type="date" office:date-value="2024-01-02"/>'
            "</table:table-row></table:table></office:document-content>",
        )
    return path


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_the_first_filled_sheet_is_read(tmp_path, decimal):
    path = write_xlsx(tmp_path / "a.xlsx", {"Blank": [], "Fruit": FRUIT})
    sheet = read_table(path, ReadOptions(decimal=decimal))
    assert (sheet.options.sheet, sheet.sheet_names) == ("Fruit", ("Blank", "Fruit"))
    assert [each.values.tolist() for each in sheet.columns] == [[1.234, 2.5], ["pear", "plum"]]


def test_messages_name_the_row_and_the_sheets(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", {"Fruit": [*FRUIT, ["3O", "pear"]]}, first_row=3)
    with pytest.raises(ReadingError, match="line 8, in column “mass”"):
        read_table(path)
    with pytest.raises(ReadingError, match="sheets are “Fruit”"):
        read_table(path, ReadOptions(sheet="Nuts"))


def test_open_document(tmp_path):
    numbers, days = read_table(write_ods(tmp_path / "a.ods", 3)).columns
    assert numbers.values.tolist() == [1.234] * 3
    assert str(days.values[0]) == "2024-01-02T00:00:00"


def test_vast_and_damaged_workbooks_are_refused(tmp_path):
    far = write_xlsx(tmp_path / "a.xlsx", {"Fruit": FRUIT}, first_row=9_000_000)
    for path in far, write_ods(tmp_path / "a.ods", 9_000_000):
        with pytest.raises(ReadingError, match="cells in a sheet"):
            read_table(path)
    far.write_text("a,b")
    with pytest.raises(ReadingError, match="not a workbook"):
        read_table(far)
