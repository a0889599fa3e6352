"""A stated 95% is 95%, and what cannot be estimated says so."""

import pickle
import sys
from pathlib import Path

import dask.array as da
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from strategies import autoregressive

import drawband as db

sys.path.append(str(Path(__file__).parent.parent / "benches"))
import families
import intervals

CHAINS = {"chain_axis": 0, "axis": 1}
quietly = pytest.mark.filterwarnings(
    "ignore::drawband.MixingWarning", "ignore::drawband.FewDrawsWarning"
)
ROWS = families.FAMILIES | families.OTHER_CALLS | families.CONSERVATIVE
QUICK = [
    "Independent",
    "4 chains, rho = 0.6",
    "One chain, rho = 0.992, 88% noise",
    "24 chains step by step",
    "900 draws tiled 6 times, 40% noise",
    "60 draws tiled, with the start cut off",
    "The same subjects in every draw",
    "96 chains of 10",
    "5,000 resampled from 800, with `groups`",
    "Weights of Pareto shape 0.6",
    "`integrated_probability`, tiled",
    "`cumulative_response`, tiled",
    "`quantile_se`, step by step",
    "`TargetCounter`, 60 draws tiled 900 times",
    "`simulate_until`, rho = 0.985",
    "p = 0.0008 in one chain, rho = 0.97",
    "`integrated_probability`, independent, p = 0.0002",
]


@pytest.mark.parametrize("name", QUICK)
def test_intervals_cover_the_truth(name):
    make, ask = ROWS[name]
    coverage = intervals.score(intervals.runs(make, 300, seed=1), ask).coverage
    assert coverage >= 0.915
    assert coverage <= 0.985 or name in families.CONSERVATIVE


def test_easy_chains_are_at_most_a_tenth_wider_than_by_geyer(rng):
    x = autoregressive(rng, 0.7, (600, 4, 1000))
    own, geyer = (
        np.diff(
            db.target_probability(x, 0.5, chain_axis=1, axis=2, dependence=it).interval(), axis=0
        )
        for it in ("auto", "geyer")
    )
    assert 1 < own.mean() / geyer.mean() < 1.1


@pytest.mark.parametrize("rows", [300, 4000, 30_011])
def test_independent_draws_keep_the_formula_exactly(rows, rng):
    x = rng.standard_normal((rows, 600), "f4")
    found = db.target_probability(x, [[0], [2.5], [9]])
    plain = ~found.dependent
    assert plain.mean() > 0.995
    share = found.estimate
    assert_allclose(found.se[plain], np.sqrt(share * (1 - share) / rows)[plain], rtol=1e-14)
    assert np.all(found.df[plain] == np.inf)
    assert np.all(found.ess[plain] == rows)


@quietly
@given(st.integers(0, 2**32), st.sampled_from([2, 3, 8, 40, 300]), st.floats(0.01, 0.99999))
def test_the_interval_is_wilsons_with_students_t(seed, parents, level):
    x = np.repeat(np.random.default_rng(seed).normal(size=parents), 3) + np.tile(
        [-9, 0, 9], parents
    )
    found = db.target_probability(x, 0, groups=np.repeat(np.arange(parents), 3))
    weight, p = stats.t.isf((1 - level) / 2, found.df) ** 2 / found.ess, found.estimate
    reach = np.sqrt(weight * p * (1 - p) + weight**2 / 4) * np.array([-1, 1])
    assert_allclose(found.interval(level), (p + weight / 2 + reach) / (1 + weight), 1e-7, 1e-12)


@pytest.mark.usefixtures("every_level")
@pytest.mark.parametrize(("start", "rounds"), [(0, 100), (37, 100), (0, 3000)])
def test_stuck_walkers_are_worth_one_draw_each(start, rounds, rng):
    flips = np.tile(rng.permutation(100) < 50, rounds)[start:]
    counter = db.TargetCounter()
    for chunk in np.array_split(flips, 13):
        counter.update(chunk)
    for found in (db.target_probability(flips), counter.result()):
        assert found.se == pytest.approx(0.05, rel=0.03)
        assert found.df == pytest.approx(99, rel=0.05)


@pytest.mark.parametrize("tiles", [2, 3, 7])
def test_a_period_longer_than_the_first_draws_is_found(tiles, rng, threads):
    x = np.tile(rng.normal(size=50_021), tiles)
    for count in (1, 2):
        threads(count)
        assert db.target_probability(x, 0).ess == pytest.approx(50_021, rel=0.01)


def test_missing_draws_do_not_hide_a_period(rng):
    x = np.tile(rng.normal(size=200), 50)
    x[rng.random(len(x)) < 0.1] = np.nan
    assert db.target_probability(x, 0, nan_policy="omit").ess == pytest.approx(200, rel=0.05)
    found = db.integrated_probability(x, 0, additive_sd=1, nan_policy="omit")
    assert found.ess == pytest.approx(200, rel=0.05)


def test_failed_draws_that_come_together_are_not_dependence(rng):
    x = rng.normal(size=(30_000, 50))
    x[1000:4000] = x[::10] = np.nan
    assert np.mean(db.target_probability(x, 0, nan_policy="omit").dependent) < 0.05


