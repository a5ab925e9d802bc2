import ctypes
import os
import re
import shutil
import subprocess
import sys

import pytest

from nnstudio.errors import StudioError
from nnstudio.ui.startup import preflight
from nnstudio.ui.startup.preflight import check_display
from nnstudio.ui.startup.system_packages import PACKAGE_OF_LIBRARY

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux is checked")


@pytest.fixture(autouse=True)
def no_desktop(monkeypatch, tmp_path):
    for name in [
        "DISPLAY",
        "QT_QPA_PLATFORM",
        "WAYLAND_DISPLAY",
        "WAYLAND_SOCKET",
        "XDG_SESSION_TYPE",
    ]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))


@pytest.fixture
def x_display():
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def test_no_display_says_what_to_do():
    with pytest.raises(StudioError, match=r"DISPLAY is not set\.\nStart nnstudio from a desktop"):
        check_display()


def test_a_dead_display_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("DISPLAY", str(tmp_path / "gone"))
    with pytest.raises(StudioError, match=r"Cannot connect to the display .*gone"):
        check_display()


def test_qt_starts_after_the_check_even_with_a_stale_wayland_display(x_display):
    code = (
        "import sys; from nnstudio.ui.startup.preflight import check_display; check_display();"
        "assert 'PySide6' not in sys.modules;"
        "from PySide6.QtWidgets import QApplication; print(QApplication().platformName())"
    )
    environment = {**os.environ, "DISPLAY": x_display, "WAYLAND_DISPLAY": "gone"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment) == b"xcb\n"


@pytest.mark.parametrize("platform", ["offscreen", "minimal:enable_fonts", "xcb;offscreen"])
def test_some_platforms_need_no_display(monkeypatch, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    assert check_display() is None


@pytest.mark.parametrize("system", ["darwin", "win32"])
def test_other_systems_are_left_alone(monkeypatch, system):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        assert check_display() is None


def test_wayland_needs_its_socket_and_no_x_server(monkeypatch, tmp_path):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-7")
    with pytest.raises(StudioError, match="Wayland display wayland-7"):
        check_display()
    (tmp_path / "wayland-7").touch()
    assert check_display() is None


def test_a_missing_library_is_named_with_the_command_that_installs_it(monkeypatch, tmp_path):
    def load(library):
        if library.endswith(("libqxcb.so", "libxcb-cursor.so.0")):
            raise OSError("libxcb-cursor.so.0: cannot open shared object file")

    monkeypatch.setattr(ctypes, "CDLL", load)
    monkeypatch.setenv("DISPLAY", str(tmp_path / "gone"))
    with pytest.raises(StudioError, match=r"(?s)cursor\.so\.0.*apt-get install libxcb-cursor0"):
        check_display()


@pytest.mark.skipif(not shutil.which("readelf"), reason="needs readelf")
def test_the_package_list_covers_what_qt_links_to():
    plugins = [preflight._bundled_plugin(name) for name in ("xcb", "wayland", "offscreen")]
    if None in plugins:
        pytest.skip("Qt is not from a wheel")
    libraries = plugins[0].parents[2] / "lib"
    parts = [libraries / f"libQt6{name}.so.6" for name in ("Core", "DBus", "Gui", "XcbQpa")]
    listing = subprocess.check_output(["readelf", "--dynamic", *plugins, *parts], text=True)
    needed = set(re.findall(r"\(NEEDED\).*\[(.+)\]", listing))
    # Bundled, on every system, or (gthread) in the same package as glib.
    provided = re.compile(r"libQt6|libicu|ld-|lib(c|m|z|gcc_s|stdc\+\+|gthread-2\.0)\.so")
    assert {name for name in needed if not provided.match(name)} <= PACKAGE_OF_LIBRARY.keys()
    assert "libxcb-cursor.so.0" in needed
