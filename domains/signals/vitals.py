"""The night's vitals, each against the person's own usual. `baselines` works them out."""

from dataclasses import dataclass
from functools import partial

from domains.signals.model import Days, Expr, Morning, Signal
from domains.signals.normal import figure, known_figure
from domains.wording import against, number
from sources.fields import HRV_FIELDS

OUT_OF_RANGE_SD = 2.0
# One reading, however wild, must not add up to an alarm with a neighbour that is barely out.
_MOST_FROM_ONE_SD, _MOST_POINTS_FROM_ONE = 4, 3.5
RAISED_POINTS, _AMISS_POINTS = 1.5, 2.5
_MOST_POINTS_CARRIED = 2
_CLEARLY_GOOD_SD = 0.5
_NEW_FOR_DAYS = 7


@dataclass(frozen=True)
class Vital:
    """`worse` is 1 if a rise is the bad side, else -1. The sizes are of its log, if it is `ln`.

    A reading `wild_by` from the usual is questioned. `cycle_rise` is allowed for in a cycle's
    second half. A `point` is a fixed step, for the vitals that a fever raises: some readings
    swing so widely that a fever is under 2 SD. All are product defaults.
    """

    noun: str
    reading: str
    fields: tuple[str, ...]
    unit: str
    category: str
    least_sd: float
    wild_by: float
    worse: int = 1
    decimals: int = 0
    cycle_rise: float = 0
    point: float | None = None
    ln: bool = False

    def says(self, value: float, usual: float) -> str:
        if self.ln:
            return f"your {self.noun} is {against(value / usual, 'your usual')}"
        gap = f"{number(abs(value - usual), self.decimals)} {self.unit}"
        return f"your {self.noun} is {gap} {'under' if value < usual else 'over'} your usual"


_TEMPERATURES = ("skin_temp_c", "skin_temp_deviation_c")
VITALS = {
    "hrv": Vital(
        *("HRV", "hrv_ms", HRV_FIELDS, "ms", "hrv"), worse=-1, least_sd=0.08, wild_by=1.1, ln=True
    ),
    "resting_hr": Vital(
        *("resting heart rate", "resting_hr", ("resting_hr",), "bpm", "resting_hr"),
        least_sd=1.5,
        wild_by=25,
        cycle_rise=5,
        point=2.5,
    ),
    "skin_temp": Vital(
        *("skin temperature", "skin_temp_now", _TEMPERATURES, "°C", "temperature"),
        least_sd=0.3,
        wild_by=4,
        decimals=1,
        cycle_rise=0.6,
        point=0.4,
    ),
    "respiratory_rate": Vital(
        *("breathing", "respiratory_rate", ("respiratory_rate",), "breaths a minute", "breathing"),
        least_sd=0.6,
        wild_by=8,
        decimals=1,
        point=0.6,
    ),
    "spo2": Vital(
        *("blood oxygen", "spo2_pct", ("spo2_pct",), "points", "spo2"),
        worse=-1,
        least_sd=1.0,
        wild_by=10,
        decimals=1,
    ),
}


def out_of_range(morning: Morning) -> list[str]:
    """The vitals that the strain alarms count, the furthest out first."""
    out = {name: figure(morning, f"{name}_sd_out") or 0 for name in VITALS}

    def is_raised(name: str) -> bool:
        if not (out[name] and figure(morning, "strain_points") and (point := VITALS[name].point)):
            return False
        return bool(
            round(out[name] * known_figure(morning, f"{name}_sd") / point, 1) >= RAISED_POINTS
        )

    named = (name for name in out if out[name] >= OUT_OF_RANGE_SD or is_raised(name))
    return sorted(named, key=lambda name: -out[name])


def _says(name: str, _: float, morning: Morning) -> str:
    return VITALS[name].says(
        known_figure(morning, VITALS[name].reading), known_figure(morning, f"{name}_usual")
    )


def _says_all(_: float, morning: Morning) -> str:
    said = [_says(name, 0, morning) for name in out_of_range(morning)]
    *most, last = said or ["your vitals are in range"]
    return f"{', '.join(most)} and {last}" if most else last


def _against_usual(name: str, vital: Vital) -> dict[str, Signal]:
    own = partial(Signal, category=vital.category, reads=vital.fields, over="windows")
    spread = f"ln {vital.noun}" if vital.ln else vital.noun
    return {
        f"{name}_usual": own(f"Your usual {vital.noun}: the median of 60 days", vital.unit),
        f"{name}_sd": own(f"The usual spread of your {spread}", "" if vital.ln else vital.unit),
        f"{name}_sd_out": own(
            f"How far your {vital.noun} is from usual, towards the bad side",
            "SD",
            says=partial(_says, name),
        ),
    }


def _outs(d: Days) -> list[Expr]:
    return [d[f"{name}_sd_out"] for name in VITALS]


def _count_out(d: Days) -> Expr:
    count = d.pl.sum_horizontal(out >= OUT_OF_RANGE_SD for out in _outs(d))
    return d.only_if(d.pl.coalesce(_outs(d)).is_not_null(), count)


def _strain_sd(d: Days) -> Expr:
    # A reading in range adds nothing, so that losing one cannot lift the alarm.
    sds = (d.only_if(out >= OUT_OF_RANGE_SD, out.clip(0, _MOST_FROM_ONE_SD)) for out in _outs(d))
    return (d.pl.sum_horizontal(sds) * (_count_out(d) >= 2)).round(2)


def _points(d: Days) -> dict[str, Expr]:
    return {
        name: (d[f"{name}_sd_out"] * d[f"{name}_sd"] / vital.point).round(1)
        for name, vital in VITALS.items()
        if vital.point
    }


