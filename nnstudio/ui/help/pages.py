"""The manual's pages, as its index lists them."""

import re
from dataclasses import dataclass
from pathlib import Path

from nnstudio.locations import resource


@dataclass(frozen=True)
class Page:
    group: str
    title: str
    path: Path


def page_path(name: str) -> Path:
    return resource("docs", name).resolve()


def text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def listed_pages() -> list[Page]:
    """The index has a heading for each group, then a table whose rows each start with a link."""
    pages, group = [], ""
    for line in text_of(page_path("README.md")).splitlines():
        if line.startswith("## "):
            group = line.removeprefix("## ")
        elif link := re.match(r"\| \[(.+?)\]\((.+?)\)", line):
            pages.append(Page(group, link[1], page_path(link[2])))
    return pages


def anchor_of(heading: str) -> str:
    """What follows the # in a link to this heading, by GitHub's rule."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
