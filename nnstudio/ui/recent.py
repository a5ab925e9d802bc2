"""The files opened or saved most recently, newest first, and the folder last used."""

from contextlib import suppress
from pathlib import Path

from nnstudio.ui.preferences import preferences

_KEY = "recent_files"
_FOLDER_KEY = "last_folder"
_LIMIT = 10


def recent_files() -> list[Path]:
    stored = preferences().value(_KEY, [], list)
    return [Path(each) for each in stored if each] if isinstance(stored, list) else []


def last_folder() -> Path:
    """Where file dialogs start."""
    folder = Path(str(preferences().value(_FOLDER_KEY, "", str)))
    with suppress(OSError):  # it may no longer be open to this user
        if folder.is_dir():
            return folder
    return Path()


def remember_folder_of(path: Path) -> None:
    preferences().setValue(_FOLDER_KEY, str(path.absolute().parent))


def remember(path: Path) -> None:
    remember_folder_of(path)
    _store([path, *(each for each in recent_files() if each != path)][:_LIMIT])


def forget(path: Path) -> None:
    _store([each for each in recent_files() if each != path])


def forget_all() -> None:
    _store([])
    preferences().remove(_FOLDER_KEY)


def _store(paths: list[Path]) -> None:
    preferences().setValue(_KEY, [str(path) for path in paths])
