from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational, sqrt

from warodds import InputError, exact

WIDE = Context(prec=200, rounding=ROUND_HALF_UP)
ratios = st.builds(
    Rational, st.integers(-(10**9), 10**9), st.sampled_from([1, 7, 8, 200, 10**15 + 3])
)


@pytest.mark.parametrize("value", ["0.1", "1/10", "1e-1", " .10 ", Decimal("0.1"), Fraction(1, 10)])
def test_numbers_are_read_as_typed(value):
    assert exact.read_number(value) == Rational(1, 10)


@pytest.mark.parametrize(
    "value",
    [0.1, True, "", "1/0", "1e999999999", "9" * 5000, "nan", Decimal("Infinity"), "2**9", [1]],
    ids=lambda v: str(v)[:12],
)
def test_what_is_not_an_exact_number_is_refused(value):
    with pytest.raises(InputError):
        exact.read_number(value)


@given(ratios, st.integers(0, 12))
def test_rounding_matches_the_decimal_module(value, places):
    expected = WIDE.divide(value.p, value.q).quantize(Decimal(10) ** -places, context=WIDE)
    if expected or not value:
        assert exact.decimal(value, places) == f"{expected:f}"
    else:
        assert Decimal(exact.decimal(value, places)) == Context(places + 1, ROUND_HALF_UP).divide(
            value.p, value.q
        )


@given(ratios.map(abs), st.integers(0, 40))
def test_square_roots_round_like_the_decimal_module(value, places):
    root = WIDE.sqrt(WIDE.divide(value.p, value.q))
    assert exact.rounded(exact.square_root(value), places) == int(
        WIDE.to_integral_value(root.scaleb(places, WIDE))
    )


def test_halves_round_away_from_zero():
    assert [exact.decimal(Rational(text), 2) for text in ("0.135", "-0.125")] == ["0.14", "-0.13"]


def test_tiny_and_irrational_values():
    assert exact.decimal(Rational(9999, 10**5004), 2) == "1.00e-5000"
    assert exact.decimal(1 - sqrt(2), 5) == "-0.41421"


def test_money_keeps_parts_of_a_cent():
    amounts = [exact.money(Rational(text)) for text in ("1234.5", "-0.035", "1/3")]
    assert amounts == ["$1,234.50", "-$0.035", "$0.3333"]


@given(ratios, ratios.filter(bool), st.sampled_from([2, 10**31 + 1]), st.integers(0, 100))
def test_quadratic_roots_round_like_the_decimal_module(a, b, c, places):
    root = WIDE.multiply(WIDE.divide(b.p, b.q), WIDE.sqrt(c))
    expected = WIDE.to_integral_value(WIDE.add(WIDE.divide(a.p, a.q), root).scaleb(places, WIDE))
    assert exact.rounded(a + b * sqrt(c), places) == int(expected)
