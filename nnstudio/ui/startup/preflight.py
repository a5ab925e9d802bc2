"""Finds out whether Qt can open a window, because Qt aborts the process when it cannot."""

import ctypes
import importlib.util
import os
import sys
from pathlib import Path

from nnstudio.errors import StudioError
from nnstudio.ui.startup.system_packages import missing_packages

_DISPLAY_ADVICE = (
    "Start nnstudio from a desktop session, or connect with `ssh -X`. "
    "The commands listed by `nnstudio --help` need no display."
)


def check_display() -> None:
    """Raise a StudioError that says what to do if Qt could not start. Call before importing Qt."""
    if sys.platform != "linux":
        return
    problems = []
    for platform in _platforms():
        problem = _problem_with(platform)
        if problem is None:
            return
        problems.append(problem)
    raise StudioError(problems[0])


def _platforms() -> list[str]:
    """The platform plugins that Qt will try, in order."""
    if requested := os.environ.get("QT_QPA_PLATFORM"):
        return [entry.partition(":")[0].lower() for entry in requested.split(";")]
    if "WAYLAND_DISPLAY" in os.environ or os.environ.get("XDG_SESSION_TYPE") == "wayland":
        return ["wayland", "xcb"]
    return ["xcb"]


def _problem_with(platform: str) -> str | None:
    if platform == "xcb":
        return _x11_problem()
    if platform.startswith("wayland"):
        return _wayland_problem()
    return _library_problem(platform)


def _x11_problem() -> str | None:
    display = os.environ.get("DISPLAY")
    if not display:
        return f"There is no display to open the window on: DISPLAY is not set.\n{_DISPLAY_ADVICE}"
    if problem := _library_problem("xcb"):
        return problem
    if _x_server_refuses():
        return f"Cannot connect to the display {display}, which DISPLAY names.\n{_DISPLAY_ADVICE}"
    return None


def _x_server_refuses() -> bool:
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:  # a Qt that keeps its libraries off the search path, as on NixOS
        return False
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server resets when its last client leaves, and would turn Qt away meanwhile.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return bool(xcb.xcb_connection_has_error(connection))


def _wayland_problem() -> str | None:
    display = os.environ.get("WAYLAND_DISPLAY") or "wayland-0"
    socket = Path(os.environ.get("XDG_RUNTIME_DIR", ""), display)
    if "WAYLAND_SOCKET" not in os.environ and not os.access(socket, os.W_OK):
        return f"Cannot connect to the Wayland display {display}.\n{_DISPLAY_ADVICE}"
    return _library_problem("wayland")


def _library_problem(platform: str) -> str | None:
    """Load the plugin as Qt is about to, so that a machine on which Qt works is never refused."""
    plugin = _bundled_plugin(platform)
    if plugin is None:
        return None
    try:
        ctypes.CDLL(str(plugin))
    except OSError as error:
        problem = f"Qt cannot load a system library that it needs ({error})."
        if packages := missing_packages():
            problem += (
                "\nOn Debian or Ubuntu, run this; elsewhere, install the equivalent packages:"
                f"\n  sudo apt-get install {' '.join(packages)}"
            )
        return problem
    return None


def _bundled_plugin(platform: str) -> Path | None:
    """The plugin in PySide6's wheel. A distribution's Qt has none there, and brings its needs."""
    spec = importlib.util.find_spec("PySide6")
    if spec is None or spec.origin is None:
        return None
    plugin = Path(spec.origin).parent / "Qt" / "plugins" / "platforms" / f"libq{platform}.so"
    return plugin if plugin.is_file() else None
