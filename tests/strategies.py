"""Arrays of every shape, layout and type, with ties, NaN and infinities."""

import numpy as np
from hypothesis import strategies as st
from scipy import signal

FLOATS = ["f8", "f8", "f4", "f4", "f2", ">f8"]
INTEGERS = ["i8", "u8", "i4", "i1", "u2", "?"]
CLOSED = st.sampled_from(["both", "left", "right", "neither"])
PROBABILITIES = st.floats(0, 1) | st.integers(0, 40).map(lambda k: k / 40)
LEVELS = PROBABILITIES.filter(lambda level: level > 0)


def layouts(x):
    """The same values in C order, Fortran order, reversed, spaced out and unaligned."""
    flip = (slice(None, None, -1),) * x.ndim
    spaced = np.zeros([2 * size + 1 for size in x.shape], x.dtype)[(slice(1, None, 2),) * x.ndim]
    spaced[...] = x
    packed = np.zeros(x.shape, [("pad", "u1"), ("value", x.dtype)])["value"]
    packed[...] = x
    rolled = np.moveaxis(np.moveaxis(x, 0, -1).copy(), -1, 0)
    return [x.copy(), np.asfortranarray(x), x[flip].copy()[flip], spaced, packed, rolled]


@st.composite
def draws(draw, dtypes=FLOATS + INTEGERS, specials=(), sizes=(1, 2, 3, 5, 9, 17, 40, 67, 130)):
    """An array and its draw axes."""
    shape = draw(st.lists(st.sampled_from(sizes), min_size=1, max_size=4))
    while np.prod(shape) > 6000:
        shape[np.argmax(shape)] //= 4
    dtype = np.dtype(draw(st.sampled_from(dtypes)))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    spread = draw(st.sampled_from([0, 1, 3, 100]))
    x = rng.integers(0 if dtype.kind in "ub" else -spread, spread + 1, shape).astype(dtype)
    if dtype.kind == "f":
        x = (x + draw(st.sampled_from([0, 1])) * rng.normal(size=shape)).astype(dtype)
        for special in specials:
            x[rng.random(shape) < draw(st.sampled_from([0, 0, 0.01, 0.2]))] = special
    elif dtype.itemsize == 8:
        x += draw(st.sampled_from([0, 2**53, np.iinfo(dtype).max - 100]))
    axes = draw(st.lists(st.integers(0, len(shape) - 1), min_size=1, max_size=3, unique=True))
    axis = axes[0] - draw(st.sampled_from([0, len(shape)])) if len(axes) == 1 else tuple(axes)
    return draw(st.sampled_from(layouts(x))), axis


def autoregressive(rng, rho, shape):
    """Standard normal chains along the last axis, with lag-1 correlation `rho`."""
    noise = rng.normal(size=shape)
    noise[..., 1:] *= np.sqrt(1 - rho**2)
    return signal.lfilter([1], [1, -rho], noise)
