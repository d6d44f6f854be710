"""Powers of lanes, to full precision. A call to the C library would take one lane at a time."""

import math

import numpy as np

from covey.compute.jit import helper
from covey.compute.lanes import Lanes, exponent_of, fma, full, maximum, rounded, two_to, where

# Highest power first. Each series is long enough for float64 over its reduced range.
_LOG2_SERIES = np.array([2 / math.log(2) / (2 * i + 1) for i in reversed(range(10))])
_EXP2_SERIES = np.array([math.log(2) ** i / math.factorial(i) for i in reversed(range(13))])


@helper
def power(base: Lanes, exponent: float, least_exponent: int) -> Lanes:
    """Return base ** exponent for bases from 0 to 1; results below 2 ** least_exponent are 0."""
    whole = maximum(exponent_of(base * math.sqrt(2)), least_exponent)
    near_one = base * two_to(0 - whole)
    ratio = (near_one - 1) / (near_one + 1)  # log x = 2 atanh((x - 1) / (x + 1))
    log2 = fma(ratio, _polynomial(_LOG2_SERIES, ratio * ratio), whole) * exponent
    return where(whole > least_exponent, exp2(log2, least_exponent), 0)


@helper
def exp2(x: Lanes, least_exponent: int) -> Lanes:
    """Return 2 ** x, or 0 where x is `least_exponent` or less."""
    steps = rounded(maximum(x, least_exponent))
    return where(x > least_exponent, _polynomial(_EXP2_SERIES, x - steps) * two_to(steps), 0)


@helper
def _polynomial(coefficients: np.ndarray, x: Lanes) -> Lanes:
    value = full(coefficients[0], x)
    for i in range(1, len(coefficients)):
        value = fma(value, x, coefficients[i])
    return value