@pytest.mark.parametrize("weights", [[1, 1e-9, 1e-9, 1e-9], [1] + [1e-9] * 999])
def test_one_dominant_weight_is_one_draw(weights):
    draws = np.arange(len(weights)).clip(0, 1)
    for ask in (db.target_probability, db.integrated_probability):
        with pytest.warns(db.FewDrawsWarning, match="a few weights dominate"):
            found = ask(draws, 0.5, weights=weights)
        assert found.ess == pytest.approx(1, rel=0.01)
        assert found.interval()[1] > 0.75
        assert found.doubt == "heavy_weights"


def test_a_good_importance_sampler_is_not_punished(rng):
    run = families.aimed(rng, 1e-6)
    low, high = db.target_probability(run.draws, run.lower, **run.options).interval()
    assert 0.7e-6 < low < high < 1.4e-6


def test_equal_weights_change_nothing(rng):
    x = autoregressive(rng, 0.8, (4, 500))
    for draws, axes in ((x, CHAINS), (rng.normal(size=40), {})):
        plain = db.target_probability(draws, 1, **axes)
        weighted = db.target_probability(draws, 1, weights=np.full(draws.shape, 3), **axes)
        assert_allclose(weighted.interval(), plain.interval())


@quietly
@given(
    st.integers(0, 2**32),
    st.lists(st.sampled_from([2, 4, 5, 16, 30, 30, 100]), min_size=2, max_size=3),
    st.sampled_from([0, 1.5, 3]),
)
def test_the_error_does_not_depend_on_the_order_of_pooled_axes(seed, shape, lower):
    rng = np.random.default_rng(seed)
    x, axes = autoregressive(rng, rng.choice([0, 0.8]), shape), tuple(range(len(shape)))
    for axis in axes:
        x += rng.choice([0, 0.5]) * rng.normal(size=np.where(np.equal(axes, axis), shape, 1))
    for ask in (
        lambda x: db.target_probability(x, lower, axis=axes),
        lambda x: db.integrated_probability(x, lower, additive_sd=1, axis=axes),
    ):
        expected, found = ask(x), ask(x.transpose(rng.permutation(axes)))
        assert_allclose([found.se, found.df], [expected.se, expected.df], rtol=1e-9)


def test_subjects_beside_stacked_chains_are_still_subjects(rng):
    x = rng.normal(size=(4, 100, 60)) + rng.normal(size=60)
    labelled = xr.DataArray(x, dims=("chain", "draw", "subject"))
    stacked = labelled.stack(sample=("chain", "draw"))
    expected = db.target_probability(labelled, 0, dim=labelled.dims)
    assert expected.ess < 400
    assert_allclose(db.target_probability(stacked, 0, dim=("sample", "subject")).se, expected.se)


def test_chains_of_one_draw_are_independent_draws():
    with pytest.warns(db.MixingWarning, match="more chains"):
        found = db.target_probability(np.arange(1000)[:, None], 500, **CHAINS)
    assert found.se == pytest.approx(np.sqrt(0.25 / 1000))


def test_a_saturated_result_is_worth_as_little_as_the_others(rng):
    x = np.stack([autoregressive(rng, rho, (4, 1000)) for rho in (0.2, 0.8, 0)], axis=-1)
    x[..., 2] = 100
    found = db.target_probability(x, 0, **CHAINS)
    assert (found.se[2], found.ess[2]) == (0, found.ess[1])
    assert found.interval()[0][2] > 0.99
    assert db.target_probability(x[..., 2], 0, **CHAINS).ess == 4
    assert db.cumulative_response(x, [0], [1], **CHAINS).interval()[0][2] > 0.99


def test_no_events_in_a_slow_chain_prove_little(rng):
    slow, independent = autoregressive(rng, 0.98, 4000), rng.normal(size=4000)
    for ask in (db.target_probability, lambda x, at: db.TargetCounter(at).update(x).result()):
        assert ask(slow, 9).ess < 300
        assert ask(independent, 9).ess == ask(np.sort(slow), 9).ess == 4000


def test_draws_on_the_wrong_axis_are_asked_about(rng):
    x = rng.normal(size=(4, 1000))
    for ask in (db.target_probability, db.integrated_probability, db.quantile_se):
        with pytest.warns(db.FewDrawsWarning, match="only 4 draws for each of 1,000 results"):
            ask(x, 0.5)
        ask(x, 0.5, axis=0)


@quietly
@given(st.integers(0, 2**32), st.integers(2, 15), st.sampled_from([1, -7, 10**15]))
def test_groups_give_the_clustered_error(seed, count, spacing):
    rng = np.random.default_rng(seed)
    picks = np.concatenate([np.arange(count), rng.integers(count, size=200)])
    inside = rng.permutation(count)[picks] + 0.4 * rng.random(len(picks)) > 0.7 + count // 3
    sums, n = np.bincount(picks, inside - inside.mean()), len(picks)
    variance = sums @ sums / n**2 * count / (count - 1) * (n - 1) / n
    found = db.target_probability(inside, groups=picks * spacing)
    assert found.se == pytest.approx(np.sqrt(min(variance, inside.var())))
    assert 1 <= found.df <= count - 1 + 1e-9


