"""Type checkers resolve results to float, ndarray or DataArray in a user's code."""

import json
import os
import subprocess
import sys
from pathlib import Path

import drawband

USAGE = Path(__file__).parent / "data" / "typing" / "usage.py"
PACKAGES = str(Path(drawband.__file__).parent.parent)


def check(folder, *command):
    finished = subprocess.run(
        [sys.executable, "-m", *command],
        cwd=folder,
        env=os.environ | {"MYPYPATH": PACKAGES},
        capture_output=True,
        text=True,
    )
    return finished.returncode, finished.stdout + finished.stderr


def test_mypy(tmp_path):
    status, report = check(tmp_path, "mypy", "--strict", "--follow-imports=silent", USAGE)
    assert status == 0, report


def test_pyright(tmp_path):
    (tmp_path / "usage.py").write_text(USAGE.read_text())
    settings = {"extraPaths": [PACKAGES], "reportUnnecessaryTypeIgnoreComment": "error"}
    (tmp_path / "pyrightconfig.json").write_text(json.dumps(settings))
    status, report = check(tmp_path, "pyright", "--pythonpath", sys.executable)
    assert status == 0, report
