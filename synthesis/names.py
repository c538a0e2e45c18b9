"""Checks on the names that a person adds to the settings: metrics of the log, and breakers."""

from domains.signals.declared import SIGNALS, signals_of
from sources.frames import record_schema
from synthesis.breaker_settings import nearest
from synthesis.rulebook import rules
from synthesis.settings import SynthesisSettings

# Columns that the stored records and the breakers' working rows add.
_WORKING_COLUMNS = ("reach", "batch", "overridden_causes", "lifted_by", "state", "exit")


def check_names(settings: SynthesisSettings) -> None:
    taken = {*record_schema(), *SIGNALS, *_WORKING_COLUMNS}
    for name in sorted(settings.daily_log.metrics.keys() & taken):
        raise ValueError(
            f"daily_log.metrics.{name} has the name of one of our own columns. Choose another, "
            f"such as my_{name}"
        )
    numeric = [name for name, signal in signals_of(settings).items() if signal.is_numeric]
    others = {
        text.lower().replace("-", "_"): rule.rule_id
        for rule in rules(settings)
        if rule.kind != "breaker"
        for text in (rule.rule_id, rule.slug)
    }
    for name, breaker in settings.circuit_breakers.items():
        if name in others:
            raise ValueError(f"circuit_breakers.{name} is the name of {others[name]}. Rename it")
        if breaker.metric not in numeric:
            raise ValueError(
                f"circuit_breakers.{name}.metric: {breaker.metric!r} is not a numeric signal. The "
                f"nearest is {nearest(breaker.metric, numeric)}. `hai export signals` shows them "
                "all; declare one of your own under daily_log.metrics"
            )
