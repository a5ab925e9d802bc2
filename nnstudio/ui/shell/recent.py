"""The files opened or saved most recently, newest first."""

from pathlib import Path

from nnstudio.ui.preferences import preferences

_KEY = "recent_files"
_LIMIT = 10


def recent_files() -> list[Path]:
    stored = preferences().value(_KEY, [], list)
    return [Path(each) for each in stored if each] if isinstance(stored, list) else []


def remember(path: Path) -> None:
    _store([path, *(each for each in recent_files() if each != path)][:_LIMIT])


def forget(path: Path) -> None:
    _store([each for each in recent_files() if each != path])


def forget_all() -> None:
    _store([])


def _store(paths: list[Path]) -> None:
    preferences().setValue(_KEY, [str(path) for path in paths])
