"""Set nnstudio up in `.venv`, then start it or test it.

python3 resources/run.py [FILE]
python3 resources/run.py test [PYTEST ARGUMENTS]
"""

from __future__ import annotations  # so that an old Python gets as far as the version check

import importlib.util
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = (3, 11)


def say(message: str) -> None:
    print(message, file=sys.stderr)


def succeeds(*command: str | Path) -> bool:
    """Run a set-up command, leaving standard output to nnstudio itself."""
    return subprocess.call(command, cwd=ROOT, stdout=sys.stderr) == 0


def missing_system_packages() -> list[str]:
    needs = runpy.run_path(str(ROOT / "nnstudio" / "ui" / "startup" / "system_packages.py"))
    packages: list[str] = needs["missing_packages"]()
    if importlib.util.find_spec("ensurepip") is None:  # Debian ships it apart from Python
        packages.append(f"python3.{sys.version_info.minor}-venv")
    return packages


def install_system_packages(packages: list[str]) -> None:
    """Offer to install. Failure is not final: the command line works without Qt's libraries."""
    say(f"nnstudio needs these system packages: {' '.join(packages)}")
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    advice = f"To install them, run as root: apt-get install {' '.join(packages)}"
    if os.geteuid() != 0:
        can_ask = sys.stdin.isatty() and shutil.which("sudo")
        if not (can_ask and input("Install them with sudo? [y/N] ").lower().startswith("y")):
            say(advice)
            return
        apt.insert(0, "sudo")
    succeeds(*apt, "update")  # one unreachable source fails this, yet the rest may serve
    if not succeeds(*apt, "install", "-y", "--no-install-recommends", *packages):
        say(advice)


def install_project(testing: bool) -> None:
    """Install into VENV, unless that was done for this folder and this pyproject.toml."""
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    stamps = [VENV / "app.stamp", VENV / "test.stamp"] if testing else [VENV / "app.stamp"]
    if not all(shutil.which(tool, path=SCRIPTS) for tool in ("python", "pip")):
        say(f"Making a virtual environment in {VENV}")
        if not succeeds(sys.executable, "-m", "venv", VENV):
            sys.exit(
                f"Could not make {VENV}. The folder must be writable; Debian and Ubuntu also "
                f"need: sudo apt-get install python3.{sys.version_info.minor}-venv"
            )
    elif all(stamp.is_file() and stamp.read_bytes() == wanted for stamp in stamps):
        return
    say("Installing nnstudio and its libraries. The first time, this takes a minute or two.")
    project = ".[test]" if testing else "."
    if not succeeds(SCRIPTS / "python", "-m", "pip", "install", "--quiet", "--editable", project):
        sys.exit(f"The installation failed; pip says why above. To start afresh, delete {VENV}.")
    for stamp in stamps:
        stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"nnstudio needs Python 3.11 or later. This is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    packages = missing_system_packages() if Path("/etc/debian_version").exists() else []
    if packages:
        install_system_packages(packages)
    install_project(testing)
    if not testing:
        return subprocess.call([SCRIPTS / "nnstudio", *arguments])
    pytest = [str(SCRIPTS / "python"), "-m", "pytest", *arguments[1:]]
    return subprocess.call(pytest, cwd=ROOT, env={**os.environ, "QT_QPA_PLATFORM": "offscreen"})


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (KeyboardInterrupt, EOFError):
        sys.exit(130)
