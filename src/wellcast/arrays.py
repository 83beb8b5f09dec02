"""Array types, and arithmetic that treats NaN as "not known" without warning."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Dates = NDArray[np.datetime64]
Axes = int | tuple[int, ...]


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """`top / bottom`, and NaN where the bottom is zero."""
    bottom = np.asarray(bottom)
    return np.asarray(top) / np.where(bottom == 0, np.nan, bottom)


def known_or(values: Floats, otherwise: ArrayLike) -> Floats:
    return np.where(np.isnan(values), otherwise, values)


def known_mean(values: Floats, axis: Axes = -1) -> Floats:
    return ratio(np.nansum(values, axis=axis), np.sum(~np.isnan(values), axis=axis))


def known_quantile(values: Floats, share: ArrayLike) -> Floats:
    """Quantiles along the last axis, which takes the shape of `share`.

    One sort does it; `np.nanquantile` loops over rows in Python.

    >>> known_quantile(np.array([[4.0, np.nan, 1.0, 2.0]]), 0.5)
    array([2.])
    """
    if not values.shape[-1]:
        return np.full(values.shape[:-1] + np.shape(share), np.nan)
    ordered = np.sort(values, axis=-1)
    top = np.maximum(np.sum(~np.isnan(values), axis=-1, keepdims=True) - 1, 0)
    position = top * np.ravel(share)
    below = np.take_along_axis(ordered, np.floor(position).astype(int), axis=-1)
    above = np.take_along_axis(ordered, np.ceil(position).astype(int), axis=-1)
    return (below + (above - below) * (position % 1)).reshape(values.shape[:-1] + np.shape(share))


def padded_length(length: int, least: int = 64) -> int:
    """At least `length`, and one of few lengths, since JAX takes a second or more to compile each.

    >>> padded_length(10), padded_length(1100)
    (64, 1280)
    """
    unit = max(2 ** (int(length).bit_length() - 3), least)
    return -(-length // unit) * unit


def in_blocks(count: int, size: int) -> list[slice]:
    return [slice(start, start + max(size, 1)) for start in range(0, count, max(size, 1))]


def interpolation(points: ArrayLike, knots: ArrayLike) -> Floats:
    """The (point, knot) matrix that interpolates linearly, and holds level beyond the end knots."""
    at, between = np.asarray(points, float), np.asarray(knots, float)
    return np.stack([np.interp(at, between, unit) for unit in np.eye(len(between))], axis=-1)


def padded(series: Floats, least: int = 64) -> Floats:
    """In single precision, with zeros added up to `padded_length`."""
    more = padded_length(len(series), least) - len(series)
    return np.pad(series, [(0, more)] + [(0, 0)] * (series.ndim - 1)).astype(np.float32)
