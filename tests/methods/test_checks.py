import numpy as np
import pytest

from covey.methods.checks import make_rng


@pytest.mark.parametrize("source", [int, np.random.RandomState, np.random.default_rng])
def test_a_seed_or_either_kind_of_numpy_generator_fixes_the_draws(source):
    first, again, other = (make_rng(source(seed)).random() for seed in (1, 1, 2))
    assert first == again != other
