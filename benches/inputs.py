"""Arrays for the benchmark. Their shapes are drawn afresh, so nothing can be tuned to them."""

import numpy as np

PATTERNS = {
    "smooth": lambda rng, shape: rng.standard_normal(shape),
    "skewed": lambda rng, shape: np.exp(rng.standard_normal(shape)),
    "tied": lambda rng, shape: np.round(2 * rng.standard_normal(shape)),
    "sorted": lambda rng, shape: np.cumsum(rng.random(shape), axis=0),
    "periodic": lambda rng, shape: (np.arange(shape[0]) % 16 + rng.random(shape).T / 9).T.copy(),
    "constant": lambda rng, shape: np.full(shape, 0.1),
    "1% NaN": lambda rng, shape: np.where(
        rng.random(shape) < 0.01, np.nan, rng.standard_normal(shape)
    ),
}


def make(rng, shape, *traits):
    """An array and its description. Each side is up to 20% longer unless `traits` has "exact".

    The other traits are a pattern, "float32", and "Fortran" or "strided".
    """
    if "exact" not in traits:
        shape = tuple(size + rng.integers(size // 5 + 1) for size in shape)
    x = PATTERNS[next((trait for trait in traits if trait in PATTERNS), "skewed")](rng, shape)
    x = x.astype(
        "f4" if "float32" in traits else "f8", order="F" if "Fortran" in traits else "C", copy=False
    )
    if "strided" in traits:
        x = np.repeat(x, 2, axis=-1)[..., ::2]
    shown = [trait for trait in traits if trait != "exact"]
    return x, ", ".join([" x ".join(f"{size:,}" for size in shape), *shown])
