"""The verdict as something to do, and the reason in the person's own numbers."""

from collections.abc import Iterator

from domains.vocabulary import (
    COMPROMISING_BANDS,
    CROSS_TRAIN,
    EASY_AEROBIC,
    ESCALATE,
    MOBILITY,
    TECHNIQUE,
    TEMPO,
    ZONE_2,
    is_light,
    plan_words,
)
from health_assets.plans.alarms import readings_that_bind
from health_assets.plans.document import Plan, Recommendation
from health_assets.plans.facts import clause, sentence
from health_assets.wording import number

MAX_REASONS = 3
_SESSIONS = {
    "strength": "the lifting",
    "race": "the race",
    "intervals": "the intervals",
    "tempo": "the tempo session",
    "long": "the long session",
    "hard": "the hard session",
    "mobility": "the mobility work",
    "cross": "the cross-training",
}
# For each domain: a band, the values that count against the day (worst first), and its signal.
_WEAK = {
    "recovery": (
        ("sleep_debt_band", ("elevated", "moderate", "mild"), "sleep_hours"),
        ("hrv_band", ("", "below"), "hrv_ms"),
        ("resting_hr_band", ("well_above", "above"), "resting_hr"),
        ("soreness_band", ("high", "moderate"), "soreness_self_report"),
        ("training_load_band", ("spike", "high"), "training_load_ratio_vs_baseline"),
    ),
    "running": (
        ("freshness_band", ("overreaching", "fatigued"), "acwr_ratio"),
        ("hard_session_load_band", ("heavy",), "recent_hard_session_count_7d"),
        ("weekly_mileage_trend_band", ("very_high", "high"), "weekly_mileage_m"),
        ("recovery_adjacent_band", ("", "", "compromised"), "training_readiness_pct"),
    ),
    "strength": (("recent_volume_band", ("very_high",), "volume_ratio_7d_vs_28d_week_mean"),),
    "sleep": (
        ("sleep_debt_band", ("elevated", "moderate"), "sleep_hours"),
        ("sleep_quality_band", ("poor", "fair"), "sleep_score_overall"),
        ("sleep_efficiency_band", ("poor", "fair"), "sleep_efficiency_pct"),
    ),
}


def headline(plan: Plan) -> str:
    planned = plan.signals.get("planned_session_type")
    session = _session(planned)
    alone = " That is from load alone." if plan.verdict_basis == "load_alone" else ""
    match plan.verdict:
        case "rest" if plan.verdict_basis == "planned_rest":
            return "Rest, as planned."
        case "rest":
            recovery = plan.of("recovery")
            most = "mobility work" if recovery and recovery.action == MOBILITY else "an easy walk"
            return f"Rest: skip {session}; {most} at most." if session else f"Rest: {most} at most."
        case "easy":
            return f"Go easy: {_easier(plan, session)}.{alone}"
        case "go" if is_light(planned):
            return f"Go: easy, as planned.{alone}"
        case "go" if alone and _softened(plan):
            return "Go, but skip hard sessions: only your load speaks for today."
        case "go":
            what = f"do {session} as planned" if session else "any effort is fine today"
            return f"Go: {what}.{alone}"
        case "no_call":
            return "No call: there is too little to go on."
    return "This plan came from health-agent-infra, which gave no verdict."


def reason(plan: Plan) -> str:
    if plan.verdict == "no_call":
        return _missing(plan)
    clauses: list[str | None] = []
    if plan.verdict != "go" or plan.verdict_basis == "easy_as_planned":
        weak = sorted(pair for item in plan.recommendations for pair in _weak(plan, item))
        clauses = [*readings_that_bind(plan), *(said for _, said in weak)]
    if not any(clauses):
        heart = "hrv_ms" if plan.signals.get("hrv_ms") else "resting_hr"
        usual = ("sleep_hours", heart, "acwr_ratio", "soreness_self_report")
        distance = ("weekly_mileage_m",) if plan.voting_sport == "running" else ()
        clauses = [clause(plan, signal) for signal in (*usual, *distance)]
    # Two measures of one thing, as the two load ratios are, would read as a contradiction.
    by_subject: dict[tuple[str, ...], str] = {}
    for said in filter(None, clauses):
        by_subject.setdefault(tuple(said.split()[:3]), said)
    return sentence(list(by_subject.values())[:MAX_REASONS])


