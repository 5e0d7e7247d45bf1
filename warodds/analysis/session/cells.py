"""Rows of whole numbers packed into one integer, so that one operation does a whole row."""

from typing import NamedTuple

from gmpy2 import bit_mask, bit_scan1, f_mod_2exp, mpz, pack


class Row(NamedTuple):
    """Packed cells, and the place that the first of them stands for."""

    first: int
    packed: mpz


_EMPTY = Row(0, mpz(0))


class Cells:
    """Arithmetic on rows whose cells are `width` bits each, the first lowest."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._masks: dict[int, mpz] = {}

    def shifted(self, row: mpz, bits: int) -> mpz:
        """Each cell divided by 2^bits, and rounded down."""
        if not bits:
            return row
        if row.bit_length() > self._masks.get(bits, 0).bit_length():
            cells = 2 * row.bit_length() // self._width + 1
            self._masks[bits] = pack([bit_mask(self._width - bits)] * cells, self._width)
        return row >> bits & self._masks.get(bits, 0)

    def trimmed(self, row: Row) -> Row:
        """The row without the empty cells at its start."""
        empty = (bit_scan1(row.packed) or 0) // self._width
        return Row(row.first + empty, row.packed >> empty * self._width)

    def split(self, row: Row, place: int) -> tuple[Row, Row]:
        """The cells before a place, and the rest."""
        bits = (place - row.first) * self._width
        if bits <= 0:
            return _EMPTY, row
        if bits >= row.packed.bit_length():
            return row, _EMPTY
        return Row(row.first, f_mod_2exp(row.packed, bits)), Row(place, row.packed >> bits)

    def plus(self, one: Row, other: Row) -> Row:
        """The sum of two rows, place by place."""
        low, high = (one, other) if one.first <= other.first else (other, one)
        return Row(low.first, low.packed + (high.packed << (high.first - low.first) * self._width))

    def total(self, row: mpz) -> int:
        """The sum of the cells, which must be less than a full cell: it is casting out nines."""
        return int(row % bit_mask(self._width))