def _strain_points(d: Days) -> Expr:
    each, total = _points(d).values(), d.pl.sum_horizontal
    counted = total(d.only_if(p >= 1, p.clip(0, _MOST_POINTS_FROM_ONE)) for p in each)
    several = (total(p >= RAISED_POINTS for p in each) >= 2) & _questioned(d).is_null()
    # Scaled up where a watch gives only two of the three.
    known = total(p.is_not_null() for p in each)
    today = d.only_if(known > 0, counted * len(each) / known * several)
    carried = (today.shift() / 3).clip(0, _MOST_POINTS_CARRIED).fill_null(0)
    return (today + carried * several).round(1)


def _questioned(d: Days) -> Expr:
    def is_alone(name: str) -> Expr:
        amiss = (p >= _AMISS_POINTS for other, p in _points(d).items() if other != name)
        own = (d[f"{name}_sd_out"] >= OUT_OF_RANGE_SD).cast(int)
        return (_count_out(d) == own) & ~d.pl.any_horizontal(amiss).fill_null(False)

    wild = (d.only_if(d[f"_{name}_wild"] & is_alone(name), d.pl.lit(name)) for name in VITALS)
    return d.pl.coalesce(wild)


def _clearly_good(d: Days) -> Expr:
    """Until the usual values are known, the 14-day baselines stand in."""
    if not d.settings.calibration.personal:
        return d.pl.lit(False)
    hrv = d.hrv_sd_out.fill_null(-d.hrv_ratio_vs_baseline.log() / 0.2)
    pulse = d.resting_hr_sd_out.fill_null((d.resting_hr - d.resting_hr_baseline) / 3)
    return d.pl.all_horizontal(
        d.sleep_hours >= d.line("classify.recovery.sleep_debt_band.mild_min_hours"),
        hrv <= 0,
        pulse <= 0,
        hrv + pulse <= -_CLEARLY_GOOD_SD,
        d.soreness_self_report.fill_null("low") == "low",
        d.energy_self_report.ne_missing("low"),
    )


def _ratio(name: str, d: Days) -> Expr:
    vital, out, sd = VITALS[name], d[f"{name}_sd_out"], d[f"{name}_sd"]
    own = (-out * sd).exp() if vital.ln else 1 + out * sd / d[f"{name}_usual"]
    return own.round(3).fill_null(d[f"{name}_ratio_vs_baseline"])


def _at_new_normal(d: Days) -> Expr:
    names = d.pl.concat_list(
        d.only_if(d[f"_{name}_settled_days"] <= _NEW_FOR_DAYS, d.pl.lit(name)) for name in VITALS
    ).list.drop_nulls()
    return d.only_if(names.list.len() > 0, names)


_ALL_FIELDS = tuple(field for vital in VITALS.values() for field in vital.fields)
# No switch passes these to a companion: only the verdict that they bear on.
_together = partial(Signal, category="plan", reads=_ALL_FIELDS, over="windows")

VITAL_SIGNALS = {
    "skin_temp_now": Signal(
        "Last night's skin temperature, else the vendor's deviation",
        "°C",
        lambda d: d.pl.coalesce(_TEMPERATURES),
        category="temperature",
        reads=_TEMPERATURES,
    ),
    "respiratory_rate": Signal(
        "Last night's breaths a minute", category="breathing", reads=("respiratory_rate",)
    ),
    "spo2_pct": Signal("Last night's blood oxygen", "%", category="spo2", reads=("spo2_pct",)),
    **{key: s for name, vital in VITALS.items() for key, s in _against_usual(name, vital).items()},
    **{
        f"{name}_ratio_vs_usual": Signal(
            f"Your {VITALS[name].noun} over your usual, else over its baseline",
            compute=partial(_ratio, name),
            category=VITALS[name].category,
            reads=VITALS[name].fields,
            over="signals",
        )
        for name in ("hrv", "resting_hr")
    },
    "vitals_out": _together(
        "Vitals that are 2 SD or more out", "", _count_out, _says_all, kind="integer"
    ),
    "strain_sd": _together(
        "Summed SDs of the vitals out of range, each 4 at most, if there are two or more",
        "SD",
        _strain_sd,
        _says_all,
    ),
    "strain_points": _together(
        "Strain: a point for each 2.5 bpm, 0.4 °C and 0.6 breaths over your usual, "
        "3.5 at most from each, if two give 1.5; scaled to three vitals, "
        "plus a third of yesterday's, up to 2",
        "points",
        _strain_points,
        _says_all,
    ),
    "questioned_vital": _together(
        "The vital with a wild reading, if no other is out of range", "", _questioned, kind="text"
    ),
    "vitals_at_new_normal": _together(
        "Vitals that became your usual in the last 7 days, after a week out of range, and are "
        "still out of their old range",
        compute=_at_new_normal,
        kind="texts",
    ),
    "cycle_explains": _together(
        "Whether a rise in temperature or resting heart rate is put down to the cycle",
        compute=lambda d: d.pl.any_horizontal(f"_{name}_cycle" for name in VITALS),
        reads=("status_period_start", "resting_hr", *_TEMPERATURES),
        kind="boolean",
    ),
    "clearly_good_morning": _together(
        "Whether the night was not short, HRV and resting heart rate are better than usual, and "
        "the check-in has no complaint",
        compute=_clearly_good,
        reads=("sleep_hours", *HRV_FIELDS, "resting_hr", "soreness", "energy"),
        over="signals",
        kind="boolean",
    ),
}
