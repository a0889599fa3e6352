"""Which dimensions hold draws, subjects and time."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._types import Array
from .draws import draw_axes, normal_axis
from .labels import Labels

_DRAWS = ("chain", "draw", "sample")


class Dims(enum.Flag):
    """The kinds of dimension, in the order in which a statistic is given them."""

    NONE = 0
    DRAWS = enum.auto()
    SUBJECTS = enum.auto()
    OTHERS = enum.auto()
    TIME = enum.auto()

    # Enum's own is written in Python, and a call looks these up dozens of times.
    __hash__ = object.__hash__


def called(labels: Labels, *names: str) -> list[str]:
    """The dimensions that have one of these names, in any letter case."""
    return [dim for dim in labels.dims if dim.lower() in names and dim not in labels.unnamed]


def chosen(labels: Labels, given: Any, name: str = "dim") -> list[str]:
    """The dimensions that an argument names."""
    if len(labels.unnamed) == len(labels.dims):
        raise TypeError(
            f"{name} names a dimension of an xarray DataArray; for other arrays pass axis"
        )
    names = list(map(str, given)) if isinstance(given, list | tuple) else [str(given)]
    if not names or (missing := [it for it in names if it not in labels.dims]):
        lacks = f"there is no dimension {missing[0]!r}" if names else f"{name} names none"
        raise ValueError(f"{lacks} among {labels.dims}; check {name}")
    return [dim for dim in labels.dims if dim in names]


def find_draws(
    labels: Labels, dim: Any = None, axis: Any = None, chain_axis: Any = None
) -> list[str]:
    """The dimensions of the draws, with any of chains first."""
    dims = labels.dims
    if dim is not None and axis is not None:
        raise TypeError("pass either dim or axis")
    found = called(labels, *_DRAWS) if dim is None else chosen(labels, dim)
    if axis is None and not found and len(dims) > 1:
        if called(labels, "subject"):
            raise ValueError(
                f"the draw axis is missing: none of {dims} is named chain, draw or sample; pass "
                'dim, which can be "subject" to take each subject as a draw'
            )
        if labels.as_xarray or dims[0] in called(labels, "time"):
            raise ValueError(f"none of {dims} is named chain, draw or sample; pass dim")
    if axis is not None or not found:
        found = [dims[at] for at in draw_axes(len(dims), 0 if axis is None else axis, chain_axis)]
    if chain_axis is None:
        return sorted(found, key=lambda dim: dim not in called(labels, "chain"))
    chain = dims[normal_axis(chain_axis, len(dims), "chain_axis")]
    return [chain, *(dim for dim in found if dim != chain)]


def find_subjects(labels: Labels, draws: Sequence[str], given: Any) -> str:
    if given is None and (labels.as_xarray or called(labels, "subject")):
        given = (*called(labels, "subject"), "subject")[0]
    if isinstance(given, str) and len(labels.unnamed) < len(labels.dims):
        (found,) = chosen(labels, given, "subject_axis")
    else:
        found = labels.dims[
            normal_axis(1 if given is None else given, len(labels.dims), "subject_axis")
        ]
    if found in draws:
        raise ValueError(
            f"axis and subject_axis are both {labels.dims.index(found)}"
            if found in labels.unnamed
            else f"{found!r} cannot hold both draws and subjects"
        )
    return found


def find_time(labels: Labels, left: Sequence[str], remedy: str | None) -> str | None:
    """The dimension of time among those `left`. With a `remedy`, an ambiguity is an error."""
    named = [dim for dim in called(labels, "time") if dim in left]
    others = [dim for dim in left if dim not in called(labels, *_DRAWS, "subject")]
    if len(found := named or others) == 1:
        return found[0]
    if others and not named and not labels.as_xarray:
        return others[-1]
    if remedy is None:
        return None
    cause = "more than one could be" if found else "each holds draws or subjects"
    raise ValueError(
        f"which dimension of {labels.dims} is time? As they are named, {cause}; {remedy}"
    )


def stacked_chains(labels: Labels, dim: str) -> tuple[Array | None, list[int]] | None:
    """For draws that have a chain coordinate: the order that puts each chain together, unless they
    are in it, and the length of each chain.
    """
    along = {name.lower(): it[1] for name, it in labels.coords.items() if it[0] == (dim,)}
    if "chain" not in along or dim.lower() == "chain":
        return None
    _, chains, lengths = np.unique(
        np.asarray(along["chain"]), return_inverse=True, return_counts=True
    )
    order = np.lexsort([np.asarray(along["draw"]), chains] if "draw" in along else [chains])
    return None if np.all(np.diff(order) == 1) else order, lengths.tolist()
