from dataclasses import replace

from nnstudio.data.reading import read_text
from nnstudio.data.roles import Role
from nnstudio.data.sheet import ReadOptions
from nnstudio.data.source import DataSource


def test_a_complaint_about_a_cover_sheet_names_the_other_sheets():
    cover = read_text("Report\nSee the next sheet\n")
    cover = replace(cover, options=ReadOptions(sheet="Cover"), sheet_names=("Cover", "Rows"))
    problem = DataSource.of_sheet(cover, {"Report": Role.TARGET}, title="book.xlsx").problem
    assert problem.endswith("That is sheet “Cover”; the sheets are Cover, Rows.")
