"""The wheel carries the licence of every crate that is linked into it."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_every_linked_crate_has_its_notice():
    command = "cargo tree --locked --features python --edges normal --target all --prefix none"
    tree = subprocess.run(command.split(), cwd=ROOT, capture_output=True, text=True, check=True)
    linked = set(re.findall(r"^(?!drawband )(\S+) v(\S+)", tree.stdout, re.MULTILINE))
    notices = (ROOT / "THIRD-PARTY-LICENSES.yaml").read_text(encoding="utf-8")
    noticed = set(re.findall(r"package_name: (\S+)\s+package_version: (\S+)", notices))
    assert "pyo3" in dict(linked)
    assert linked - noticed == set(), "run scripts/notices"
    assert "NOT FOUND" not in notices
