"""resources/run.py, on a scratch project, with the programs that it calls recorded, not run."""

import importlib.util
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from nnstudio.locations import resource

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-in programs are POSIX")


@pytest.fixture
def script():
    spec = importlib.util.spec_from_file_location("run", resource("run.py"))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class Programs:
    """Stands in for subprocess.call. A command with a word in `failing` exits with 3."""

    def __init__(self, scripts):
        self.scripts = scripts
        self.failing = set()
        self.calls = []

    def __call__(self, command, **options):
        words = [str(word) for word in command]
        self.calls.append(SimpleNamespace(words=words, options=options))
        if self.failing.intersection(words):
            return 3
        if "venv" in words:
            self.scripts.mkdir(parents=True, exist_ok=True)
            for tool in ("python", "pip"):
                (self.scripts / tool).touch(mode=0o755)
        return 0

    def having(self, word):
        return [call.words for call in self.calls if word in call.words]


@pytest.fixture
def programs(script, tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text("first")
    script.ROOT = tmp_path
    script.VENV = tmp_path / ".venv"
    script.SCRIPTS = script.VENV / "bin"
    script.missing_system_packages = list
    programs = Programs(script.SCRIPTS)
    monkeypatch.setattr(subprocess, "call", programs)
    return programs


def test_first_start_installs_then_opens_the_file_from_the_users_folder(script, programs):
    assert script.main(["my network.json"]) == 0
    make, install, start = programs.calls
    assert make.words == [sys.executable, "-m", "venv", str(script.VENV)]
    assert install.words[-2:] == ["--editable", "."]
    assert start.words == [str(script.SCRIPTS / "nnstudio"), "my network.json"]
    assert "cwd" not in start.options


def test_reinstalls_only_when_pyproject_changes(script, programs):
    script.main([])
    script.main([])
    assert len(programs.having("pip")) == 1
    (script.ROOT / "pyproject.toml").write_text("second")
    script.main([])
    assert len(programs.having("pip")) == 2
    assert len(programs.having("venv")) == 1


def test_test_tools_are_added_once(script, programs):
    for arguments in ([], ["test"], [], ["test"]):
        script.main(arguments)
    assert [words[-1] for words in programs.having("pip")] == [".", ".[test]"]


def test_tests_run_offscreen_with_their_arguments_and_exit_status(script, programs):
    programs.failing = {"pytest"}
    assert script.main(["test", "-k", "xor"]) == 3
    run = programs.calls[-1]
    assert run.words[-3:] == ["pytest", "-k", "xor"]
    assert run.options["env"]["QT_QPA_PLATFORM"] == "offscreen"


def test_a_failed_install_is_tried_again(script, programs):
    programs.failing = {"pip"}
    with pytest.raises(SystemExit, match="installation failed"):
        script.main([])
    programs.failing = set()
    assert script.main([]) == 0
    assert len(programs.having("pip")) == 2


def test_an_environment_whose_python_is_gone_is_made_again(script, programs):
    script.main([])
    (script.SCRIPTS / "python").unlink()
    script.main([])
    assert len(programs.having("venv")) == len(programs.having("pip")) == 2


def test_venv_trouble_names_the_package(script, programs):
    programs.failing = {"venv"}
    with pytest.raises(SystemExit, match=r"apt-get install python3\.\d+-venv"):
        script.main([])


def test_an_old_python_is_refused_before_anything_runs(script, programs):
    script.OLDEST_PYTHON = (99, 0)
    with pytest.raises(SystemExit, match="or later"):
        script.main([])
    assert programs.calls == []


@pytest.mark.parametrize(
    ("user", "terminal", "answer", "launcher"),
    [
        (0, False, None, "env"),
        (1000, True, "y", "sudo"),
        (1000, True, "", None),
        (1000, True, "no", None),
        (1000, False, None, None),
    ],
)
def test_system_packages_need_root_or_consent(
    script, programs, monkeypatch, capsys, user, terminal, answer, launcher
):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: terminal))
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr("builtins.input", lambda prompt: answer)
    script.install_system_packages(["libegl1"])
    if launcher:
        [install] = programs.having("install")
        assert (install[0], install[-1]) == (launcher, "libegl1")
    else:
        assert programs.calls == []
        assert "apt-get install libegl1" in capsys.readouterr().err


def test_missing_packages_are_found_with_the_standard_library_alone():
    code = (
        "import runpy, sys; sys.modules['ensurepip'] = None;"
        "print(*runpy.run_path(sys.argv[1])['missing_system_packages']())"
    )
    command = [sys.executable, "-I", "-S", "-c", code, resource("run.py")]
    packages = subprocess.check_output(command, text=True).split()
    assert packages[-1] == f"python3.{sys.version_info.minor}-venv"
