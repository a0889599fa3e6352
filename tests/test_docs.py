"""Every example in a docstring, the README and the manual runs and prints what it shows."""

import doctest
import importlib
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import drawband

ROOT = Path(__file__).parent.parent
MODULES = [found.name for found in pkgutil.walk_packages(drawband.__path__, "drawband.")]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_docstrings():
    results = [doctest.testmod(importlib.import_module(name)) for name in ["drawband", *MODULES]]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 60


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages(page):
    text = page.read_text(encoding="utf-8").replace("```", "")
    test = doctest.DocTestParser().get_doctest(
        text, {"__name__": "manual"}, page.name, str(page), 0
    )
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0
    plt.close("all")


def test_every_page_is_in_the_navigation():
    listed = re.findall(r"- (\S+\.md)$", (ROOT / "mkdocs.yml").read_text(), re.MULTILINE)
    assert sorted(ROOT / "docs" / name for name in listed) == PAGES[1:]


def test_the_reference_has_every_public_name():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    listed = re.findall(r"^::: drawband\.(\w+)$", text, re.MULTILINE)
    assert sorted(listed) == sorted([*drawband.__all__, "arviz"])


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("theophylline", ", SE 0.0"),
        ("regimens", "Best: "),
        ("population", "subject_noise="),
        ("vpc", "replicates: p = "),
    ],
)
def test_the_examples(name, printed, tmp_path):
    command = [sys.executable, ROOT / "examples" / f"{name}.py"]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert printed in finished.stdout
    assert (tmp_path / f"{name}.png").stat().st_size > 10_000
