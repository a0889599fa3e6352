"""Runs the tutorials, and saves their figures beside them as NAME-1.png, NAME-2.png and so on."""

import doctest
from pathlib import Path

import matplotlib.pyplot as plt

for page in sorted((Path(__file__).parent.parent / "docs" / "tutorials").glob("*.md")):
    scope = {}
    for example in doctest.DocTestParser().get_examples(page.read_text(encoding="utf-8")):
        exec(example.source, scope)
    for count, number in enumerate(plt.get_fignums(), 1):
        plt.figure(number).savefig(page.with_name(f"{page.stem}-{count}.png"), dpi=110)
    plt.close("all")
