"""Which sources are one device's readings, come by different routes."""

import polars as pl

from sources.feeds import DAILY_CSV, TYPED

# Both read the same store on the phone.
_SAME_STORE = {"health_auto_export": "apple_health"}
# These measure nothing: they pass on what a watch or a ring gave them.
_RELAYS = ("intervals_icu", "reference")
# These may hold a device of their own, or another source's readings.
_ROUTES = (*_RELAYS, "apple_health", DAILY_CSV)
# One reading differs this much between two routes, by rounding and the hour of the last sync.
_AGREES_WITHIN = {"resting_hr": 2, "hrv_rmssd_ms": 2, "hrv_sdnn_ms": 2}
_OTHERS_AGREE_WITHIN = 0.25


def with_device(readings: pl.DataFrame, field: str) -> pl.DataFrame:
    """Adds `key` to one field's readings: the first source that gave that device's.

    A source continues an earlier one while most days that both have so far agree. With no such
    day, it does so if either is a relay. Two vendors' devices are never one.
    """
    readings = readings.with_columns(key=pl.col("source").replace(_SAME_STORE))
    measured = readings.filter(pl.col("source") != TYPED)
    if measured["key"].n_unique() < 2:
        return readings
    days = measured.sort("date", "rank").pivot(
        "key", index="date", values="value", aggregate_function="first"
    )
    began = dict(measured.group_by("key").agg(pl.min("date")).rows())
    keys, earlier = days.select("date"), list[str]()
    for source in sorted(began, key=lambda name: (began[name], name in _ROUTES, name)):
        before = days.filter(pl.col("date") <= began[source])
        last = {name: before.drop_nulls(name)["date"][-1] for name in earlier}
        may_join = source in _ROUTES or set(earlier) <= set(_ROUTES)
        elders = sorted(earlier, key=last.__getitem__, reverse=True) if may_join else []
        joined = (
            pl.when(_is_same(source, elder, field, latest=elder == elders[0])).then(keys[elder])
            for elder in elders
        )
        keys = keys.with_columns(
            *days.select("date", pl.coalesce(*joined, pl.lit(source)).alias(source))
        )
        earlier.append(source)
    devices = keys.unpivot(index="date", variable_name="key", value_name="device")
    return (
        readings.join(devices, on=["date", "key"], how="left")
        .with_columns(key=pl.coalesce("device", "key"))
        .drop("device")
    )


def _is_same(source: str, elder: str, field: str, *, latest: bool) -> pl.Expr:
    agrees = (pl.col(source) - pl.col(elder)).abs() <= _AGREES_WITHIN.get(
        field, _OTHERS_AGREE_WITHIN
    )
    mostly = (2 * agrees.cum_sum() >= agrees.cum_count()).forward_fill()
    pair = {source, elder}
    return mostly.fill_null(latest and DAILY_CSV not in pair and not pair.isdisjoint(_RELAYS))
