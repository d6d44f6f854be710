"""Generated tables whose clusters are known, and tables that have none.

A family and a seed fix a table. Rows, columns, the number of groups, their balance and their
separation all vary with the seed.
"""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Recipe:
    """What the tables of a family are drawn from. Each pair is a range.

    `separation` is the distance between the closest two groups, in their standard deviations
    along the line between them. Equal Gaussians merge into one hump at 2 and barely touch at 6.
    """

    rows: tuple[int, int] = (150, 1000)
    columns: tuple[int, int] = (2, 10)
    groups: tuple[int, int] = (2, 10)
    separation: tuple[float, float] = (4.5, 8.0)
    size_ratio: float = 2.0
    spread_ratio: float = 1.0
    axis_ratio: float = 1.0
    parallel: bool = False
    shape: str = "gaussian"
    on_grid: bool = False
    noise_columns: tuple[int, int] = (0, 0)
    categories: tuple[int, int] = (0, 0)
    scattered: float = 0.0
    blanks: float = 0.0
    rounded: bool = False


CLUSTERED = {
    "well separated": Recipe(separation=(7, 12), groups=(2, 8)),
    "round": Recipe(),
    "overlapping": Recipe(rows=(300, 1000), groups=(2, 6), separation=(3.2, 4.5)),
    "barely apart": Recipe(rows=(500, 2000), groups=(2, 5), separation=(2.7, 3.4)),
    "unequal sizes": Recipe(rows=(300, 1000), groups=(2, 7), size_ratio=15),
    "unequal spreads": Recipe(spread_ratio=4),
    "dense beside sparse": Recipe(
        columns=(2, 3), groups=(2, 7), separation=(3, 6), size_ratio=5, spread_ratio=8
    ),
    "touching": Recipe(
        rows=(400, 1500),
        columns=(2, 3),
        groups=(2, 7),
        separation=(2.8, 4.2),
        size_ratio=4,
        spread_ratio=2,
        axis_ratio=3,
    ),
    "touching boxes": Recipe(shape="box", columns=(2, 3), separation=(3.8, 5), spread_ratio=2),
    "elliptical": Recipe(axis_ratio=4, spread_ratio=1.5),
    "parallel": Recipe(axis_ratio=5, parallel=True, groups=(2, 6), columns=(2, 5)),
    "boxes": Recipe(shape="box", axis_ratio=2, columns=(2, 4)),
    "skewed": Recipe(shape="skewed", axis_ratio=2),
    "heavy tails": Recipe(shape="heavy", axis_ratio=2),
    "skewed, few columns": Recipe(shape="skewed", columns=(2, 3), rows=(500, 2000), groups=(2, 5)),
    "bent": Recipe(shape="bent", columns=(2, 4), groups=(2, 6)),
    "grid": Recipe(on_grid=True, columns=(2, 2), groups=(4, 12), rows=(300, 1000)),
    "many groups": Recipe(groups=(10, 14), rows=(500, 1000), axis_ratio=1.5),
    "noise columns": Recipe(noise_columns=(1, 5), columns=(2, 6), groups=(2, 6)),
    "scattered rows": Recipe(scattered=0.05, groups=(2, 6), separation=(6, 10)),
    "few rows": Recipe(rows=(25, 80), groups=(2, 4), columns=(2, 6), separation=(5, 10)),
    "wide": Recipe(columns=(20, 120), rows=(100, 600), groups=(2, 8), separation=(6, 12)),
    "rounded": Recipe(rounded=True, groups=(2, 6)),
    "blanks": Recipe(blanks=0.05, columns=(4, 10), groups=(2, 6), separation=(5, 9)),
    "mixed": Recipe(categories=(1, 4), columns=(2, 6), groups=(2, 6), separation=(4, 7)),
    "mixed, close": Recipe(categories=(2, 5), columns=(1, 4), groups=(2, 5), separation=(2, 4)),
    "everything": Recipe(
        separation=(3.5, 7), size_ratio=6, spread_ratio=2, axis_ratio=3, noise_columns=(0, 3)
    ),
    "categories": Recipe(categories=(6, 12), columns=(0, 0), groups=(2, 5), rows=(300, 1000)),
}


