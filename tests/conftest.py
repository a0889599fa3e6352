import json
from pathlib import Path
from types import SimpleNamespace

import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import drawband as db
from drawband import _core

mpl.use("Agg")
_unhurried = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=150, **_unhurried)
settings.register_profile("long", max_examples=5000, **_unhurried)
settings.load_profile("quick")


@pytest.fixture(scope="module", params=_core.simd_levels())
def every_level(request):
    """Runs a module's tests at each vector level of this CPU."""
    before = _core.simd_level()
    _core.cap_simd_level(request.param)
    yield
    _core.cap_simd_level(before)


@pytest.fixture
def threads():
    """Gives `set_num_threads`, and undoes it afterwards."""
    before = db.get_num_threads()
    yield db.set_num_threads
    db.set_num_threads(before)


@pytest.fixture
def rng():
    return np.random.default_rng(20270102)


@pytest.fixture(scope="session")
def theoph():
    folder = Path(__file__).parent / "data" / "theoph"
    arrays = {path.stem: np.load(path) for path in folder.glob("*.npy")}
    return SimpleNamespace(**arrays, **json.loads((folder / "expected.json").read_text()))
