"""The columns of the `zones` table."""

from health_assets.pipeline.schema import column, of

_HEART = of("workouts", ("sport", "average_hr", "max_hr"))
_RUNS = of("workouts", ("sport", "distance_m", "duration_s"))
_LEVEL_RUNS = (*_RUNS, *of("workouts", ("average_hr", "elevation_gain_m", "indoor")))
_THRESHOLD_HR = ("zones.max_hr", "workouts.vendor_threshold_hr")
_ANCHORS = {
    "max_hr": column("The person's highest heart rate", *_HEART),
    "threshold_hr": column("The heart rate of an hour's hardest run", *_THRESHOLD_HR),
    "ride_threshold_hr": column("The heart rate of an hour's hardest ride", *_THRESHOLD_HR),
    "threshold_s_per_km": column(
        "The pace of an hour's hardest run",
        *(*_LEVEL_RUNS, "zones.max_hr", "workouts.vendor_threshold_m_s"),
    ),
    "ftp_w": column(
        "The power of an hour's hardest ride",
        *of("workouts", ("average_power_w", "duration_s", "average_hr", "vendor_ftp_w")),
        "zones.max_hr",
    ),
}
ZONES = {
    **_ANCHORS,
    **{
        f"{name}_origin": column(f"Where {name} is from: set, vendor or history", f"zones.{name}")
        for name in _ANCHORS
    },
    "recent_runs": column("The runs with a distance and a time in the last eight weeks", *_RUNS),
    "weekly_run_m": column("The mean weekly distance run in the last eight weeks", *_RUNS),
    "metres_per_beat": column("Metres a heartbeat in the day's level runs outdoors", *_LEVEL_RUNS),
    "zones": column("Each sport's zones, as heart rate, pace and power", *of("zones", _ANCHORS)),
    "predictions": column(
        "The time for 5 km, 10 km, the half and the marathon, with its 80% range",
        *(*_LEVEL_RUNS, *of("zones", ("max_hr", "recent_runs", "weekly_run_m"))),
    ),
}
