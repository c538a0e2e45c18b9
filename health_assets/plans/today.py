"""`hai today` for programs."""

from dataclasses import asdict

from domains.vocabulary import DEFER, ESCALATE
from health_assets.plans.account import Account
from health_assets.plans.document import Plan
from health_assets.plans.domain_lines import line_of
from health_assets.plans.facts import Telling
from health_assets.plans.headline import headline
from health_assets.plans.why import why
from sources.sessions import REST
from synthesis.advice.model import Advised
from synthesis.morning.records import Recommendation


def today_json(account: Account, user_id: str, domain: str | None = None) -> dict[str, object]:
    """The ids and sections are the issued plan's. The verdict and its words are the newest."""
    plan = account.replaces or account.plan
    items = [item for item in plan.recommendations if domain in (None, item.domain)]
    defers = sum(item.action == DEFER for item in items)
    return {
        "daily_plan_id": plan.daily_plan_id,
        "for_date": plan.date,
        "user_id": user_id,
        "synthesized_at": plan.issued_at,
        "origin": plan.origin,
        "verdict": account.plan.verdict,
        "headline": account.headline,
        "session": account.session,
        "advice": [advice_json(row) for row in account.plan.advice],
        "tonight": account.plan.tonight and asdict(account.plan.tonight),
        "reason": account.reason,
        "readiness": account.readiness,
        "why": asdict(why(account.plan)),
        "notices": account.notices,
        "overtaken": account.replaces and {"verdict": plan.verdict, "headline": headline(plan)},
        "alarms": [
            {"label": alarm.label, "text": alarm.text}
            | {
                key: getattr(alarm, key)
                for key in ("cause", "rule_id", "reading", "exit", "folded")
            }
            for alarm in account.alarms
        ],
        "sessions": [
            {"sport": each.sport, "intensity": each.intensity, "minutes": each.minutes}
            for each in account.plan.advice
            if each.trains or each.sport == REST
        ],
        "endurance": account.plan.endurance and asdict(account.plan.endurance),
        "summary": {"prescriptions": len(items) - defers, "defers": defers},
        "sections": [_section(plan, item) for item in items],
    }


def advice_json(row: Advised) -> dict[str, object]:
    """A step gives only what is known of it, which keeps the reply small."""
    steps = [
        {k: v for k, v in asdict(step).items() if v not in (None, False)} for step in row.steps
    ]
    return asdict(row) | {"steps": steps}


def brief_json(account: Account) -> dict[str, object]:
    """Why the day got its verdict, in a few kB and all in words."""
    return {
        "for_date": account.plan.date,
        "verdict": account.plan.verdict,
        "headline": account.headline,
        "reason": account.reason,
        "why": asdict(why(account.plan)),
        "alarms": [{"label": a.label, "text": a.text, "ends": a.ends} for a in account.alarms],
        "readiness": account.readiness,
        "notices": account.notices,
        "origin": account.plan.origin,
    }


def _section(plan: Plan, item: Recommendation) -> dict[str, object]:
    line = line_of(Telling(plan), item)
    return {
        "domain": item.domain,
        "recommendation_id": item.recommendation_id,
        "review_event_id": item.review_event_id,
        "action": item.action,
        "action_detail": item.action_detail,
        "action_class": _action_class(item.action),
        "action_summary": line.advice,
        "confidence": item.confidence,
        "rationale": item.rationale,
        "uncertainty": item.uncertainty,
        "follow_up": line.detail if item.action == DEFER else item.review_question,
    }


def _action_class(action: str) -> str:
    if action.startswith(("proceed", "maintain")):
        return "proceed"
    return {DEFER: "defer", ESCALATE: "rest", "rest_day_recommended": "rest"}.get(action, "caution")
