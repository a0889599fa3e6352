"""Writes docs/api.md from the docstrings."""

import inspect
import re
from pathlib import Path

import drawband

PAGE = Path(__file__).parent.parent / "docs" / "api.md"


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [it.replace(annotation=it.empty) for it in parameters if it.name != "self"]
    return str(inspect.Signature(bare))


def prose(item):
    """A docstring as Markdown."""
    parts = []
    for block in (inspect.getdoc(item) or "").replace("``", "`").split("\n\n"):
        if block.startswith(">>>"):
            block = f"```python\n{block}\n\n```"
        elif block.startswith(("Args:", "Returns:")):
            block = re.sub(r"^    (\w+): ", r"- `\1`: ", block.removeprefix("Args:\n"), flags=re.M)
            block = re.sub(r"^ +", "  ", block, flags=re.M)
        parts.append(block)
    return "\n\n".join(parts)


def members(kind):
    for base in reversed([it for it in kind.__mro__ if it.__module__ != "builtins"]):
        source = inspect.getsource(base)
        for name, text in re.findall(
            r'^    ([a-z]\w*)(?::| =) .*\n    """([^"]*)"""', source, re.M
        ):
            yield f"- `.{name}`: {' '.join(text.split())}"
        for name, member in vars(base).items():
            if not name.startswith("_") and (isinstance(member, property) or callable(member)):
                call = signature(member) if callable(member) else ""
                yield f"- `.{name}{call}`: {inspect.getdoc(member).splitlines()[0]}"


def entries(module, prefix=""):
    for name in module.__all__:
        item = getattr(module, name)
        if inspect.ismodule(item):
            yield f"## {name}\n\n{prose(item)}"
            yield from entries(item, f"{name}.")
        elif inspect.isclass(item):
            call = f"`{name}{signature(item)}`\n\n" if "__init__" in vars(item) else ""
            listed = "" if issubclass(item, Warning) else "\n".join(members(item))
            yield f"## {name}\n\n{call}{prose(item)}\n\n{listed}".strip()
        else:
            heading = f"### {prefix}{name}" if prefix else f"## {name}"
            yield f"{heading}\n\n`{name}{signature(item)}`\n\n{prose(item)}"


def page():
    head = "# API reference\n\n`scripts/reference.py` makes this page from the docstrings."
    return "\n\n".join([head, *entries(drawband)]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
