"""What a newer file takes back, of the records that an older file of its feed gave.

Exports carry no ids. An item is a workout, a gym session, or one value of a day.
"""

from dataclasses import dataclass
from datetime import timedelta

import polars as pl

from sources.feeds import Feed
from sources.fields import FIELDS
from sources.frames import record_schema

EDITION = ":edition"
# It ends the edition of a sheet that wins only because the person named it.
BY_NAME = " by name"
_WIDEST_SHIFT = timedelta(hours=14)
# These exports hold instants, which are read in the profile's zone: from one coast to the other.
_SHIFT_OF_INSTANTS = {"apple_health": timedelta(hours=23), "strava": timedelta(hours=23)}
# A file that lacks more than one item in this many is filtered, and no corrected copy.
_LACKS_ONE_IN = 4
_KEY = ("date", "kind", "start", "sport", "session")
_PAIR = ["edition", "edition_new"]
_KIND, _DATE = pl.col("kind"), pl.col("date")
_IS_NEWER = (pl.col("edition") < pl.col("edition_new")) & (pl.col("fresh") | pl.col("fresh_new"))
IS_VISIT = _KIND.is_in(["workout", "set"])


@dataclass(frozen=True)
class Corrections:
    """Ids of items: those that a newer file has in another form, and those that it lacks.

    `spared` counts those that it lacks too, but that stay, as it seems filtered or has flaws.
    """

    replaced: pl.Series
    lacking: pl.Series
    spared: int


def item_id(field: str = "") -> pl.Expr:
    """Of a row's workout or gym session, or of its value of that field."""
    return _words(*map(pl.col, _KEY), pl.lit(field))


def edition_of(rows: pl.DataFrame, field: str = "source") -> pl.Expr:
    """The greatest wins (see `ingest.editions`), and of equals the later row."""
    given = (name for name in (f"{field}{EDITION}", EDITION, "reach") if name in rows.columns)
    return pl.coalesce(*(pl.col(name).cast(pl.String) for name in given), pl.lit(""))


def day_fields(rows: pl.DataFrame) -> list[str]:
    """The fields of a day that these rows have values for, the person's own metrics included."""
    others = {*record_schema().keys() - FIELDS.keys(), "reach", "fresh"}
    return [n for n in rows.columns if n not in others and ":" not in n and rows[n].count()]


def items(rows: pl.DataFrame, fields: list[str]) -> pl.DataFrame:
    """A row for each item and edition. `fresh` marks the rows that are being imported."""
    rows = pl.concat([rows, pl.DataFrame(schema=record_schema())], how="diagonal_relaxed")
    lifted = _words(pl.col("exercise"), pl.col("lifted_kg").round(1), pl.col("reps"))
    measures = _words(pl.col("sport"), pl.col("duration_s").round(), pl.col("distance_m").round())
    clock = pl.col("session").str.extract(r"(\d\d:\d\d)").str.to_time("%H:%M", strict=False)
    visits = (
        rows.filter(IS_VISIT)
        .with_columns(item=item_id(), edition=edition_of(rows))
        .with_columns(part=pl.when(_KIND == "set").then(lifted).otherwise(measures))
        .group_by("item", "edition", "fresh", *_KEY)
        .agg(pl.max("duration_s"), parts=pl.col("part").sort())
        .with_columns(
            group=pl.coalesce("sport", "kind"),
            start=pl.coalesce("start", _DATE.dt.combine(clock), _DATE.cast(pl.Datetime("us"))),
        )
    )
    days = rows.lazy().filter(_KIND == "day")
    values = (
        days.filter(pl.col(name).is_not_null()).select(
            *("date", "kind", "fresh"),
            item=item_id(name),
            edition=edition_of(rows, name),
            group=pl.lit(name),
            value=pl.col(name).cast(pl.String),
        )
        for name in fields
    )
    return pl.concat([visits.lazy(), *values], how="diagonal").collect()


def corrections(listed: pl.DataFrame, feed: Feed, *, keep_values: bool) -> Corrections:
    last_word = listed.filter(pl.col("edition") == pl.max("edition").over("item"))
    moved = _look_alikes(listed, last_word)
    widest_shift = _SHIFT_OF_INSTANTS.get(feed.source, _WIDEST_SHIFT)
    replaced = moved.filter(_is_one_visit(widest_shift))["item"]
    missing = last_word.filter(~pl.col("item").is_in(replaced.implode())).select("item", "edition")
    judged = (
        _covered(listed, _copies(listed, moved), sheet=feed.editable)
        .join(missing.unique().with_columns(lacks=True), on=["item", "edition"], how="left")
        .with_columns(few=_lacks_few().over(*_PAIR, "group"))
        .with_columns(pl.col("few").all().over(_PAIR))
        .filter("lacks")
    )
    lacking = judged.filter("few", IS_VISIT | (not keep_values))["item"]
    spared = judged.filter(~pl.col("item").is_in(lacking.implode()), "fresh_new")["item"]
    return Corrections(replaced, lacking, spared.n_unique())


