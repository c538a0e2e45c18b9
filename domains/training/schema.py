"""The Polars types of steps, sessions and the calendar."""

import polars as pl

STEPS = pl.List(
    pl.Struct(
        {
            **dict.fromkeys(("kind", "effort"), pl.String()),
            "seconds": pl.Int64(),
            "distance_m": pl.Float64(),
            "repeats": pl.Int64(),
            "target": pl.String(),
            **dict.fromkeys(("fast_s_per_km", "slow_s_per_km"), pl.Float64()),
            **dict.fromkeys(("low_bpm", "high_bpm", "low_w", "high_w"), pl.Int64()),
            "race_m": pl.Float64(),
            "by_feel": pl.Boolean(),
        }
    )
)
SESSION = pl.Schema(
    {
        "date": pl.Date(),
        **dict.fromkeys(("session_id", "sport", "intensity"), pl.String()),
        "minutes": pl.Int64(),
        "load": pl.Float64(),
        "muscles": pl.List(pl.String),
        **dict.fromkeys(("title", "priority", "named_type", "session_type"), pl.String()),
        "distance_m": pl.Float64(),
        "goal_time_s": pl.Int64(),
        "steps": STEPS,
        "note": pl.String(),
    }
)
# A session's `state` is planned, or says why its day is empty: moved or removed. A status is a span
# through `until`, and so is a programme's week. A `former_week` row holds, as its `session_type`,
# what the usual week had on that weekday up to its date.
PROGRAMME, FORMER_WEEK = "programme", "former_week"
# The note of a session that was moved or removed before that day's check-in.
GONE_BEFORE_CHECK_IN = "Gone before the check-in"
CALENDAR = pl.Schema({**SESSION, "source": pl.String(), "state": pl.String(), "until": pl.Date()})
