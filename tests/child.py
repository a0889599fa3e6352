"""Runs code in a process of its own, for tests that could take theirs down."""

import os
import subprocess
import sys
from pathlib import Path


def run(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | environment,
        cwd=Path(__file__).parent,
        capture_output=True,
        text=True,
        timeout=600,
    )


def output(code, **environment):
    finished = run(code, **environment)
    assert finished.returncode == 0, finished.stderr[-2000:] + finished.stdout[-500:]
    return finished.stdout
