"""A mixture fitted by EM: Gaussian in the numbers, with level shares for the categories.

Its log density is linear in a point's features (1, x, x x', indicators), so each half of an EM
step is one matrix product.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.selection.covariances import FORMS, Form, best_form
from covey.selection.levels import indicators
from covey.selection.points import Points

_STEPS = (5, 20)  # The covariances' form is chosen afresh before each run of steps.
# The gain in log likelihood that ends a run: for each observation, and at most in all, since BIC
# compares the totals.
_SETTLED, _MOST_SETTLED = 1e-3, 1.0
_LEVEL_PRIOR = 0.5
_LEAST_MASS = 0.5
_LEAST_LOG = -60  # Keeps memberships clear of subnormal numbers, which are slow.
_LEAST_SPREAD = 1e-3


class Components(NamedTuple):
    """One entry for each component. `log_shares` runs through every category's levels."""

    sizes: Floats
    means: Floats
    covariances: Floats
    log_shares: Floats


@dataclass(frozen=True, eq=False)
class Mixture:
    """A fit, with `memberships` as components by points.

    `bic` is the log likelihood less a price for each parameter. `icl` also pays for the doubt
    about which component each point came from (Biernacki, Celeux and Govaert, 2000).
    """

    parts: Components
    memberships: Floats
    log_density: Floats
    bic: float
    icl: float

    def __len__(self) -> int:
        return len(self.memberships)


class Mixtures:
    """Fits mixtures to one set of points."""

    def __init__(self, points: Points) -> None:
        numbers = np.ascontiguousarray(points.numbers.T)
        levels = [indicators(codes) for codes in points.levels.T]
        self._mass, self._total = points.mass, float(points.mass.sum())
        self._d, self._upper = len(numbers), np.triu_indices(len(numbers))
        products = numbers[self._upper[0]] * numbers[self._upper[1]]
        self._features = np.vstack([np.ones(len(points.mass)), numbers, products, *levels])
        self._indicators = slice(1 + len(numbers) + len(products), None)
        self._n_levels = points.levels.max(axis=0)
        self._first_levels = np.cumsum(self._n_levels) - self._n_levels
        spreads = np.diff(np.quantile(numbers, [0.1, 0.9], axis=1), axis=0)[0]
        self._floor = np.diag(
            (_LEAST_SPREAD * spreads.clip(min=_LEAST_SPREAD * spreads.max(initial=0))) ** 2
        )

    @property
    def indicators(self) -> Floats:
        """A 0/1 column for each level of each category."""
        return self._features[self._indicators].T

    def fit(self, memberships: Floats, forms: list[Form] = FORMS) -> Mixture:
        """Run EM from the given memberships. A component that empties is dropped."""
        for n_steps in _STEPS:
            free = self._maximize(memberships)
            form, last = best_form(free.sizes, free.covariances, forms), -np.inf
            for step in range(n_steps):
                free = self._maximize(memberships) if step else free
                parts = free._replace(covariances=form.estimate(free.sizes, free.covariances))
                memberships, log_density = self._expect(parts)
                likelihood = float(log_density @ self._mass)
                if likelihood - last < min(_SETTLED * self._total, _MOST_SETTLED):
                    break
                last = likelihood
        k, free_levels = len(memberships), (self._n_levels - 1).sum()
        n_parameters = k * (1 + self._d + free_levels) + form.n_parameters(k, self._d)
        bic = likelihood - n_parameters * np.log(self._total) / 2
        return Mixture(parts, memberships, log_density, bic, bic - self._doubts(memberships).sum())

    def with_one_fewer(self, mixture: Mixture) -> Mixture:
        """Join the two components whose union costs the least likelihood, and fit again."""
        sums = self._sums(mixture.memberships)
        pooled = np.average(mixture.parts.covariances, axis=0, weights=mixture.parts.sizes)
        first, second = np.triu_indices(len(mixture), 1)
        apart = self._likelihoods(sums, pooled)
        joined = self._likelihoods(sums[first] + sums[second], pooled)
        # Those likelihoods take memberships as known. The doubt between a pair is lost with it.
        doubts = self._doubts(mixture.memberships)
        lost = doubts[first] + doubts[second]
        lost -= self._doubts(mixture.memberships[first] + mixture.memberships[second])
        best = np.argmax(joined - apart[first] - apart[second] - lost)
        memberships = np.delete(mixture.memberships, second[best], axis=0)
        memberships[first[best]] += mixture.memberships[second[best]]
        return self.fit(memberships)

    def _doubts(self, memberships: Floats) -> Floats:
        """Return each component's part of the entropy of the memberships."""
        return -(memberships * np.log(memberships)) @ self._mass

    def _likelihoods(self, sums: Floats, pooled: Floats) -> Floats:
        """Score sets of points as one component each, with covariances drawn towards `pooled`."""
        sizes, _, covariances, log_shares = self._components(sums)
        prior, own = self._d + 2, sizes[:, None, None]
        log_volumes = np.linalg.slogdet((own * covariances + prior * pooled) / (own + prior))[1]
        of_levels = (sums[:, self._indicators] * log_shares).sum(axis=1)
        return sizes * np.log(sizes) - (sizes + prior) * log_volumes / 2 + of_levels

    def _sums(self, memberships: Floats) -> Floats:
        """Add up the features of each component's points."""
        return (memberships * self._mass) @ self._features.T

    def _maximize(self, memberships: Floats) -> Components:
        sums = self._sums(memberships)
        return self._components(sums[sums[:, 0] >= min(_LEAST_MASS, sums[:, 0].max())])

    def _components(self, sums: Floats) -> Components:
        rows, columns = self._upper
        averages = sums / sums[:, :1]
        means = averages[:, 1 : 1 + self._d]
        covariances = np.empty((len(sums), self._d, self._d))
        products = averages[:, 1 + self._d : self._indicators.start]
        covariances[:, rows, columns] = covariances[:, columns, rows] = products
        covariances += self._floor - means[:, :, None] * means[:, None, :]
        counts = sums[:, self._indicators] + _LEVEL_PRIOR
        totals = np.add.reduceat(counts, self._first_levels, axis=1)
        log_shares = np.log(counts / totals.repeat(self._n_levels, axis=1))
        return Components(sums[:, 0], means, covariances, log_shares)

    def _expect(self, parts: Components) -> tuple[Floats, Floats]:
        """Return the memberships, and the log density at each point."""
        rows, columns = self._upper
        precisions = np.linalg.inv(parts.covariances)
        linear = (precisions @ parts.means[:, :, None])[:, :, 0]
        misfit = np.linalg.slogdet(parts.covariances)[1] + (linear * parts.means).sum(axis=1)
        constant = np.log(parts.sizes / parts.sizes.sum()) - misfit / 2
        quadratic = precisions[:, rows, columns] * np.where(rows == columns, -0.5, -1.0)
        terms = np.concatenate([constant[:, None], linear, quadratic, parts.log_shares], axis=1)
        logs = terms @ self._features
        top = logs.max(axis=0)
        memberships = np.exp(np.maximum(logs - top, _LEAST_LOG))
        totals = memberships.sum(axis=0)
        return memberships / totals, top + np.log(totals)
