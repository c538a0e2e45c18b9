"""Outcomes counted, and each override graded by how its day went."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from statistics import fmean

from domains.vocabulary import TRAINING_DOMAINS
from domains.wording import counted
from health_assets.store.database import Store
from health_assets.store.journal import Entry

# One answer stands for "Do you feel better for it?" and, after an override, "Did you feel fine?".
_RESULTS = {
    "followed_improved": "followed, and it went well",
    "followed_no_change": "followed, and it did not help",
    "followed_unknown": "followed",
    "not_followed": "not followed",
}
_GRADES = {True: "went_well", False: "went_badly", None: "ungraded"}
_HARDER_BY = {"much_lighter": -2, "lighter": -1, "same": 0, "harder": 1, "much_harder": 2}
_SHOWN_OVERRIDES = 10


@dataclass(frozen=True)
class Graded:
    date: date
    rule: str
    cause: str
    reason: str
    grade: str


@dataclass(frozen=True)
class Summary:
    outcomes: list[Entry]
    overrides: list[Graded]

    def as_json(self) -> dict[str, object]:
        results = Counter(map(_result, self.outcomes))
        return {
            "total": len(self.outcomes),
            **{name: results[name] for name in _RESULTS},
            "enriched": _enriched(self.outcomes),
            "overrides": {
                "total": len(self.overrides),
                **self._grades(),
                "entries": list(map(asdict, self.overrides)),
            },
        }

    def text(self, title: Callable[[str], str]) -> str:
        results, grades = Counter(map(_result, self.outcomes)), self._grades()
        lines = [f"{counted(len(self.outcomes), 'review')} recorded."]
        lines += (
            f"  {results[name]:>4} {said}" for name, said in _RESULTS.items() if results[name]
        )
        if not self.outcomes:
            lines.append("Record yesterday's with `hai review record --followed yes`.")
        if self.overrides:
            told = ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in grades.items())
            lines.append(f"{counted(len(self.overrides), 'override')}: {told}.")
            lines += (
                f"  {each.date}  {title(each.rule)}, {each.grade.replace('_', ' ')}: {each.reason}"
                for each in self.overrides[-_SHOWN_OVERRIDES:]
            )
        if grades["ungraded"]:
            lines.append(
                "Grade one with `hai review record --as-of DATE --followed yes --improved no`."
            )
        return "\n".join(lines)

    def _grades(self) -> dict[str, int]:
        counts = Counter(each.grade for each in self.overrides)
        return {grade: counts[grade] for grade in _GRADES.values()}


def summary(store: Store, domain: str | None = None) -> Summary:
    entries = store.entries("outcome")
    felt: dict[date, bool] = {}
    for entry in entries:
        improved = entry.data.get("self_reported_improvement")
        if entry.data.get("domain") in TRAINING_DOMAINS and isinstance(improved, bool):
            felt[entry.date] = felt.get(entry.date, True) and improved
    overrides = [
        Graded(e.date, e.data["rule"], e.data["cause"], e.data["reason"], _GRADES[felt.get(e.date)])
        for e in store.entries("override")
    ]
    return Summary([e for e in entries if domain in (None, e.data.get("domain"))], overrides)


def _result(outcome: Entry) -> str:
    if outcome.data.get("followed_recommendation") is not True:
        return "not_followed"
    improved = outcome.data.get("self_reported_improvement")
    if improved is None:
        return "followed_unknown"
    return "followed_improved" if improved is True else "followed_no_change"


def _enriched(entries: Sequence[Entry]) -> dict[str, object]:
    outcomes = [entry.data for entry in entries]

    def mean(values: Sequence[float]) -> float | None:
        return round(fmean(values), 2) if values else None

    completed, deltas, minutes, disagreed = (
        [outcome[key] for outcome in outcomes if outcome.get(key) is not None]
        for key in ("completed", "intensity_delta", "duration_minutes", "disagreed_firing_ids")
    )
    energy = [
        outcome["post_energy_score"] - outcome["pre_energy_score"]
        for outcome in outcomes
        if outcome.get("pre_energy_score") and outcome.get("post_energy_score")
    ]
    harder = [_HARDER_BY[delta] for delta in deltas if delta in _HARDER_BY]
    return {
        "completion_count": len(completed),
        "completion_rate": mean([done is True for done in completed]),
        "intensity_delta_counts": dict(Counter(deltas)),
        "intensity_delta_count": len(harder),
        "mean_intensity_delta": mean(harder),
        "mean_duration_minutes": mean(minutes),
        "energy_delta_count": len(energy),
        "mean_energy_delta": mean(energy),
        "disagreed_firing_count": sum(map(len, disagreed)),
    }
