"""Float operations that also return their rounding error, exactly unless they overflow or a product underflows."""

from typing import Any


def two_sum(a: Any, b: Any) -> tuple[Any, Any]:
    """Knuth's sum."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def ordered_sum(large: Any, small: Any) -> tuple[Any, Any]:
    """Dekker's sum, for |large| ≥ |small|."""
    total = large + small
    return total, small - (total - large)


def halves(a: Any) -> tuple[Any, Any]:
    """Veltkamp's split into two parts of 26 bits."""
    scaled = a * (2.0**27 + 1)
    upper = scaled - (scaled - a)
    return upper, a - upper


def two_product(a: Any, b: Any) -> tuple[Any, Any]:
    """Dekker's product."""
    product = a * b
    a_upper, a_lower = halves(a)
    b_upper, b_lower = (a_upper, a_lower) if b is a else halves(b)
    return product, (a_upper * b_upper - product) + a_upper * b_lower + a_lower * b_upper + a_lower * b_lower
