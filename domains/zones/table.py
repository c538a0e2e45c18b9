"""The `zones` table: each day's thresholds, the zones around them, and the race predictions."""

from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from domains.steps.zones import RACES, Origin
from domains.zone_settings import ZoneSettings, read_pace, read_race
from domains.zones import ability
from domains.zones.ability import BASE_M, RIEGEL
from sources.merge.heart import highest_hr
from sources.steps import Zone


class Bounds(NamedTuple):
    """A zone's two ends, as shares of the threshold's. A heart rate's lower end is excluded."""

    run_hr: tuple[float | None, float]
    pace: tuple[float, float]
    ride_hr: tuple[float | None, float]
    power: tuple[float, float]


# Product defaults, near those that coaches commonly use.
BOUNDS: dict[Zone, Bounds] = {
    "easy": Bounds((None, 0.90), (1.18, 1.34), (None, 0.85), (0.55, 0.75)),
    "steady": Bounds((0.90, 0.97), (1.06, 1.14), (0.85, 0.95), (0.76, 0.90)),
    "threshold": Bounds((0.97, 1.02), (0.99, 1.03), (0.95, 1.02), (0.93, 1.03)),
    "interval": Bounds((1.02, 1.09), (0.91, 0.95), (1.02, 1.09), (1.06, 1.20)),
}
# How much faster and slower than its prediction each race may well be.
_RANGES = dict(zip(RACES, ((0.06, 0.07), (0.06, 0.07), (0.07, 0.13), (0.08, 0.16)), strict=True))
_VENDOR_HOLDS_DAYS = 180
_HOUR_S = 3600


@dataclass(frozen=True)
class _Anchor:
    """A figure that zones hang on, from each origin that may give it. The first known one wins."""

    name: str
    offers: tuple[tuple[Origin, pl.Expr], ...]

    def columns(self) -> list[pl.Expr]:
        origins = (pl.when(v.is_not_null()).then(pl.lit(origin)) for origin, v in self.offers)
        return [
            pl.coalesce(value for _, value in self.offers).round().alias(self.name),
            pl.coalesce(origins).alias(f"{self.name}_origin"),
        ]


def zones(
    days: pl.Series, workouts: pl.DataFrame, max_hr: float | None, settings: ZoneSettings
) -> pl.DataFrame:
    """A row for each of `days`, which have no gap. Each is made from that day and earlier ones."""
    known = _known(days, workouts, max_hr, settings)
    anchors = _anchors(max_hr, settings)
    bands = [_band(sport, name, settings) for sport in ("run", "ride") for name in BOUNDS]
    level = _set_level(settings)
    races = [
        _prediction(race, level.fill_null(pl.col(f"level_{place}")), settings)
        for place, race in enumerate(RACES)
    ]
    return known.with_columns(each for anchor in anchors for each in anchor.columns()).select(
        "date",
        *(name for anchor in anchors for name in (anchor.name, f"{anchor.name}_origin")),
        *("recent_runs", "weekly_run_m", "metres_per_beat"),
        zones=pl.concat_list(bands).list.drop_nulls(),
        predictions=pl.concat_list(races).list.drop_nulls(),
    )


def _known(
    days: pl.Series, workouts: pl.DataFrame, max_hr: float | None, settings: ZoneSettings
) -> pl.DataFrame:
    runs, rides = (workouts.filter(sport=sport) for sport in ("run", "ride"))
    stated = pl.concat(
        [
            runs.select("date", run_hr="vendor_threshold_hr", speed="vendor_threshold_m_s"),
            rides.select(
                "date", ride_hr="vendor_threshold_hr", ftp="vendor_ftp_w", rode=pl.lit(1.0)
            ),
            runs.select("date", ran=pl.lit(1.0)),
        ],
        how="diagonal",
    )
    with_hr = workouts.filter(pl.coalesce("average_hr", "max_hr").is_not_null()).sort("date")
    # The first workouts are judged by a rough maximum, which is never shown.
    highest = with_hr.select("date", highest_hr=highest_hr(), rough_hr=highest_hr(1))
    frame = (
        days.to_frame("date")
        .join(highest.unique("date", keep="last"), on="date", how="left", maintain_order="left")
        .join(stated.group_by("date").max(), on="date", how="left", maintain_order="left")
        .with_columns(
            pl.col("highest_hr", "rough_hr").forward_fill(365),
            pl.exclude("date", "highest_hr", "rough_hr").forward_fill(_VENDOR_HOLDS_DAYS),
        )
    )
    hearts = frame.select("date", max_hr_now=_given(max_hr).fill_null(pl.col("rough_hr")))
    return frame.hstack(ability.running(hearts, runs, settings)).with_columns(
        hearts["max_hr_now"], power=ability.riding(hearts, rides, settings)
    )


