"""The examples that define the method, and the answers from R."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import drawband as db

pytestmark = pytest.mark.usefixtures("every_level")


def test_pointwise_ranks():
    band = db.pointwise_band([3.8, 4.1, 4.3, 4.5, 4.6, 4.8, 5.0, 5.2, 5.5, 5.9], 0.8)
    assert (band.ranks, band.lower, band.upper) == ((1, 9), 3.8, 5.5)
    band = db.pointwise_band([4, 5, 7, 8], 0.5)
    assert (band.ranks, band.lower, band.upper) == ((1, 3), 4, 7)


def test_simultaneous_band_from_given_deviations():
    center, scale = np.array([10, 6, 3]), [1, 0.5, 0.25]
    offsets = [
        (-1, 0.2, 0.1),
        (0.5, -0.4, 0.25),
        (1, 0.1, -0.1),
        (-0.5, 0.3, -0.2),
        (0.2, -0.1, 0.05),
    ]
    assert db.max_deviation(offsets, 0, scale).tolist() == [1, 1, 1, 0.8, 0.2]
    band = db.simultaneous_band(center + offsets, 1, center=center, scale=scale)
    assert band.critical_value == 1
    assert (band.lower.tolist(), band.upper.tolist()) == ([9, 5.5, 2.75], [11, 6.5, 3.25])


def test_summarising_within_draws_differs_from_pooling():
    subjects = np.array([(8, 10, 12), (9, 11, 13), (7, 8, 9)])
    assert db.population_curves(subjects).tolist() == [10, 11, 8]
    pooled = db.quantile(subjects, np.arange(1, 10) / 9, axis=(0, 1))
    assert pooled.tolist() == [7, 8, 8, 9, 9, 10, 11, 12, 13]


def test_pointwise_bands_equal_r(theoph):
    levels = [float(level) for level in theoph.pointwise]
    together = db.pointwise_band(theoph.curves, levels)
    for i, expected in enumerate(theoph.pointwise.values()):
        band = db.pointwise_band(theoph.curves, levels[i])
        assert list(band.ranks) == expected["ranks"] == [rank[i] for rank in together.ranks]
        assert band.lower.tolist() == expected["lower"] == together.lower[i].tolist()
        assert band.upper.tolist() == expected["upper"] == together.upper[i].tolist()
        assert band.coverage(theoph.curves) == expected["curves_inside"] / 1000


@pytest.mark.parametrize("center", ["fitted", "mean"])
@pytest.mark.parametrize("level", ["0.9", "0.95"])
def test_simultaneous_bands_equal_r(theoph, center, level):
    given = theoph.fitted if center == "fitted" else center
    band = db.simultaneous_band(theoph.curves, float(level), center=given)
    expected = theoph.simultaneous[center][level]
    assert_allclose(band.scale, theoph.simultaneous["scale"], rtol=1e-13)
    assert_allclose(band.center, theoph.simultaneous[center]["centre"], rtol=1e-13)
    assert_allclose(band.critical_value, expected["critical"], rtol=1e-13)
    assert_allclose([band.lower, band.upper], [expected["lower"], expected["upper"]], rtol=1e-12)
    assert np.sum(band.max_deviations <= band.critical_value) == expected["maxima_at_or_below"]
    assert band.coverage(theoph.curves) == expected["maxima_at_or_below"] / 1000


def test_counts_equal_r(theoph):
    def column(name):
        return [target[name] for target in theoph.target]

    limits = column("lower"), column("upper")
    found = db.target_probability(theoph.chains, *limits, axis=(0, 1), dependence="independent")
    for name in ("n", "below", "within", "above", "estimate"):
        assert_array_equal(getattr(found, name), column(name))
    assert_allclose(found.se, column("se_iid"), rtol=1e-14)


def test_mcmc_errors_equal_r(theoph):
    lower, upper = ([target[name] for target in theoph.target] for name in ("lower", "upper"))
    with pytest.warns(db.MixingWarning, match="at index 7 .R-hat 1.42"):
        found = db.target_probability(
            theoph.chains, lower, upper, chain_axis=0, axis=1, dependence="geyer"
        )
    for ours, theirs in {"ess": "ess_mean", "se": "mcse_mean", "rhat": "rhat_basic"}.items():
        expected = np.array([target["posterior"][theirs] for target in theoph.target], float)
        assert_allclose(getattr(found, ours), expected, rtol=1e-12)
    assert found.se_method == "mcmc"
    assert 0.99 < found.interval()[0][6] < 0.9991


def test_quantile_errors_equal_r(theoph):
    expected = [[it["posterior"][q] for it in theoph.quantile_mcse] for q in ("0.05", "0.95")]
    found = db.quantile_se(theoph.chains, [0.05, 0.95], chain_axis=0, axis=1, dependence="geyer")
    assert_allclose(found, expected, rtol=1e-13)


def test_envelopes_equal_r(theoph):
    band = db.simultaneous_band(theoph.curves, method="erl")
    assert [band.lower.tolist(), band.upper.tolist()] == [
        theoph.envelope["get_erl"][name] for name in ("lower", "upper")
    ]
    assert band.coverage(theoph.curves) == 0.95
    band = db.simultaneous_band(theoph.curves)
    assert_allclose(band.upper, theoph.envelope["get_st"]["upper"], rtol=1e-13)
    band = db.simultaneous_band(theoph.curves, method="rank")
    assert (band.ranks, band.coverage(theoph.curves)) == ((8, 993), 0.953)


def test_population_summaries_equal_r(theoph):
    summaries = {name: name for name in ("mean", "geometric_mean", "median")}
    summaries |= {"median_type1": 0.5, "p05": 0.05, "p95": 0.95}
    found = db.population_curves(theoph.subjects, list(summaries.values()))
    for name, curves in zip(summaries, found, strict=True):
        expected, band = theoph.population[name], db.pointwise_band(curves, 0.9)
        assert_allclose(curves, expected["curves"], rtol=1e-13)
        assert_allclose(
            [band.lower, band.upper], [expected["lower"], expected["upper"]], rtol=1e-13
        )
    band, expected = db.prediction_band(theoph.subjects, 0.9), theoph.population["pooled"]
    assert [list(band.ranks), band.lower.tolist(), band.upper.tolist()] == [
        expected[name] for name in ("ranks", "lower", "upper")
    ]
    assert "individuals" in band.interpretation