def tempo_stands(plan: Plan) -> bool:
    """Tempo is the advice only if nothing else asks for less."""
    easy = [item.action for item in plan.recommendations if item.vote == "easy"]
    return easy == [TEMPO]


def _softened(plan: Plan) -> bool:
    """Whether a cross-domain rule held a session back, even in a sport that has no vote."""
    return any(f.state == "applied" and f.tier in ("soften", "block") for f in plan.firings)


def _session(planned: str | None) -> str | None:
    words = plan_words(planned)
    named = next((name for word, name in _SESSIONS.items() if word in words), None)
    return named or ("your session" if planned else None)


def _easier(plan: Plan, session: str | None) -> str:
    if session is None:
        return "keep any training light enough to talk through"
    actions = {item.action: item for item in plan.recommendations if item.vote == "easy"}
    if session == _SESSIONS["strength"]:
        if TECHNIQUE in actions or ESCALATE in actions:
            return "swap the heavy lifts for technique or accessory work"
        return "lift moderate loads, well short of your limit"
    if CROSS_TRAIN in actions:
        return f"swap {session} for an easy ride or swim"
    if ZONE_2 in actions:
        item = actions[ZONE_2]
        minutes = (item.proposal.action_detail or {}).get("target_duration_minutes")
        known = isinstance(minutes, int | float) and item.proposal.action == ZONE_2
        return f"swap {session} for {f'{number(minutes)} min' if known else 'easy work'} in zone 2"  # type: ignore[arg-type]
    if EASY_AEROBIC in actions:
        return f"swap {session} for an easy run"
    if tempo_stands(plan):
        return f"swap {session} for a tempo run"
    return f"swap {session} for something light enough to talk through"


def _weak(plan: Plan, item: Recommendation) -> Iterator[tuple[tuple[int, int], str]]:
    """Each weak band of a domain that voted for caution, with a key that sorts worst first."""
    if item.vote not in ("easy", "rest"):
        return
    for place, (band, values, signal) in enumerate(_WEAK.get(item.domain, ())):
        if (value := item.proposal.bands.get(band)) not in values:
            continue
        if signal == "training_load_ratio_vs_baseline" and plan.signals.get(signal) is None:
            signal = "trailing_7d_training_load"
        if band == "recovery_adjacent_band" and _explained_by_recovery(plan):
            continue
        if said := clause(plan, signal):
            yield (values.index(value), place), said
    token = str((item.action_detail or {}).get("reason_token"))
    if token.startswith("fatigued_group:"):
        yield (0, 0), f"your {token.partition(':')[2]} worked hard yesterday"


def _explained_by_recovery(plan: Plan) -> bool:
    """Sleep or pulse compromise running's view of recovery too, however good the watch's score."""
    bands = recovery.proposal.bands if (recovery := plan.of("recovery")) else {}
    return any(bands.get(band) in values for band, values in COMPROMISING_BANDS.items())


def _missing(plan: Plan) -> str:
    if not plan.recommendations:
        return "The plan is waiting for your agent's proposals."
    signals = plan.signals
    lacks = {
        "last night's sleep": signals.get("sleep_hours") is None,
        "a resting heart rate or a check-in": signals.get("resting_hr") is None
        and signals.get("soreness_self_report") is None,
        "four recent weeks of training load": signals.get("acwr_ratio") is None,
    }
    missing = [what for what, lacking in lacks.items() if lacking]
    return f"Missing: {'; '.join(missing)}." if missing else "Every domain that votes has deferred."
