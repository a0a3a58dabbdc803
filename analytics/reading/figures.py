"""A figure with its sample size and its 95% interval."""

from math import sqrt

from msgspec import Struct

Z = 1.96
FEWEST_FOR_A_MEAN = 5


class Figure(Struct, frozen=True):
    """`value` is `total` over `sample`, and null with no sample. `low` and `high` bound its 95% interval."""

    value: float | None
    low: float | None
    high: float | None
    total: int
    sample: int


NO_FIGURE = Figure(None, None, None, 0, 0)


def rate(hits: int, sample: int, independent: float | None = None) -> Figure:
    """With Wilson's interval. `independent` is what the sample is worth, if its trials are not independent."""
    if sample <= 0:
        return NO_FIGURE
    share, count = hits / sample, independent or sample
    middle, width = share + Z**2 / (2 * count), Z * sqrt(max(share * (1 - share), 0) / count + (Z / (2 * count)) ** 2)
    scale = 1 + Z**2 / count
    low, high = (middle - width) / scale, (middle + width) / scale
    return Figure(share, min(max(low, 0.0), share), max(min(high, 1.0), share), hits, sample)


def flip_rate(counts: dict[str, int]) -> Figure:
    """The Kaps of one slam tend to flip together, so the interval comes from how much whole slams differ."""
    slams, faced, flipped = counts["slams"], counts["faced"], counts["flipped"]
    if not faced:
        return NO_FIGURE
    share = flipped / faced
    squares = counts["flipped2"] - 2 * share * counts["cross"] + share**2 * counts["faced2"]
    if slams < FEWEST_FOR_A_MEAN or squares < 1e-9:
        return rate(flipped, faced, slams)
    variance = squares / faced**2 * slams / (slams - 1)
    return rate(flipped, faced, min(share * (1 - share) / variance, faced))


def mean(total: int, sample: int, squares: int | None = None) -> Figure:
    if sample <= 0:
        return NO_FIGURE
    value = total / sample
    if squares is None or sample < FEWEST_FOR_A_MEAN:
        return Figure(value, None, None, total, sample)
    freedom = sample - 1
    student = Z + 2.37 / freedom + 3.6 / freedom**2  # within 0.01 of Student's t from four degrees of freedom on
    width = student * sqrt(max(squares - total * value, 0) / freedom / sample)
    return Figure(value, value - width, value + width, total, sample)
