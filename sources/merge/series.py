"""Each device's own run of values. A baseline is taken within one series, never across two.

A row holds date, field, key (the device, or for load its scale), value, and `leads`: whether
this is the series that the day's windows are read from.
"""

from collections.abc import Callable, Sequence

import polars as pl

from sources.feeds import AGENT_PREFIX, TYPED
from sources.fields import HRV_FIELDS
from sources.merge.columns import SERIES
from sources.merge.coverage import BY_AGENT
from sources.merge.devices import with_device
from sources.merge.order import rank
from sources.settings import Merge

VITAL_FIELDS = ("skin_temp_c", "skin_temp_deviation_c", "respiratory_rate", "spo2_pct")
_CORRECTS_WITHIN = "28d"
_ENTRY = ("field", "key", "value", "leads")


def reading_series(days: pl.DataFrame, records: pl.DataFrame, merge: Merge) -> pl.DataFrame:
    """What an agent brought in is a series of its own, so it moves none of the person's lines."""
    brought, source = records.filter(BY_AGENT), pl.col("source")

    def of(name: str) -> pl.DataFrame:
        given = days.select(
            "date", "source", field=pl.lit(name), value=name, rank=rank(name, merge)
        )
        given = given.drop_nulls("value")
        if brought.is_empty():
            return with_device(given, name)
        gaps = brought.drop_nulls(name)["date"].implode()
        by_agent = pl.col("date").is_in(gaps) & (source != TYPED)
        apart = given.filter(by_agent).with_columns(key=AGENT_PREFIX + source)
        return pl.concat([with_device(given.remove(by_agent), name), apart], how="diagonal")

    offers = pl.concat(map(of, ("sleep_hours", *HRV_FIELDS, "resting_hr", *VITAL_FIELDS)))
    return series_of(offers.sort("rank").unique(["date", "field", "key"], keep="first"))


def series_of(offers: pl.DataFrame) -> pl.DataFrame:
    """The lowest `rank` of a day leads; a null one never does.

    A typed value corrects a device, so it takes that device's place in the device's series.
    """
    leads = pl.struct("date", "field").is_first_distinct() & pl.col("rank").is_not_null()
    is_typed = pl.col("source") == TYPED
    offers = offers.sort("date", "field", "rank", "key", nulls_last=True).with_columns(leads=leads)
    typed, measured = offers.filter(is_typed, "leads"), offers.filter(~is_typed)
    if typed.is_empty():
        return measured.select("date", *_ENTRY)
    devices = measured.filter(leads).select("date", "field", device="key")
    corrections = typed.join_asof(
        devices, on="date", by="field", tolerance=_CORRECTS_WITHIN, check_sortedness=False
    ).select("date", *_ENTRY, "device")
    corrections = corrections.with_columns(key=pl.coalesce("device", "key")).drop("device")
    rest = measured.join(corrections, on=["date", "field", "key"], how="anti")
    return pl.concat([corrections, rest.select("date", *_ENTRY)])


def packed(series: pl.DataFrame) -> pl.DataFrame:
    """A row a day, as `clean` carries them."""
    return series.sort("date", "field", "key").group_by("date").agg(pl.struct(_ENTRY).alias(SERIES))


def unpacked(clean: pl.DataFrame) -> pl.DataFrame:
    return clean.select("date", SERIES).drop_nulls().explode(SERIES).unnest(SERIES)


def within_series(
    calendar: pl.DataFrame,
    series: pl.DataFrame,
    fields: Sequence[str],
    windows: Callable[[pl.LazyFrame], pl.LazyFrame],
) -> pl.DataFrame:
    """Each calendar day's windows, from the series that last led. An earlier field goes first.

    `windows` gets a row for every day with a series' `field`, `key` and `value`, and keeps them.
    """
    series = pl.concat(series.filter(field=field) for field in fields)
    leaders = series.filter("leads").unique("date", keep="first").select("date", "field", "key")
    dates = calendar.select("date")
    days = dates.join(leaders, on="date", how="left", maintain_order="left").fill_null(
        strategy="forward"
    )
    parts = []
    for field, key in days.select("field", "key").drop_nulls().unique().rows() or [("", "")]:
        values = series.filter(field=field, key=key).select("date", "value")
        own = dates.join(values, on="date", how="left", maintain_order="left")
        own = own.with_columns(field=pl.lit(field), key=pl.lit(key))
        computed = windows(own.lazy()).collect(engine="in-memory")
        parts.append(computed.filter((days["field"] == field) & (days["key"] == key)))
    return dates.join(pl.concat(parts), on="date", how="left", maintain_order="left")
