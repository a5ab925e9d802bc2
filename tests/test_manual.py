"""The manual and the README are run and followed, as a reader would.

Blocks fenced as `python` run; `py` marks one that cannot, because it waits for a person.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import nnstudio
from nnstudio.cli import main
from nnstudio.locations import resource
from nnstudio.ui.help.pages import anchor_of, listed_pages, page_path, text_of

MANUAL = sorted(resource("docs").resolve().glob("*.md"))
PAGES = [Path(__file__).parents[1] / "README.md", *MANUAL]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def name_of(page):
    return page.name if page in MANUAL else "project README"


def samples(page, language):
    return [text for fence, text in FENCE.findall(text_of(page)) if fence == language]


def commands(page):
    """Each `nnstudio` command, with the output that the page shows for it, or None."""
    for text in samples(page, "sh"):
        yield from ((line, None) for line in text.splitlines() if line.startswith("nnstudio "))
    for text in samples(page, "console"):
        yield text.removeprefix("$ ").split("\n", 1)


def prose(page):
    return FENCE.sub("", text_of(page))


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """A folder with the files that the pages take the reader to have."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(resource("examples"), "resources/examples")
    shutil.copy(resource("examples", "iris.json"), "iris.json")
    shutil.copy(resource("examples", "xor.json"), "model.json")
    nnstudio.export_onnx(nnstudio.load("model.json"), "model.onnx")
    penguins = Path(shutil.copy(resource("datasets", "penguins.csv"), "penguins.csv"))
    Path("new.csv").write_text("\n".join(text_of(penguins).splitlines()[:13]))
    nnstudio.network_for(nnstudio.load_table(penguins), hidden=[4]).save("penguins.json")
    Path("fruit.csv").write_text("mass;kind\n1,5;pear\n3;plum\n2,5;\n")


@pytest.mark.usefixtures("scratch", "qapp")
@pytest.mark.parametrize("page", [page for page in PAGES if any(commands(page))], ids=name_of)
def test_commands_run_and_print_what_is_shown(page, capsys):
    for command, shown in commands(page):
        main(shlex.split(command, comments=True)[1:])  # a failure raises SystemExit
        printed = capsys.readouterr().out
        assert shown in (None, printed), command


@pytest.mark.usefixtures("scratch")
def test_python_samples_run_without_qt():
    """One process for all, to import once; each page has names of its own."""
    pages = {name_of(page): "\n".join(samples(page, "python")) for page in PAGES}
    script = (
        f"import sys\nfor name, code in {pages!r}.items():\n"
        "    exec(compile(code, name, 'exec'), {})\n"
        "assert 'PySide6' not in sys.modules"
    )
    ran = subprocess.run(
        [sys.executable, "-"], input=script.encode(), capture_output=True, check=False
    )
    assert ran.returncode == 0, ran.stderr.decode()
    assert nnstudio.load("copy.json").predict([0, 1]).tolist() == [[1]]


def test_the_typed_network_file_computes_xor():
    (text,) = samples(page_path("file-format.md"), "json")
    outputs = nnstudio.loads(text.encode()).predict([[0, 0], [0, 1], [1, 0], [1, 1]])
    assert outputs.ravel().tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_and_pictures_resolve(page):
    for is_picture, link in re.findall(r"(!?)\[[^\]]*\]\(([^)\s]+)\)", prose(page)):
        if link.startswith("https://") and not is_picture:
            continue
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.is_file(), link
        if page in MANUAL:  # an installed manual has only resources/ around it
            assert target.resolve().is_relative_to(resource().resolve()), link
            assert is_picture or target.suffix == ".md", link
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            assert anchor in map(anchor_of, headings), link


def test_the_index_lists_every_page_once():
    assert sorted([page_path("README.md"), *(page.path for page in listed_pages())]) == MANUAL
