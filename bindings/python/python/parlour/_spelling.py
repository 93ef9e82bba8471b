"""Numbers and names as Gambit's files spell them."""

from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

_LARGEST = 1e150
_LARGEST_DENOMINATOR = 10**6


def quoted(name: object) -> str:
    return '"' + str(name).replace("\\", "\\\\").replace('"', '\\"') + '"'


def printable(text: str) -> str:
    """`text` with escapes for what would steer a terminal, or break a line."""
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in text)


def number(value: Any) -> str:
    """The number exactly. A float counts as the shortest decimal that rounds to it."""
    try:
        is_valid = isinstance(value, int | float | Decimal | Real) and abs(float(value)) < _LARGEST
    except OverflowError:
        is_valid = False
    if not is_valid:
        raise ValueError(f"{value!r} is not a finite number below {_LARGEST}")
    if isinstance(value, Fraction | Decimal):
        return str(value)
    if isinstance(value, int | Integral):
        return str(int(value))
    return repr(float(value)).removesuffix(".0")


def simplest(value: object) -> str:
    """The same, but a float that a simple fraction rounds to, such as 1/6, is that fraction."""
    spelt = number(value)
    if isinstance(value, float) and not value.is_integer():
        fraction = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
        if float(fraction) == value:
            return str(fraction)
    return spelt
