"""What a signal is declared with. Declarations are free of Polars: settings and plans read them."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from domains.wording import number
from sources.fields import Kind

if TYPE_CHECKING:
    import polars as pl

    import domains.signals.days

Days: TypeAlias = "domains.signals.days.Days"
Expr: TypeAlias = "pl.Expr"
# One morning's signals by name, of the types that their declarations give.
Morning = Mapping[str, object]


@dataclass(frozen=True)
class Series:
    """The readings of the source that last led in these fields, the earliest field first.

    An expression over it reads `value`, `field`, `key` and the 14-day `baseline`.
    """

    fields: tuple[str, ...]


@dataclass(frozen=True)
class Signal:
    """A column of the snapshot. `unit` is empty for a ratio, a score or text.

    `compute` gives its expression; without one, it is the column of the same name. `over` names
    the columns that the expression sees, each with a row for every calendar day:

    - "evidence": those of `clean`.
    - a `Series`: one source's own run of readings.
    - "windows": those of `clean`, and the signals over a series.
    - "load", "acwr": one source's daily load as `value`, its `week` and its `usual` week. The
      result is moved a day on.
    - "sessions": the day's sessions, and each sport's totals (`domains.training.by_day`).
    - "signals": every signal over one of the above.

    `says` is its clause for people: a text with `{}` for the whole number, or a function of the
    value and the morning. `category` is its sharing switch, and `reads` its evidence columns.
    """

    description: str
    unit: str = ""
    compute: Callable[[Days], Expr] | None = None
    says: str | Callable[[Any, Morning], str] | None = None
    _: KW_ONLY
    category: str
    reads: tuple[str, ...]
    over: Series | Literal["evidence", "windows", "load", "acwr", "sessions", "signals"] = (
        "evidence"
    )
    kind: Kind | Literal["date", "texts"] = "number"

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("number", "integer")

    @property
    def dtype(self) -> "pl.DataType":
        import polars as pl

        from sources.frames import DTYPES

        if self.kind == "texts":
            return pl.List(pl.String)
        return pl.Date() if self.kind == "date" else DTYPES[self.kind]

    def expr(self, name: str, days: Days) -> Expr:
        return self.compute(days) if self.compute else days[name]

    def clause(self, value: Any, morning: Morning) -> str | None:
        if isinstance(self.says, str):
            return self.says.format(number(value) if self.is_numeric else value)
        return self.says(value, morning) if self.says else None
