import pytest

from warodds import InputError
from warodds.amounts import Amount, decimal_mark, is_same_currency
from warodds.exact import read_money


@pytest.mark.parametrize(
    ("text", "numeral", "currency"),
    [
        ("$1,234.50", "1234.50", "$"),
        ("(1.234,50 €)", "-1234.50", "€"),
        ("₹1,00,000", "100000", "₹"),
        ("CHF 1'000.5", "1000.5", "CHF"),
        ("-US$ 5", "-5", "US$"),
        ("0,015 ETH", "0.015", "ETH"),
        ("5-", "-5", ""),
    ],
)
def test_an_amount_shows_its_own_decimal_mark(text, numeral, currency):
    assert (Amount.of(text).numeral(None), Amount.of(text).currency) == (numeral, currency)


def test_three_digits_after_one_mark_need_the_files_mark():
    with pytest.raises(InputError, match=r"it is 1234 or 1\.234"):
        Amount.of("1,234").numeral(None)
    assert Amount.of("1,234").numeral(decimal_mark(map(Amount.of, ["7", "2,5"]))) == "1.234"
    assert decimal_mark(map(Amount.of, ["2.5", "2,5"])) is None


def test_an_option_takes_a_point():
    assert [read_money(text) * 4 for text in ("CHF 1,000", "1/4", "-$0.25")] == [4000, 1, -1]
    with pytest.raises(InputError):
        read_money("2,5")


def test_a_sign_stands_for_its_codes():
    assert [is_same_currency("₹", other) for other in ("INR", "₹", "CHF")] == [True, True, False]
