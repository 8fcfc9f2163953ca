"""Binomial tails and Clopper and Pearson's bounds, without SciPy. Counts may be fractions, as effective sizes are."""

import math
from statistics import NormalDist

MANY = 1e5  # with this many of each outcome, a normal curve is off by far less than any printed digit
POISSON = 1e8  # past this size only the count of the rarer outcome matters, and `lgamma` would lose its digits


def z_of(alpha: float) -> float:
    """The point that a standard normal exceeds with this chance."""
    return -NormalDist().inv_cdf(alpha)


def at_least(hits: float, size: float, share: float) -> float:
    """The chance of this many hits or more."""
    if hits <= 0 or share >= 1:
        return 1.0
    if share <= 0:
        return 0.0
    return beta_below(share, hits, max(size - hits, 0) + 1)


def lower_bound(hits: float, size: float, alpha: float) -> float:
    """The true share is under this with a chance of at most `alpha`."""
    return _beta_quantile(alpha, hits, max(size - hits, 0) + 1) if hits > 0 else 0.0


def upper_bound(hits: float, size: float, alpha: float) -> float:
    return _beta_quantile(1 - alpha, hits + 1, size - hits) if hits < size else 1.0


def _beta_quantile(chance: float, a: float, b: float) -> float:
    """Newton's method on the log odds, where the log of the tail is concave and so cannot lead it astray."""
    if min(a, b) > MANY:
        return a / (a + b) - z_of(chance) * math.sqrt(a * b / (a + b) ** 3)
    if max(a, b) > POISSON:
        if a > b:
            return 1 - _beta_quantile(1 - chance, b, a)
        odds = 1 / (1 / _beta_quantile(chance, a, POISSON) - 1) * POISSON / b if chance < 1 and a > 1e-2 else 0.0
        return odds / (1 + odds)
    if chance > 0.5:
        return 1 - _beta_quantile(1 - chance, b, a)
    log_odds = math.log(a / b) - z_of(chance) * math.sqrt(1 / max(a, 1) + 1 / max(b, 1))
    for _ in range(50):
        x = 1 / (1 + math.exp(min(-log_odds, 700)))
        if log_odds < -690 or x == 1:
            break
        below = beta_below(x, a, b)
        step = math.log(below / chance) * below / _density(x, a, b)
        log_odds -= step
        if abs(step) < 1e-5:
            break
    return 1 / (1 + math.exp(-log_odds)) if log_odds > -690 else 0.0


def _density(x: float, a: float, b: float) -> float:
    """Of a beta variable's log odds."""
    return math.exp(math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + a * math.log(x) + b * math.log1p(-x))


def beta_below(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function."""
    if min(a, b) > MANY:
        return NormalDist(a / (a + b), math.sqrt(a * b / (a + b) ** 3)).cdf(x)
    if x > (a + 1) / (a + b + 2):
        return 1 - _density(x, a, b) * _fraction(1 - x, b, a) / b
    return _density(x, a, b) * _fraction(x, a, b) / a


def _fraction(x: float, a: float, b: float) -> float:
    """Its continued fraction, by Lentz's method."""
    upper, lower = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    value = lower
    for m in range(1, 2000):
        even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        for term in (even, odd):
            upper, lower = (1 + term / upper) or 1e-300, 1 / ((1 + term * lower) or 1e-300)
            value *= upper * lower
        if abs(upper * lower - 1) < 1e-11:
            break
    return value