def test_groups_take_labels_of_any_kind(rng):
    picks = rng.integers(80, size=900)
    x, names = rng.normal(size=80)[picks], np.char.mod("id%02d", picks)
    expected = db.target_probability(x, 0, groups=picks).se
    shuffled = pd.Series(names).sample(frac=1, random_state=1)
    for draws, groups in [
        (x, names),
        (x, names.tolist()),
        (x, picks / 4),
        (da.from_array(x, chunks=250), names),
        (pd.Series(x), shuffled),
        (pd.Series(x), shuffled.astype("category")),
        (xr.DataArray(x, dims="draw"), xr.DataArray(names, dims="draw")),
    ]:
        assert db.target_probability(draws, 0, groups=groups).se == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": [1, 2, 3]}, r"groups has shape \(3,\)"),
        ({"groups": [1, 1, 1, 1]}, "the same parent"),
        ({"groups": [1, 2, np.nan, 2]}, "none missing"),
        ({"groups": ["a", None, "b", "a"]}, "none missing"),
        ({"groups": np.ma.masked_equal([1, 2, 3, 1], 3)}, "none missing"),
        ({"groups": [1, 1, 2, 2], "dependence": "geyer"}, "knows only chains"),
    ],
)
def test_bad_groups_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        db.target_probability([1, 2, 3, 4], 2, **options)


def test_each_doubt_names_its_cause(rng):
    noise, visit = rng.normal(size=4000), np.arange(4000) // 60 == 30
    cases = {
        "mixing": (
            "mix poorly",
            lambda: db.target_probability(autoregressive(rng, 0.999, 4000), 0),
        ),
        "few_parents": ("few parents", lambda: db.target_probability(np.tile(noise[:20], 200), 0)),
        "few_events": ("five independent runs", lambda: db.target_probability(visit)),
        "bursts": ("another mode", lambda: db.target_probability(noise + 9 * visit, 1.3)),
        "skewed_terms": (
            "nearly all of the probability",
            lambda: db.integrated_probability(np.append(noise, 7), 7, additive_sd=0.3),
        ),
    }
    for doubt, (words, ask) in cases.items():
        with pytest.warns((db.MixingWarning, db.FewDrawsWarning), match=words):
            found = ask()
        assert found.doubt == doubt
        assert words in repr(found)


def test_a_mean_far_from_its_limit_has_the_interval_of_a_count(rng):
    found = db.integrated_probability(rng.normal(size=1000), 6, additive_sd=0.2)
    assert found.interval()[1] == pytest.approx(3.84 / 1000, rel=0.02)


@quietly
@pytest.mark.parametrize("lower", [0, 3.3, 9])
def test_chunks_give_the_same_error_as_memory(lower, rng):
    x = np.stack(
        [
            rng.normal(size=24_000),
            autoregressive(rng, 0.97, 24_000),
            autoregressive(rng, 0.97, (24, 1000)).T.ravel(),
        ],
        axis=1,
    )
    found = db.target_probability(da.from_array(x, chunks=(350, 2)), lower)
    assert found == db.target_probability(x, lower)
    assert_array_equal(found.dependent, [False, True, True])


def test_a_short_stream_has_the_error_of_one_call(rng):
    x = np.tile(rng.normal(size=300), 40) + rng.normal(size=12_000)
    x[::70] = np.nan
    parts = [db.TargetCounter(0, nan_policy="omit").update(it) for it in np.array_split(x, 9)]
    for part in parts[1:]:
        parts[0] = pickle.loads(pickle.dumps(parts[0].merge(part)))
    assert parts[0].result() == db.target_probability(x, 0, nan_policy="omit")


@pytest.mark.parametrize("stored", [100, 5000, 60_000])
def test_a_counter_in_format_1_goes_on_to_notice_tiling(stored, rng):
    x = np.tile(rng.normal(size=100), 1000)
    state = db.TargetCounter(0).update(x[:stored])._state()
    counter = db.TargetCounter._from_state(state | {"counts": state["counts"][:3]}, 1)
    assert counter.result().n == stored
    found = counter.update(x[stored:]).result()
    assert found.within == np.sum(x >= 0)
    assert found.ess == pytest.approx(100, rel=0.05)


def test_a_dependent_stream_is_not_stopped_before_its_error_is_known(rng):
    def sampler(rng, count):
        return np.repeat(rng.normal(size=count), 10)[:count]

    assert db.simulate_until(sampler, 0, half_width=0.2, rng=rng).n >= 4000
    with pytest.warns(db.FewDrawsWarning, match="too dependent"):
        assert not db.simulate_until(sampler, 0, half_width=0.2, max_draws=2000, rng=rng).converged
    assert db.simulate_until(sampler, 9, half_width=0.01, rng=rng).n < 100_000
