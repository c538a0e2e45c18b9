"""Runs cases as the days of one frame, and compares what came out with what was expected."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from domains import lines, registry
from domains.model import FROM_RECOVERY
from domains.signals.declared import SIGNALS
from domains.training.by_day import with_sessions_read
from health_assets.base.bundled import DATA
from health_assets.reports.evaluation.cases import INPUTS, REPORTED, Case, read_cases
from sources.frames import DTYPES
from synthesis.plan import synthesize_flat
from synthesis.settings import SynthesisSettings

SCENARIOS = DATA / "scenarios"
# Cases are judged by these and the defaults, never by the settings of whoever runs them.
NUTRITION_TARGETS = {
    "calorie_target_kcal": 2400,
    "protein_target_g": 140,
    "hydration_target_l": 2.5,
}
_FIRST_DAY = date(2000, 1, 1)


@dataclass(frozen=True)
class Result:
    """`found` is all that the rules gave for the case, under the keys that it may expect."""

    case: Case
    found: Mapping[str, object]

    @property
    def actual(self) -> dict[str, object]:
        return {key: self.found[key] for key in REPORTED[self.case.kind]}

    @property
    def differences(self) -> dict[str, dict[str, object]]:
        """Expected and actual, under the dotted key of each value that differs."""
        return {
            key: {"expected": expected, "actual": actual}
            for key, expected, actual in _pairs(self.case.expected or {}, self.found)
            if not _same(expected, actual)
        }

    @property
    def passed(self) -> bool | None:
        """None for a case that expects nothing."""
        return not self.differences if self.case.expected else None


def scenarios(name: str) -> list[Case]:
    """Those that ship for a domain, or for `synthesis`."""
    return read_cases(SCENARIOS / f"{name}.jsonl")


def run_cases(cases: Sequence[Case]) -> list[Result]:
    settings = SynthesisSettings.model_validate(
        {"classify": {"nutrition": {"targets": NUTRITION_TARGETS}}}
    )
    days = {_FIRST_DAY + timedelta(index): case for index, case in enumerate(cases)}
    groups: dict[str | None, dict[date, Case]] = {}
    for day, case in days.items():
        groups.setdefault(case.domain if case.kind == "domain" else None, {})[day] = case
    found: dict[date, Mapping[str, object]] = {}
    for domain, group in groups.items():
        found |= _classified(domain, group, settings) if domain else _synthesized(group, settings)
    return [Result(case, found[day]) for day, case in days.items()]


def _frame(days: Mapping[date, Case], names: Iterable[str]) -> pl.DataFrame:
    def column(name: str) -> pl.Series:
        alias = "history_days" if name.endswith("_history_days") else name
        values = [case.signals.get(name, case.signals.get(alias)) for case in days.values()]
        # Not strict, since JSON writes a whole number as 3 or as 3.0.
        dtype = DTYPES[INPUTS[name].kind] if name in INPUTS else SIGNALS[name].dtype
        return pl.Series(name, values, dtype, strict=False)

    return pl.DataFrame([pl.Series("date", list(days)), *map(column, dict.fromkeys(names))])


def _classified(
    name: str, days: Mapping[date, Case], settings: SynthesisSettings
) -> dict[date, Mapping[str, object]]:
    read = (*registry.DOMAINS[name].signals, *lines.SIGNALS_READ, "planned_session_type")
    snapshot = with_sessions_read(_frame(days, read))
    recovery = _frame(days, FROM_RECOVERY.values()).rename(
        {given: own for own, given in FROM_RECOVERY.items()}
    )
    return {
        row["date"]: row
        | {
            "bands": {each["band"]: each["value"] for each in row["bands"]},
            "action_detail": json.loads(row["action_detail"] or "null"),
            "rules": [d["rule_id"] for d in row["policy_decisions"] if d["decision"] != "allow"],
        }
        for row in registry.classify(name, snapshot, settings, recovery).iter_rows(named=True)
    }


def _synthesized(
    days: Mapping[date, Case], settings: SynthesisSettings
) -> dict[date, Mapping[str, object]]:
    proposed = pl.DataFrame(
        [
            (day, domain, proposal.action, proposal.confidence)
            for day, case in days.items()
            for domain, proposal in case.proposals.items()
        ],
        schema={"date": pl.Date, "domain": pl.String, "action": pl.String, "confidence": pl.String},
        orient="row",
    )
    signals = _frame(days, {name for case in days.values() for name in case.signals})
    rows = proposed.join(signals, on="date", maintain_order="left")
    by_day: dict[date, Mapping[str, object]] = {}
    decided = synthesize_flat(rows, settings).rows_by_key("date", named=True)
    for day in days:
        own = decided.get(day, [])
        by_day[day] = {
            "firings": sorted(f"{f['rule_id']}:{r['domain']}" for r in own for f in r["firings"]),
            "final": {r["domain"]: {key: r[key] for key in ("action", "confidence")} for r in own},
            "verdict": own[0]["verdict"] if own else None,
        }
    return by_day


def _pairs(
    expected: Mapping[str, object], found: Mapping[str, object], prefix: str = ""
) -> Iterator[tuple[str, object, object]]:
    for key, value in expected.items():
        actual = found.get(key)
        if isinstance(value, dict) and isinstance(actual, dict) and key != "action_detail":
            yield from _pairs(value, actual, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value, actual


def _same(expected: object, actual: object) -> bool:
    """The order of a list says nothing, and `true` is not a score of 1."""
    if isinstance(expected, list) and isinstance(actual, list):
        return sorted(map(repr, expected)) == sorted(map(repr, actual))
    return expected == actual and not isinstance(expected, bool)
