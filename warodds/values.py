"""What rules and results are made of: values that cannot be changed and can be pickled."""

import json
import reprlib
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar, NoReturn, Self, TypeVar, dataclass_transform

from sympy import Expr, Rational

from warodds.exact import decimal, digits_of, fraction

K = TypeVar("K")
V = TypeVar("V")

_MOST_BITS_PRINTED = 14_000  # Python refuses to print an int of more than 4,300 digits
_brief = reprlib.Repr()
_brief.maxlevel, _brief.maxtuple, _brief.maxdict, _brief.maxother = 1, 2, 2, 60


def _refuse(*_: object, **__: object) -> NoReturn:
    raise TypeError("rules and results cannot be changed")


class FrozenDict(dict[K, V]):
    """A dict that cannot be changed."""

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return FrozenDict, (dict(self),)


def _kept_printable(operation: Callable[..., object]) -> Callable[..., object]:
    return lambda *operands: printable(operation(*operands))


class LongRational(Rational):  # type: ignore[misc]
    """A Rational with more digits than Python will print. `str` gives all, and `repr` a summary."""

    __slots__ = ()
    __add__, __radd__ = map(_kept_printable, (Rational.__add__, Rational.__radd__))
    __sub__, __rsub__ = map(_kept_printable, (Rational.__sub__, Rational.__rsub__))
    __mul__, __rmul__ = map(_kept_printable, (Rational.__mul__, Rational.__rmul__))
    __truediv__, __rtruediv__ = map(_kept_printable, (Rational.__truediv__, Rational.__rtruediv__))
    __neg__, __pow__ = map(_kept_printable, (Rational.__neg__, Rational.__pow__))

    def __hash__(self) -> int:
        return hash(Rational(self.p, self.q))

    def __repr__(self) -> str:
        return f"<an exact fraction, about {decimal(self, 12)}>"

    def _sympystr(self, _: object) -> str:
        return fraction(self)

    def _latex(self, _: object) -> str:
        return rf"\frac{{{digits_of(self.p)}}}{{{digits_of(self.q)}}}"

    def _repr_latex_(self) -> None:
        """A notebook shows the summary."""


def printable(value: Any) -> Any:
    """The same value, in a form that can be printed however long a fraction it is."""
    if type(value) is Rational and max(abs(value.p), value.q).bit_length() > _MOST_BITS_PRINTED:
        long = Expr.__new__(LongRational)  # the fraction is already in lowest terms
        long.p, long.q = value.p, value.q
        return long
    return value


def frozen(value: Any) -> Any:
    """The value, with its dicts and lists made unchangeable and its fractions printable."""
    if type(value) is dict:
        return FrozenDict({key: frozen(item) for key, item in value.items()})
    return tuple(map(frozen, value)) if type(value) is list else printable(value)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Record:
    """The base of frozen dataclasses whose repr is short, however long their numbers are."""

    def __init_subclass__(cls, eq: bool = True) -> None:
        dataclass(frozen=True, repr=False, eq=eq)(cls)

    def __post_init__(self) -> None:
        own = vars(self)
        own.update(
            {name: frozen(x) for name, x in own.items() if type(x) in (dict, list, Rational)}
        )

    def __getstate__(self) -> dict[str, object]:
        return {each.name: getattr(self, each.name) for each in fields(self)}  # type: ignore[arg-type]

    def __repr__(self) -> str:
        parts = [f"{name}={_brief.repr(x)}" for name, x in self.__getstate__().items()]
        return f"{type(self).__name__}({', '.join([*parts[:4], '...'] if parts[4:] else parts)})"


class Result:
    """What a command prints. `view` names the module of `output.views` that lays it out."""

    view: ClassVar[str]

    def as_text(
        self,
        format: str = "text",
        digits: int | None = None,
        only: str | None = None,
        show: str | None = None,
        percent: bool = False,
    ) -> str:
        """What its command prints, given the options of the same names."""
        return str(_views().text_of(self, format, digits, only, show, percent))

    def as_json(self, digits: int | None = None) -> dict[str, Any]:
        """Its JSON form, as a dict."""
        return dict(json.loads(self.as_text("json", digits)))

    def to_pandas(self, only: str | None = None) -> Any:
        """The table of that name, or else the first, as a pandas DataFrame of numbers."""
        return _views().frame_of(self, only)

    def plot(self) -> Any:
        """What its command draws with --plot, as a matplotlib figure."""
        return _views().plot_of(self)

    def _repr_html_(self) -> str:
        return str(_views().notebook_html(self))


def _views() -> ModuleType:
    return import_module("warodds.output.views")  # on first use, since it imports every result


class ResultTuple(Result, tuple[V, ...]):
    """A result that is a tuple, and knows the `game` that it is for."""

    game: Any
    __setattr__ = __delattr__ = _refuse

    def __new__(cls, items: Any, game: Any = None) -> Self:
        result = super().__new__(cls, items)
        vars(result)["game"] = game
        return result

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)} for {self.game!r}>"
