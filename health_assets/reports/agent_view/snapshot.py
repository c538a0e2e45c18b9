"""A day as an agent needs it to propose: each domain's rows, signals, bands and bounds."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import date, datetime, timedelta
from typing import Any

from domains.catalogue import TERMS
from domains.vocabulary import DOMAIN_NAMES
from health_assets.base import clock
from health_assets.ledger import memory
from health_assets.pipeline.bounds import default_proposals
from health_assets.pipeline.refresh import refresh
from health_assets.plans import records
from health_assets.plans.numbering import upcoming
from health_assets.plans.reading import decoded
from health_assets.reports.agent_view import rows
from health_assets.reports.agent_view.cleaned import cleaned
from health_assets.reports.sources import list_sources
from health_assets.store import activity
from health_assets.store.database import Store

LOOKBACK_DAYS = 14
_COLD_START_DAYS = 14
# What health-agent-infra calls a domain's status and score, unless they bear its name.
_STATUS_AND_SCORE = {
    "recovery": ("recovery_status", "readiness_score"),
    "running": ("running_readiness_status", "readiness_score"),
    "stress": ("stress_state", "stress_score"),
}
# The readings that it repeats in `classified_state`.
_IN_STATE = {
    "sleep": {"sleep_efficiency_pct": "sleep_efficiency_pct"},
    "strength": {
        "sessions_last_7d": "sessions_last_7d",
        "sessions_last_28d": "sessions_last_28d",
        "volume_ratio": "volume_ratio_7d_vs_28d_week_mean",
    },
    "nutrition": {n: n for n in ("calorie_deficit_kcal", "protein_ratio", "hydration_ratio")},
}
_SIGNALS = {
    "recovery": (
        *("sleep_hours", "resting_hr", "resting_hr_ratio_vs_baseline", "resting_hr_spike_days"),
        *("hrv_ms", "hrv_ratio_vs_baseline", "training_load_ratio_vs_baseline"),
    ),
    "running": (
        *("weekly_mileage_m", "weekly_mileage_baseline_m", "recent_hard_session_count_7d"),
        *("acwr_ratio", "training_readiness_pct", "activity_count_14d"),
    ),
    "sleep": (
        *("sleep_hours", "sleep_score_overall", "sleep_awake_min", "sleep_efficiency_pct"),
        *("sleep_start_variance_minutes", "short_nights_last_7"),
    ),
    "stress": (
        *("garmin_all_day_stress", "manual_stress_score", "high_stress_streak_days"),
        *("body_battery", "body_battery_prev_day"),
    ),
    "strength": (
        *("volume_ratio_7d_vs_28d_week_mean", "sessions_last_7d", "sessions_last_28d"),
        *("unmatched_exercise_count", "goal_domain"),
    ),
    "nutrition": ("calorie_deficit_kcal", "protein_ratio", "hydration_ratio", "goal_domain"),
}


def snapshot(
    store: Store, day: date, user_id: str, lookback_days: int = LOOKBACK_DAYS
) -> dict[str, Any]:
    refresh(store, reach=day)
    first = day - timedelta(lookback_days - 1)
    signals = decoded(store.rows("SELECT * FROM snapshot WHERE date = ?", day)[0])
    bounds = default_proposals(store, day)
    blocks = {
        domain: _held(store, domain, first, day, user_id)
        | {"signals": {name: signals[name] for name in _SIGNALS.get(domain, TERMS[domain].shown)}}
        | _judged(domain, decoded(bounds[domain]), signals)
        for domain in DOMAIN_NAMES
    }
    evidence = cleaned(store, day, user_id)
    blocks["recovery"] |= {"evidence": evidence["cleaned_evidence"]}
    blocks["recovery"] |= {"raw_summary": evidence["raw_summary"]}
    blocks["stress"] |= {
        "today_garmin": signals["garmin_all_day_stress"],
        "today_manual": signals["manual_stress_score"],
        "today_body_battery": signals["body_battery"],
    }
    recent = ("notes", "recommendations", "reviews")
    return {
        "schema_version": "state_snapshot.v1",
        "as_of_date": day,
        "user_id": user_id,
        "lookback_days": lookback_days,
        "history_range": [first, day - timedelta(1)],
        **blocks,
        "gym": {key: blocks["strength"][key] for key in ("today", "history", "missingness")},
        **{name: {"recent": rows.read(store, name, first, day, user_id)} for name in recent},
        "goals_active": rows.read(store, "goals", first, day, user_id),
        "sources": _sources(store),
        "user_memory": memory.held_on(store, day, user_id),
    }


def bundle(store: Store, day: date, user_id: str) -> dict[str, object]:
    """All that a draft of the plan's wording may draw on."""
    plan = upcoming(store, day, user_id)
    items = plan.recommendations
    return {
        "snapshot": snapshot(store, day, user_id),
        "proposals": [records.proposal_json(plan, item, user_id) for item in items],
        "phase_a_firings": records.firings_json(plan, "a"),
        "breakers": [asdict(breaker) for breaker in plan.breakers],
        "verdict": plan.verdict,
        "drafts": [records.recommendation_json(plan, item) for item in items],
    }


def _held(store: Store, domain: str, first: date, day: date, user_id: str) -> dict[str, object]:
    known = rows.read(store, domain, date.min, day, user_id)
    earlier = [row for row in known if row["as_of_date"] != day]
    today = known[-1] if len(known) > len(earlier) else None
    return {
        "today": today,
        "history": [row for row in earlier if str(row["as_of_date"]) >= str(first)],
        "history_days": len(earlier),
        "cold_start": len(earlier) < _COLD_START_DAYS,
        "missingness": "present" if today else "absent",
    }


def _judged(
    domain: str, default: Mapping[str, Any], signals: Mapping[str, object]
) -> dict[str, object]:
    status, score = _STATUS_AND_SCORE.get(domain, (f"{domain}_status", f"{domain}_score"))
    state = default["bands"] | {status: default["status"], score: default["score"]}
    state["uncertainty"] = default["uncertainty"]
    state |= {key: signals[name] for key, name in _IN_STATE.get(domain, {}).items()}
    prefix = "freshness_"
    if domain == "strength":
        groups = {k.removeprefix(prefix): v for k, v in state.items() if k.startswith(prefix)}
        state["freshness_band_by_group"] = groups
    policy = {key: default[key] for key in ("forced_action", "capped_confidence")}
    policy["forced_action_detail"] = default["action_detail"] if default["forced_action"] else None
    keys = ("action", "action_detail", "confidence", "rationale")
    return {
        "classified_state": state,
        "policy_result": policy | {"policy_decisions": default["policy_decisions"]},
        "default_proposal": {key: default[key] for key in keys},
    }


def _sources(store: Store) -> dict[str, dict[str, object]]:
    syncs = reversed(activity.recent(store.home, "syncs"))
    synced = {sync["source"]: sync["at"] for sync in syncs if sync.get("ok")}

    def staleness_hours(at: str | None) -> float | None:
        age = clock.now() - datetime.fromisoformat(at) if at else None
        return None if age is None else round(age / timedelta(hours=1), 2)

    return {
        held.source: {
            "last_day": held.last,
            "age_days": held.age_days,
            "last_successful_sync_at": synced.get(held.source),
            "staleness_hours": staleness_hours(synced.get(held.source)),
        }
        for held in list_sources(store.home)
    }
