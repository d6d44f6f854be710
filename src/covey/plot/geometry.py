"""Curves through and around points. Each takes and returns an array of x, y pairs."""

from collections.abc import Iterable

import numpy as np
from scipy.spatial import ConvexHull

from covey.arrays import Floats

_TURN = np.linspace(0, 2 * np.pi, 61)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_NOTHING = np.empty((0, 2))
_SPANNING_STEPS = 200
_SMOOTHER_SPAN = 2 / 3
_SMOOTHER_POINTS = 40


def hull(points: Floats) -> Floats:
    """Return the closed convex hull."""
    points = np.unique(complete(points), axis=0)
    if len(points) < 3:
        return points
    # Joggling lets Qhull go round points that lie on one line.
    corners = ConvexHull(_standardized(points), qhull_options="QJ").vertices
    return points[[*corners, corners[0]]]


def normal_ellipse(points: Floats, coverage: float = 0.95) -> Floats:
    """Return the ellipse that holds `coverage` of a normal distribution fitted to the points."""
    points = complete(points)
    if len(points) < 3:
        return _NOTHING
    return _ellipse(points.mean(axis=0), np.cov(points.T) * -2 * np.log1p(-coverage))


def spanning_ellipse(points: Floats) -> Floats:
    """Return the smallest ellipse that holds every point, by Titterington's (1976) iteration."""
    corners = hull(points)
    if len(corners) < 3:
        return corners
    unit = _standardized(corners)
    weights = np.full(len(unit), 1 / len(unit))
    for _ in range(_SPANNING_STEPS):
        offsets = unit - weights @ unit
        inverse = np.linalg.pinv((offsets.T * weights) @ offsets, rtol=1e-10, hermitian=True)
        reach = np.sum(offsets @ inverse * offsets, axis=1)
        fitted, weights = weights, weights * (reach + 1) / (weights @ (reach + 1))
    center = fitted @ corners
    return _ellipse(center, ((corners - center).T * fitted) @ (corners - center) * reach.max())


def smooth(points: Floats) -> Floats:
    """Return the trend of y over x: Cleveland's (1979) local lines, with tricube weights."""
    x, y = complete(points).T
    if len(x) < 3 or np.ptp(x) == 0:
        return _NOTHING
    grid = np.linspace(x.min(), x.max(), _SMOOTHER_POINTS)
    offsets = (x - grid[:, None]) / np.ptp(x)
    radius = np.quantile(np.abs(offsets), _SMOOTHER_SPAN, axis=1, keepdims=True) * 1.001 + 1e-9
    weights = np.clip(1 - np.abs(offsets / radius) ** 3, 0, None) ** 3
    weights /= weights.sum(axis=1, keepdims=True)
    mean_offset, mean_y = np.sum(weights * offsets, axis=1), weights @ y
    offsets -= mean_offset[:, None]
    variance = np.sum(weights * offsets**2, axis=1)
    slope = np.sum(weights * offsets * (y - mean_y[:, None]), axis=1) / (variance + 1e-12)
    return np.column_stack([grid, mean_y - slope * mean_offset])


def density(values: Floats, grid: Floats) -> Floats:
    """Estimate a density on an even grid: a Gaussian kernel over bins, with Silverman's width."""
    step = grid[1] - grid[0]
    bins = np.rint((values - grid[0]) / step)
    inside = bins[(bins >= 0) & (bins < len(grid))].astype(np.intp)
    low, high = np.quantile(values, [0.25, 0.75])
    spread = min(values.std(), (high - low) / 1.34) or values.std()
    # A kernel narrower than the gap between whole numbers would draw a comb, but a very
    # few values are best seen apart.
    gaps = np.diff(np.unique(values))
    least = max(step, gaps.min() / (2 if len(gaps) > 3 else 8) if len(gaps) else 0)
    width = max(0.9 * spread * len(values) ** -0.2, least)
    kernel = np.exp(-0.5 * ((grid[:, None] - grid) / width) ** 2) / (width * np.sqrt(2 * np.pi))
    return kernel @ np.bincount(inside, minlength=len(grid)) / len(values)


def joined(paths: Iterable[Floats]) -> Floats:
    """Join paths into one, with a gap between each and the next."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([_NOTHING, *(part for path in paths for part in (path, gap))])[:-1]


def complete(points: Floats) -> Floats:
    """Return the points that have no blank."""
    return points[np.isfinite(points).all(axis=1)]


def _ellipse(center: Floats, shape: Floats) -> Floats:
    # Correlations and spreads apart, since the two axes may differ by any power of ten.
    spreads = np.sqrt(np.diag(shape))
    r = np.clip(shape[0, 1] / (spreads.prod() or 1), -1, 1)
    return center + _CIRCLE @ np.array([[1, r], [0, np.sqrt(1 - r * r)]]) * spreads


def _standardized(points: Floats) -> Floats:
    extent = np.ptp(points, axis=0)
    return (points - points.mean(axis=0)) / np.where(extent > 0, extent, 1)
