"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from mvlr_gui.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def test_the_python_example_runs(capsys):
    names = {}
    exec(blocks(ROOT / "docs/interfaces.md", "python")[0], names)
    assert names["exact"].model.coefficients == pytest.approx([0.2, 30], rel=0.05)


@pytest.mark.parametrize("command", blocks(ROOT / "docs/interfaces.md", "sh")[0].splitlines())
def test_the_command_lines_run(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("homes.csv").write_text(blocks(ROOT / "docs/interfaces.md", "csv")[0])
    assert main(shlex.split(command)[1:]) == 0
    assert "price = " in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]+)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-").replace("`", "") for heading in headings]
