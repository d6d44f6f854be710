"""The forms that a mixture's covariances can take, from one shared diagonal to each its own."""

from typing import Literal, NamedTuple

import numpy as np

from covey.arrays import Floats

_PRIOR_ROWS = 2


class Form(NamedTuple):
    """Whether columns may be correlated, and what each component has of its own."""

    correlated: bool
    own: Literal["nothing", "size", "shape"]

    def n_parameters(self, k: int, d: int) -> int:
        """Count the free parameters of k covariances in d dimensions."""
        each = d * (d + 1) // 2 if self.correlated else d
        return {"nothing": each, "size": each + k - 1, "shape": each * k}[self.own] if d else 0

    def estimate(self, sizes: Floats, scatters: Floats) -> Floats:
        """Fit the form. A small component leans on the pooled covariance, so none collapses."""
        d = scatters.shape[1]
        scatters = scatters if self.correlated else scatters * np.eye(d)
        sizes = sizes[:, None, None]
        pooled = (sizes * scatters).sum(axis=0) / sizes.sum()
        if self.own == "nothing" or not d:
            return np.broadcast_to(pooled, scatters.shape)
        spreads = (np.linalg.inv(pooled) * scatters).sum(axis=(1, 2), keepdims=True) / d
        scaled = pooled * (sizes * spreads + _PRIOR_ROWS) / (sizes + _PRIOR_ROWS)
        if self.own == "size":
            return scaled
        prior = _PRIOR_ROWS + (d if self.correlated else 1)
        return (sizes * scatters + prior * scaled) / (sizes + prior)


FORMS = [Form(c, own) for c in (False, True) for own in ("nothing", "size", "shape")]
SHARED_FORMS = [form for form in FORMS if form.own == "nothing"]


def best_form(sizes: Floats, scatters: Floats, forms: list[Form]) -> Form:
    """Choose the form by BIC, given each component's size and its own covariance."""

    def cost(form: Form) -> float:
        covariances = form.estimate(sizes, scatters)
        misfits = np.linalg.slogdet(covariances)[1]
        misfits += (np.linalg.inv(covariances) * scatters).sum(axis=(1, 2))
        return sizes @ misfits + form.n_parameters(*scatters.shape[:2]) * np.log(sizes.sum())

    return min(forms, key=cost)