def clustered(family: str, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Return a table of one of the `CLUSTERED` families, and the group of each row."""
    recipe, rng = CLUSTERED[family], _rng(family, seed)
    n_rows, k = _size(recipe.rows, rng), _count(recipe.groups, rng)
    shares = recipe.size_ratio ** rng.random(k)
    groups = np.repeat(np.arange(k), np.rint(n_rows * shares / shares.sum()).astype(int))
    rng.shuffle(groups)
    numbers = _numbers(recipe, groups, rng) if recipe.columns[1] else np.empty((len(groups), 0))
    noise = rng.standard_normal((len(groups), _count(recipe.noise_columns, rng)))
    table = _frame(np.hstack([numbers, noise]))
    for j in range(_count(recipe.categories, rng)):
        n_levels = _count((2, 5), rng)
        usual = rng.permutation(max(k, n_levels))[groups] % n_levels
        follows = rng.random(len(groups)) < rng.uniform(0.6, 0.9)
        codes = np.where(follows, usual, rng.integers(n_levels, size=len(groups)))
        table[f"category {j}"] = _levels(codes)
    return table.mask(rng.random(table.shape) < recipe.blanks), groups


def unclustered(family: str, seed: int) -> pd.DataFrame:
    """Return a table of one of the `UNCLUSTERED` families."""
    rng = _rng(family, seed)
    return UNCLUSTERED[family](_size((30, 2000), rng), _size((1, 20), rng), rng)


def with_coin_flips(table: pd.DataFrame, n_columns: int, rng: np.random.Generator) -> pd.DataFrame:
    """Add categories that are independent of everything."""
    flips = {}
    for j in range(n_columns):
        shares = rng.dirichlet(np.full(_count((2, 5), rng), 8.0))
        flips[f"coin {j}"] = _levels(rng.choice(len(shares), len(table), p=shares))
    return table.assign(**flips)


def _numbers(recipe: Recipe, groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    k, p = groups.max() + 1, _size(recipe.columns, rng)
    axes = np.array([_axes(p, recipe.axis_ratio, rng) for _ in range(k)])
    if recipe.parallel:
        axes[:] = axes[0]
    axes *= recipe.spread_ratio ** rng.random((k, 1, 1))
    centers = _grid(k) if recipe.on_grid else _scatter_centers(axes, rng)
    centers *= rng.uniform(*recipe.separation) / _separations(centers, axes).min()
    values = _lump(recipe.shape, len(groups), p, rng)
    for group in range(k):
        values[groups == group] = values[groups == group] @ axes[group] + centers[group]
    stray = rng.random(len(groups)) < recipe.scattered
    values[stray] = rng.uniform(values.min(axis=0), values.max(axis=0), (stray.sum(), p))
    return np.rint(values) if recipe.rounded else values


def _axes(p: int, ratio: float, rng: np.random.Generator) -> np.ndarray:
    rotation = np.linalg.qr(rng.standard_normal((p, p)))[0]
    return ratio ** rng.permutation(np.linspace(0, 1, p))[:, None] * rotation


def _grid(k: int) -> np.ndarray:
    return np.column_stack(np.divmod(np.arange(k), np.ceil(np.sqrt(k))))


def _scatter_centers(axes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Take the most even of a few random layouts, so that not every table has one close pair."""
    layouts = rng.uniform(-1, 1, (_size((1, 100), rng), *axes.shape[:2]))
    return max(layouts, key=lambda centers: _separations(centers, axes).min())


def _separations(centers: np.ndarray, axes: np.ndarray) -> np.ndarray:
    first, second = np.triu_indices(len(centers), 1)
    steps = centers[first] - centers[second]
    spreads = [
        np.linalg.norm(axes[side] @ steps[..., None], axis=(1, 2)) for side in (first, second)
    ]
    return (steps**2).sum(axis=1) / np.mean(spreads, axis=0)


def _lump(shape: str, n: int, p: int, rng: np.random.Generator) -> np.ndarray:
    """Draw one group, with mean 0 and variance 1 in each column."""
    values = rng.standard_normal((n, p))
    if shape == "box":
        return rng.uniform(-(3**0.5), 3**0.5, (n, p))
    if shape == "skewed":
        return (rng.gamma(2, size=(n, p)) - 2) / 2**0.5
    if shape == "heavy":
        return values / np.sqrt(rng.chisquare(5, (n, 1)) / 3)
    if shape == "bent":
        values[:, 1] = (values[:, 1] + values[:, 0] ** 2 - 1) / 3**0.5
    return values


def _correlated(n: int, p: int, rng: np.random.Generator) -> np.ndarray:
    factors = rng.standard_normal((n, _count((1, 3), rng)))
    loadings = rng.normal(scale=rng.uniform(0.5, 2), size=(factors.shape[1], p))
    values = factors @ loadings + rng.standard_normal((n, p))
    return values / values.std(axis=0)


def _scores(n: int, p: int, rng: np.random.Generator) -> pd.DataFrame:
    top = rng.choice([5, 7, 10])
    middle = rng.uniform(0.45, 0.7, p) * top
    return _frame(np.rint(middle + _correlated(n, p, rng) * top / 5).clip(1, top))


def _with_blanks(n: int, p: int, rng: np.random.Generator) -> pd.DataFrame:
    return _frame(_correlated(n, p, rng)).mask(rng.random((n, p)) < 0.15)


def _copied(n: int, p: int, rng: np.random.Generator) -> pd.DataFrame:
    return _frame(_correlated(n, p + 1, rng).repeat(rng.integers(1, 5, n), axis=0))


UNCLUSTERED = {
    "uniform": lambda n, p, rng: _frame(rng.random((n, p))),
    "gaussian": lambda n, p, rng: _frame(rng.standard_normal((n, p))),
    "correlated": lambda n, p, rng: _frame(_correlated(n, p + 1, rng)),
    "log-normal": lambda n, p, rng: _frame(np.exp(_correlated(n, p, rng) * rng.uniform(0.4, 1))),
    "exponential": lambda n, p, rng: _frame(rng.exponential(size=(n, p))),
    "heavy-tailed": lambda n, p, rng: _frame(_lump("heavy", n, p, rng)),
    "rounded scores": _scores,
    "counts": lambda n, p, rng: _frame(rng.poisson(rng.uniform(0.5, 6, p), (n, p))),
    "independent categories": lambda n, p, rng: with_coin_flips(
        pd.DataFrame(index=range(n)), min(p + 2, 10), rng
    ),
    "lump and categories": lambda n, p, rng: with_coin_flips(
        _frame(_correlated(n, p, rng)), 3, rng
    ),
    "lump with blanks": _with_blanks,
    "copied rows": _copied,
}


def _frame(values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(values).add_prefix("number ")


def _levels(codes: np.ndarray) -> np.ndarray:
    return np.array(list("abcde"))[codes]


def _rng(family: str, seed: int) -> np.random.Generator:
    return np.random.default_rng([zlib.crc32(family.encode()), seed])


def _count(span: tuple[int, int], rng: np.random.Generator) -> int:
    return int(rng.integers(span[0], span[1] + 1))


def _size(span: tuple[int, int], rng: np.random.Generator) -> int:
    """Draw a whole number, evenly on a log scale."""
    return int(np.exp(rng.uniform(np.log(span[0]), np.log(span[1] + 1))) + 1e-9)
