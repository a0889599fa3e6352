"""Interval probabilities of SciPy distributions. SciPy is imported only once one is passed.

The difference of two values of the CDF, or of the survival function if those are smaller, is
used unless it cancels. Then the density is integrated, or the atoms are added up.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._inputs.align import together
from .._inputs.convert import as_real
from .._inputs.labels import Labels
from .._inputs.target import Target
from .._types import Array
from .distributions import Discrete, Distribution, Normal

_Function = Callable[[Array], Array]
# Only a narrow range cancels, so a cancelling range with more atoms than this is very rare.
_MAX_ATOMS = 10_000
# A CDF that SciPy finds by integration is good to about 1e-8, unless the integral misses the mass.
_CONTRADICTION = 1e-6
_PROBES = (0.0, 1.0, 10.0)


class _Standard(NamedTuple):
    """A distribution of (x - loc) / scale."""

    cdf: _Function
    sf: _Function
    density: _Function
    support: tuple[Array, Array]
    discrete: bool
    loc: Any = 0.0
    scale: Any = 1.0


def require_scipy(distribution: Any) -> None:
    is_theirs = any(kind.__module__.startswith("scipy.") for kind in type(distribution).__mro__)
    if not (is_theirs and hasattr(distribution, "cdf") and hasattr(distribution, "support")):
        raise TypeError(
            "expected a Normal, LogNormal, Discrete, Mixture or univariate SciPy distribution, "
            f"not {type(distribution).__name__}; for draws use target_probability"
        )


class _SciPy(Distribution):
    _law: _Standard

    def __init__(self, law: _Standard, labels: Labels | None) -> None:
        if np.isnan(law.support).any() or not np.all(np.isfinite(law.loc) & (law.scale > 0)):
            raise ValueError("the SciPy distribution has invalid parameters")
        parts = (*law.support, law.loc, law.scale, law.cdf(np.zeros(())))
        vars(self).update(
            _law=law, _shape=np.broadcast_shapes(*map(np.shape, parts)), labels=labels
        )

    def _probability(self, target: Target) -> Any:
        return _probability(self._law, target, target.result_shape(self._shape, "the parameters"))


def _probability(law: _Standard, target: Target, shape: tuple[int, ...]) -> Any:
    _core.check_target(target.laid_out(target.shape), math.prod(target.shape))
    lower = np.broadcast_to(-np.inf if target.lower is None else target.lower, shape).astype(float)
    upper = np.broadcast_to(np.inf if target.upper is None else target.upper, shape).astype(float)
    with np.errstate(all="ignore"):
        if law.discrete:
            found = _discrete(law, lower, upper, target.closed)
        else:
            found = _continuous(law, lower, upper)
    if np.isnan(found).any():
        raise ValueError("the SciPy distribution returned NaN; check its parameters")
    found = np.clip(found, 0, 1)
    return found if shape else float(found)


def from_scipy(distribution: Any) -> Distribution:
    from scipy import stats

    if isinstance(distribution, stats.rv_continuous | stats.rv_discrete):
        if distribution.numargs:
            name, shapes = distribution.name, distribution.shapes
            raise TypeError(f"give the SciPy distribution its parameters, as in {name}({shapes})")
        distribution = distribution()
    if hasattr(distribution, "ccdf"):
        if isinstance(distribution, stats.Normal):
            return Normal(distribution.mean(), sd=distribution.standard_deviation())
        discrete = any(
            kind.__name__ == "DiscreteDistribution" for kind in type(distribution).__mro__
        )
        density = distribution.pmf if discrete else distribution.pdf
        support = distribution.support()
        return _SciPy(
            _Standard(distribution.cdf, distribution.ccdf, density, support, discrete), None
        )

    family = distribution.dist
    names = (family.shapes or "").replace(",", " ").split()
    given = dict(zip([*names, "loc", "scale"], distribution.args, strict=False)) | distribution.kwds
    given, labels = together(given)
    given = {name: as_real(value, name) for name, value in given.items()}
    shapes = [given[name] for name in names]
    loc, scale = np.asarray(given.get("loc", 0.0)), np.asarray(given.get("scale", 1.0))
    if hasattr(family, "xk"):
        if loc.ndim:
            raise ValueError("a SciPy distribution of listed values takes one loc, not an array")
        return Discrete(family.xk + loc, family.pk)
    discrete = isinstance(family, stats.rv_discrete)
    density = family.pmf if discrete else family.pdf
    law = _Standard(
        lambda x: family.cdf(x, *shapes),
        lambda x: family.sf(x, *shapes),
        lambda x: density(x, *shapes),
        family.support(*shapes),
        discrete,
        loc,
        scale,
    )
    return _SciPy(law, labels)


def _difference(law: _Standard, start: Array, end: Array) -> tuple[Array, Array, Array]:
    """P(start < X <= end), a generous bound on its error, and where that error matters."""
    before, below, above, after = law.cdf(start), law.cdf(end), law.sf(start), law.sf(end)
    _require_consistent(law, [(start, before, above), (end, below, after)])
    difference = np.where(below <= above, below - before, above - after)
    term = np.minimum(below, above)
    # Rounding the argument moves a tail probability t by about -2 log(t) units in its last place.
    error = term * (1 - 2 * np.log(term)) * 4e-16
    return difference, 1e3 * error, (error > 5e-13 * difference) & (difference < 0.9 * term)


def _require_consistent(law: _Standard, points: list[tuple[Array, Array, Array]]) -> None:
    """Each point comes with its CDF and survival function, which must add to 1, and not fall."""
    probes = [(probe, law.cdf(np.array(probe))) for probe in _PROBES]
    for x, cdf, sf in points:
        falls = [np.sign(x - probe) * (there - cdf) for probe, there in probes]
        if np.any(np.array([abs(cdf + sf - 1), *falls]) > _CONTRADICTION):
            raise ValueError(
                "the SciPy distribution's cdf and sf contradict each other at a limit, so they "
                "cannot be trusted there; for a limit far beyond all of its mass, pass None"
            )


def _continuous(law: _Standard, lower: Array, upper: Array) -> Array:
    from scipy.integrate import quad_vec

    start, end = (lower - law.loc) / law.scale, (upper - law.loc) / law.scale
    inside = (start >= law.support[0]) & (end <= law.support[1])
    start, end = np.clip(start, *law.support), np.clip(end, *law.support)
    width = np.where(inside, (upper - lower) / law.scale, end - start)
    difference, slack, cancels = _difference(law, start, end)
    cancels &= (width > 0) & np.isfinite(width)
    if not cancels.any():
        return difference
    # One tolerance serves all the cells once each integrand is near 1.
    typical = law.density(start + width / 2)
    typical = np.where((typical > 0) & np.isfinite(typical), typical, 1.0)

    def integrand(share: float) -> Array:
        relative = law.density(start + share * width) / typical
        return np.where(cancels & np.isfinite(relative), relative, 0.0)

    integral = quad_vec(integrand, 0, 1, epsrel=1e-13, norm="max", limit=100)[0] * typical * width
    return np.where(cancels & (np.abs(integral - difference) <= slack), integral, difference)


def _discrete(law: _Standard, lower: Array, upper: Array, closed: str) -> Array:
    reaches = np.greater_equal if closed in ("both", "left") else np.greater
    stays = np.less_equal if closed in ("both", "right") else np.less
    # Atom k is at k + loc as rounded, so the nearest integers are checked against the limits.
    first, last = np.round(lower - law.loc), np.round(upper - law.loc)
    first = np.maximum(first + ~reaches(first + law.loc, lower), law.support[0])
    last = np.minimum(last - ~stays(last + law.loc, upper), law.support[1])
    difference, slack, cancels = _difference(law, first - 1, last)
    atoms = np.where(cancels & (last - first < _MAX_ATOMS), last - first + 1, 0)
    total = np.zeros_like(difference)
    for step in range(int(atoms.max(initial=0))):
        total += np.where(step < atoms, law.density(first + step), 0.0)
    # Some of SciPy's mass functions are less accurate than the difference, even as it cancels.
    better = (atoms > 0) & (np.abs(total - difference) <= slack)
    return np.where(first > last, 0.0, np.where(better, total, difference))
