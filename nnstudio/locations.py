"""Where the files that ship with nnstudio are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def resource(*parts: str) -> Path:
    """The path of a file or folder under `resources/`, such as `resource("examples", "xor.json")`.

    A wheel carries that folder inside the package. In a checkout, and so in an editable install,
    it lies beside the package.
    """
    packaged = _PACKAGE / "resources"
    root = packaged if packaged.is_dir() else _PACKAGE.parent / "resources"
    return root.joinpath(*parts)