def _anchors(max_hr: float | None, settings: ZoneSettings) -> list[_Anchor]:
    highest, stated = pl.col("highest_hr"), _given(max_hr)

    def threshold_hr(name: str, given: int | None, vendor: str, done: str, less: float) -> _Anchor:
        share = settings.threshold_hr_share - less
        return _Anchor(
            name,
            (
                ("set", _given(given).fill_null(stated * share)),
                ("vendor", pl.col(vendor)),
                ("history", highest * share * pl.col(done)),
            ),
        )

    has_runs = pl.col("recent_runs") >= ability.RUNS_NEEDED
    pace = settings.threshold_pace
    paces: tuple[tuple[Origin, pl.Expr], ...] = (
        ("set", _given(read_pace(pace)) if pace else _hour_pace(_set_level(settings))),
        ("vendor", 1000 / pl.col("speed")),
        ("history", pl.when(has_runs).then(_hour_pace(pl.col("level_0")))),
    )
    powers: tuple[tuple[Origin, pl.Expr], ...] = (
        ("set", _given(settings.ftp_w)),
        ("vendor", pl.col("ftp")),
        ("history", pl.col("power")),
    )
    return [
        _Anchor("max_hr", (("set", stated), ("history", highest))),
        threshold_hr("threshold_hr", settings.threshold_hr, "run_hr", "ran", 0),
        # The same effort takes a few beats fewer on a bike.
        threshold_hr("ride_threshold_hr", settings.ride_threshold_hr, "ride_hr", "rode", 0.02),
        _Anchor("threshold_s_per_km", paces),
        _Anchor("ftp_w", powers),
    ]


def _set_level(settings: ZoneSettings) -> pl.Expr:
    """The speed over 10 km that the person's race, or else their threshold pace, stands for."""
    if settings.race:
        metres, seconds = read_race(settings.race)
    elif settings.threshold_pace:
        metres, seconds = _HOUR_S / read_pace(settings.threshold_pace) * 1000, _HOUR_S
    else:
        return _given(None)
    speed: float = metres / seconds * (metres / BASE_M) ** (RIEGEL - 1)
    return speed * ability.slowing(pl.lit(metres), settings)


def _hour_pace(level: pl.Expr) -> pl.Expr:
    """Seconds a kilometre in a race that lasts an hour."""
    return _HOUR_S * 1000 / (BASE_M * (_HOUR_S * level / BASE_M) ** (1 / RIEGEL))


def _prediction(race_m: float, level: pl.Expr, settings: ZoneSettings) -> pl.Expr:
    riegel = BASE_M / level * (race_m / BASE_M) ** RIEGEL
    seconds = riegel * ability.slowing(pl.lit(race_m), settings)
    faster, slower = _RANGES[race_m]
    shares = {"seconds": 1, "low_s": 1 - faster, "high_s": 1 + slower}
    times = [_to_nearest(seconds * share, 5).alias(name) for name, share in shares.items()]
    is_known = level.is_not_null() & (pl.col("recent_runs") >= ability.RUNS_NEEDED)
    return pl.when(is_known).then(pl.struct(pl.lit(race_m).alias("distance_m"), *times))


def _band(sport: str, name: Zone, settings: ZoneSettings) -> pl.Expr:
    bounds, nothing = BOUNDS[name], _given(None)
    if sport == "run":
        heart, main, shares = "threshold_hr", "threshold_s_per_km", bounds.run_hr
        fast, slow = _paces(name, settings)
        low_w = high_w = nothing
    else:
        heart, main, shares = "ride_threshold_hr", "ftp_w", bounds.ride_hr
        fast = slow = nothing
        low_w, high_w = (pl.col(main) * share for share in bounds.power)
    low, high = ((pl.col(heart) * _given(share)).round() for share in shares)
    ceiling = pl.when(pl.col("max_hr_origin") == "set").then("max_hr")
    origin = pl.coalesce(f"{main}_origin", f"{heart}_origin")
    band = pl.struct(
        sport=pl.lit(sport),
        name=pl.lit(name),
        low_bpm=_to_nearest(low + 1, 1),
        high_bpm=_to_nearest(
            pl.when(ceiling.is_between(low + 1, high)).then(ceiling).otherwise(high), 1
        ),
        fast_s_per_km=_to_nearest(fast, 5),
        slow_s_per_km=_to_nearest(slow, 5),
        low_w=_to_nearest(low_w, 5),
        high_w=_to_nearest(high_w, 5),
        origin=origin,
    )
    return pl.when(origin.is_not_null()).then(band)


def _paces(name: Zone, settings: ZoneSettings) -> tuple[pl.Expr, pl.Expr]:
    """An easy pace from history also keeps to the easy heart rate, and takes in the usual run."""
    quick, gentle = BOUNDS[name].pace
    fast, slow = (pl.col("threshold_s_per_km") * share for share in (quick, gentle))
    if name != "easy":
        return fast, slow
    from_history = pl.when(pl.col("threshold_s_per_km_origin") == "history")
    at_ceiling = ability.speed_at(pl.col("threshold_hr") * BOUNDS[name].run_hr[1], settings)
    fast = pl.max_horizontal(fast, from_history.then(1000 / at_ceiling))
    usual = from_history.then(1000 / pl.col("usual_speed"))
    return fast, pl.max_horizontal(fast * gentle / quick, usual)


def _given(value: float | None) -> pl.Expr:
    return pl.lit(value, pl.Float64)


def _to_nearest(value: pl.Expr, grain: int) -> pl.Expr:
    return (value / grain).round().cast(pl.Int64) * grain
