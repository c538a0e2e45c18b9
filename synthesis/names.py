"""Checks on the names that a person adds to the settings: metrics of the log, and breakers."""

from domains.signals.declared import signals_of
from sources import status
from sources.fields import SLEEP_STAGES
from sources.frames import record_schema
from synthesis.breaker_settings import DEFAULT_BREAKERS, nearest
from synthesis.rulebook import rules
from synthesis.settings import SynthesisSettings

# Columns that the stored records and the breakers' working rows add.
_WORKING_COLUMNS = ("reach", "batch", "overridden_causes", "lifted_by", "state", "exit")
# Earlier releases let people declare these. Their log then fills our column, as a correction does.
_MAY_BE_LOGGED = {
    *("skin_temp_c", "skin_temp_deviation_c", "respiratory_rate", "spo2_pct", "nap_hours"),
    *("vo2max", *SLEEP_STAGES, "max_hr", "average_power_w", "elevation_gain_m"),
}


def check_names(settings: SynthesisSettings) -> None:
    taken = {*record_schema(), *status.COLUMNS, *_WORKING_COLUMNS} - _MAY_BE_LOGGED
    for name in sorted(settings.daily_log.metrics.keys() & taken):
        raise ValueError(
            f"daily_log.metrics.{name} has the name of one of our own columns. Choose another, "
            f"such as my_{name}"
        )
    shipped = [entry["metric"] for entry in DEFAULT_BREAKERS.values()]
    numeric = [n for n, signal in signals_of(settings).items() if signal.is_numeric or n in shipped]
    others = {
        text.lower().replace("-", "_"): rule.rule_id
        for rule in rules(settings)
        if rule.kind != "breaker"
        for text in (rule.rule_id, rule.slug)
    }
    for name, breaker in settings.circuit_breakers.items():
        if name in others:
            raise ValueError(f"circuit_breakers.{name} is the name of {others[name]}. Rename it")
        if breaker.metric not in (*numeric, *settings.daily_log.metrics):
            raise ValueError(
                f"circuit_breakers.{name}.metric: {breaker.metric!r} is not a numeric signal. The "
                f"nearest is {nearest(breaker.metric, numeric)}. `hai export signals` shows them "
                "all; declare one of your own under daily_log.metrics"
            )