def _words(*values: pl.Expr) -> pl.Expr:
    return pl.concat_str((v.cast(pl.String).fill_null("") for v in values), separator="|")


def _lacks_few() -> pl.Expr:
    return pl.col("lacks").count() <= (pl.len() / _LACKS_ONE_IN).clip(1)


def _look_alikes(listed: pl.DataFrame, last_word: pl.DataFrame) -> pl.DataFrame:
    """Each visit that a newer file does not list, beside those nearby that it is first to list."""
    added = listed.filter(IS_VISIT).sort("edition", "fresh").unique("item", keep="first")
    added = added.with_columns(
        near=pl.date_ranges(_DATE.dt.offset_by("-3d"), _DATE.dt.offset_by("3d"))
    )
    return (
        last_word.filter(IS_VISIT)
        .join(
            added.explode("near"),
            left_on=["date", "kind"],
            right_on=["near", "kind"],
            suffix="_new",
        )
        .filter(_IS_NEWER)
        .with_columns(same=(pl.col("parts") == pl.col("parts_new")) & (_has_content()))
    )


def _has_content() -> pl.Expr:
    return (_KIND == "set") | (pl.col("duration_s") > 0).fill_null(False)


def _is_one_visit(widest_shift: timedelta) -> pl.Expr:
    """The same in another time zone, a workout that was trimmed, or a session that was edited."""
    lag = pl.col("start_new") - pl.col("start")
    lag_s, old_s, new_s = lag.dt.total_seconds(), pl.col("duration_s"), pl.col("duration_s_new")
    shared_s = pl.min_horizontal(lag_s + new_s, old_s) - lag_s.clip(0)
    overlaps = (shared_s > pl.min_horizontal(old_s, new_s) / 2) & (old_s * new_s > 0)
    trimmed = (lag_s == 0) | (overlaps & (pl.col("sport") == pl.col("sport_new")))
    old, new = pl.col("parts").list.unique(), pl.col("parts_new").list.unique()
    edited = 2 * old.list.set_intersection(new).list.len() > old.list.len()
    on_its_day = (pl.col("date_new") == _DATE) & pl.when(_KIND == "set").then(edited).otherwise(
        trimmed
    )
    return on_its_day | (pl.col("same") & (lag.abs() <= widest_shift))


def _copies(listed: pl.DataFrame, moved: pl.DataFrame) -> pl.DataFrame:
    """The pairs of editions that agree on most of what both list, and on how many `dates`."""
    listed = listed.select("item", "date", "edition", "fresh", pl.col("^value$"))
    both = listed.join(listed, on="item", suffix="_new").filter(_IS_NEWER)
    same = pl.col("value").eq_missing(pl.col("value_new")) if "value" in listed else pl.lit(True)
    columns = (*_PAIR, "date", "same")
    return (
        pl.concat(
            [both.with_columns(same=same).select(columns), moved.filter("same").select(columns)]
        )
        .group_by(_PAIR)
        .agg(agree=pl.col("same").mean(), dates=_DATE.n_unique())
        .filter(pl.col("agree") > 0.5, ~pl.col("edition_new").str.ends_with(BY_NAME))
    )


def _covered(listed: pl.DataFrame, copies: pl.DataFrame, *, sheet: bool) -> pl.DataFrame:
    """The older file's items that are of the newer copy's dates, sports and columns."""
    scopes = listed.group_by("edition").agg(
        first=_DATE.min(),
        last=_DATE.max(),
        groups=pl.col("group").unique(),
        fresh_new=pl.any("fresh"),
    )
    first, last = pl.col("first"), pl.col("last")
    # An export's first day may be cut off.
    within = _DATE.is_between(first, last, closed="both" if sheet else "right")
    # A copy that stops one row short of all that is held has had its last row deleted.
    last_but_one = pl.lit(listed["date"].unique().top_k(2)).min()
    is_row = pl.lit(True) if sheet else IS_VISIT.filter(last < _DATE).all().over(_PAIR)
    deleted_last = (last < _DATE) & (last == last_but_one) & (pl.col("dates") >= _LACKS_ONE_IN)
    return (
        listed.unique(["item", "edition"])
        .join(copies, on="edition")
        .join(scopes, left_on="edition_new", right_on="edition")
        .filter(pl.col("groups").list.contains(pl.col("group")), within | (deleted_last & is_row))
    )
