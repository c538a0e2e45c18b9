"""The remarks beside a call, in words."""

import textwrap

from domains.signals.vitals import VITALS
from domains.wording import counted, field_words
from health_assets.plans import bedtime
from health_assets.plans.alarms import name_of
from health_assets.plans.document import Plan
from health_assets.plans.domain_lines import advice
from health_assets.plans.facts import Telling, listed, sentence
from synthesis.morning.alarms import Force, raised
from synthesis.morning.remarks import Differs, Kind, Remark, remarks, vendor_differs
from synthesis.morning.subjects import clause

_QUOTED_CHARS = 200
_DIFFERS: dict[Differs, str] = {
    "low_on_a_go": "No reading is past a line of yours, but if you feel flat, check in.",
    "said": "It cannot see what you told us.",
    "sleep": "This call gives short sleep more weight.",
    "vitals": "This call holds your vitals against your own usual range.",
    "days_before": "That is about the night; this call also weighs the days before.",
}
_PLAIN: dict[Kind, str] = {
    "no_readings": "There are no readings from a watch yet. Load yours with `hai import FILE`, "
    "connect a source with `hai auth intervals-icu`, or look around with `hai demo`.",
    "fragment": "If your watch missed part of the night: `hai intake log --set sleep_hours=HOURS`",
    "race_night": "A short night is usual before a race, and does not change it. Start gently.",
    "travelling": "You are travelling, so odd bedtimes are expected, and these nights stay out of "
    "your usual figures.",
    "cycle": "A rise in temperature and resting heart rate is usual at this point in your cycle, "
    "so that much of it is not counted against you.",
}


def of(telling: Telling) -> list[str]:
    plan = telling.plan
    told = [_worded(telling, remark) for remark in remarks(plan)]
    goal = bedtime.weekly_goal(plan.tonight) if plan.verdict != "no_call" else []
    return [*filter(None, told), *_overridden(plan), *_by_agent(plan), *goal]


def readiness(telling: Telling) -> str | None:
    """The vendor's own score, and why the call differs from it."""
    said = sentence(telling.fresh(["training_readiness_pct"]))
    differs = vendor_differs(telling.plan)
    return f"{said} {_DIFFERS[differs]}" if said and differs else said or None


def _worded(telling: Telling, remark: Remark) -> str | None:
    names, count = remark.names, remark.count
    match remark.kind:
        case "old_data":
            return (
                f"Your data is {counted(count, 'day')} old: the newest reading is from {names[0]}. "
                f"Sync or import again, or see that day with `hai today --as-of {names[0]}`."
            )
        case "typed":
            earlier = (f"{field_words(name)} of the day before" for name in remark.of_yesterday)
            typed = dict.fromkeys((*map(field_words, names), *earlier))
            return f"Typed by you, not measured: {', '.join(typed)}."
        case "still_holds":
            ends = " or ".join(f"`hai intake status {name} --end`" for name in names)
            return f"Are you still {listed(names)}? You said so {count} days ago. If not: {ends}"
        case "doubtful_bad" | "doubtful_good":
            return _doubted(telling, remark)
        case "new_normal":
            nouns, have = (
                listed(VITALS[name].noun for name in names),
                "have" if names[1:] else "has",
            )
            return (
                f"Your {nouns} {have} been out of your old range for a week or more, so that now "
                "counts as your new normal. If nothing explains it, such as altitude or a "
                "medicine, ask a doctor."
            )
        case "out_alone":
            unsaid = [f"{name}_sd_out" for name in names if telling.is_new(VITALS[name].reading)]
            return sentence(telling.fresh(unsaid)) + (
                " That does not count against the day by itself. If you feel ill: "
                "`hai intake status unwell`"
            ) * bool(unsaid)
        case "learning":
            return (
                f"Still learning what is usual for you: {counted(count, 'more night')}. Until then "
                "the lines are the same as everyone's."
            )
        case "travelling":
            telling.said.add("sleep_start_variance_minutes")
    return _PLAIN[remark.kind]


def _doubted(telling: Telling, remark: Remark) -> str:
    plan, vital = telling.plan, VITALS[remark.names[0]]
    is_unsaid = telling.is_new(vital.reading)
    odd = sentence([clause(plan, f"{remark.names[0]}_sd_out")]) if is_unsaid else ""
    doubt = f"{vital.noun} may be a bad reading, so it stays out of your usual."
    if remark.kind == "doubtful_good":
        return f"{odd} That {doubt}".lstrip()
    field = next((f for f in vital.fields if f in plan.readings.field_sources), vital.fields[0])
    return (
        f"{odd} With nothing else amiss, that {doubt} If it is right and you feel unwell, ask a "
        f"doctor. To correct it: `hai intake log --set {field}=VALUE`"
    ).lstrip()


def _overridden(plan: Plan) -> list[str]:
    told = [f"You overrode the {name_of(o.cause)} alarm: {o.reason}" for o in plan.overrides]
    if not told or plan.verdict == "no_call":
        return told
    holding = [alarm for alarm in raised(plan) if alarm.enforced]
    still = f"The call is still {'to rest' if plan.verdict == 'rest' else 'an easy day'}"
    if plan.verdict_basis == "planned_rest":
        why = "That changes nothing, since you planned a day of rest."
    elif plan.verdict == "go":
        why = ""
    elif holding and holding[0].force == Force.STOPS:
        why = f"{still}: no override lifts the hard stop."
    elif holding:
        why = f"{still}: the {listed(name_of(alarm.cause) for alarm in holding)} alarm holds."
    else:
        why = f"{still}, for the other reasons above."
    return [*told, why] if why else told


def _by_agent(plan: Plan) -> list[str]:
    """Even for a sport that has no line today."""
    chosen = [item for item in plan.recommendations if item.proposal.author == "agent"]
    # Where an agent proposes everything, saying so each time would only bury the plan.
    if len(chosen) == len(plan.recommendations):
        return []
    notices = []
    for item in chosen:
        why = textwrap.shorten(" ".join(item.proposal.rationale), _QUOTED_CHARS, placeholder="…")
        said = f": “{why}”" if why else "."
        notices.append(f"Your agent's {item.domain} proposal{said} Now: {advice(plan, item)}.")
    return notices
