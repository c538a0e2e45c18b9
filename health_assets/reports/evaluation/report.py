"""Results as JSON for programs and as text for people."""

import json
from collections.abc import Sequence

from health_assets.reports.evaluation.runner import Result

# The parts of a scenario that are scored apart, and the ends of the keys that belong to each.
_AXES: dict[str, dict[str, tuple[str, ...]]] = {
    "domain": {
        "classified_bands": ("bands", "status", "score", "uncertainty"),
        "policy_decisions": ("rules", "forced_action", "capped_confidence"),
        "default_proposal": ("action", "action_detail", "confidence"),
    },
    "synthesis": {
        "x_rules_fired": ("firings",),
        "final_actions": ("action",),
        "final_confidences": ("confidence",),
        "verdict": ("verdict",),
    },
}


def counts(results: Sequence[Result]) -> dict[str, int]:
    marks = [result.passed for result in results]
    return {"passed": marks.count(True), "failed": marks.count(False)}


def of_cases(results: Sequence[Result]) -> dict[str, object]:
    cases = [{"id": result.case.id, "actual": result.actual} for result in results]
    return {"cases": cases, **counts(results)}


def of_scenarios(results: Sequence[Result], domain: str | None) -> dict[str, object]:
    scores = [
        {
            "scenario_id": result.case.id,
            "passed": result.passed,
            "axes": _axes(result),
            "diffs": result.differences,
        }
        for result in results
    ]
    kind = "domain" if domain else "synthesis"
    return {
        "kind": kind,
        "domain": domain,
        "total": len(results),
        **counts(results),
        "scores": scores,
    }


def text(results: Sequence[Result], *, list_passes: bool) -> str:
    lines = []
    for result in results:
        if result.passed is None:
            lines.append(f"[----] {result.case.id}: {json.dumps(result.actual)}")
        elif not result.passed:
            lines.append(f"[FAIL] {result.case.id}")
            lines += [
                f"       {key}: expected {json.dumps(d['expected'])}, got {json.dumps(d['actual'])}"
                for key, d in result.differences.items()
            ]
        elif list_passes:
            lines.append(f"[PASS] {result.case.id}")
    tally = counts(results)
    unjudged = len(results) - sum(tally.values())
    rest = f", {unjudged} with nothing expected" if unjudged else ""
    return "\n".join([*lines, f"{tally['passed']} passed, {tally['failed']} failed{rest}."])


def _axes(result: Result) -> dict[str, str]:
    wrong = {part for key in result.differences for part in key.split(".")}
    axes = {
        axis: "pass" if wrong.isdisjoint(keys) else "fail"
        for axis, keys in _AXES[result.case.kind].items()
    }
    if result.case.kind == "synthesis":
        axes["synthesis_error"] = "pass"  # an error would have ended the run
    # Code writes no prose here. `hai eval narration` grades an agent's.
    return axes | {"rationale_quality": "skipped"}
