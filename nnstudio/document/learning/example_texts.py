"""An example's title and description, which hold only for the example's own data."""

from dataclasses import replace
from functools import cache

from nnstudio.data.source import DataSource
from nnstudio.document.document import Document
from nnstudio.document.examples import EXAMPLES, load_example


def without_stale_texts(document: Document, data: DataSource) -> Document:
    """What the user wrote stays."""
    if not (document.title or document.description):
        return document
    for title, description, own_data in _texts():
        if not (own_data and own_data.is_same_set(data)):
            if document.title == title:
                document = replace(document, title="")
            if document.description == description:
                document = replace(document, description="")
    return document


@cache
def _texts() -> list[tuple[str, str, DataSource | None]]:
    return [(each.title, each.description, each.data) for each in map(load_example, EXAMPLES)]
