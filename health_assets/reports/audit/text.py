"""The audit for people."""

from health_assets.base.output import columns
from health_assets.plans.rule_words import title
from health_assets.reports.audit.payoff import payoff_lines
from health_assets.reports.audit.report import SMALL_COUNT, Audit, Flag, NextMorning, RuleAudit


def audit_text(report: Audit) -> str:
    if not report.days_with_data:
        return "There is no history to audit yet. Bring some in with `hai import`."
    fired = sorted((rule for rule in report.rules if rule.fired), key=lambda rule: -rule.rate)
    alarms = [rule for rule in fired if rule.authority]
    idle = [title(rule.rule_id) for rule in report.rules if not rule.fired and not rule.flag]
    header = (
        "Rule",
        "Newest line",
        "Fired",
        "Changed",
        "Lifted",
        "Overridden",
        "Kept to",
        "Followed",
        "Disagreed",
    )
    parts = [f"Your {report.days_with_data} days with data, under today's settings."]
    if often := often_lines(report):
        parts.append("\n".join(often))
    if paid := payoff_lines(report.cautions):
        parts.append("\n".join(paid))
    if fired:
        parts.append(
            columns([header, *map(_counts, alarms + [r for r in fired if r not in alarms])])
        )
    if mornings := [_mornings(rule) for rule in alarms if rule.next_morning]:
        table = columns([("Rule", "Mornings", "Sleep, h", "HRV", "Resting HR"), *mornings])
        parts.append(
            "The next morning, with all other mornings in brackets. HRV and resting heart rate\n"
            f"are against your baseline. A difference shows no cause.\n{table}"
        )
    if any(rule.small_count for rule in fired):
        parts.append(f"* A small count, under {SMALL_COUNT} days: too few to judge the rule by.")
    if idle:
        parts.append(f"Never fired: {', '.join(idle)}.")
    if silent := [r.flag.message for r in report.rules if r.flag and r.flag.kind == "cannot_fire"]:
        parts.append("\n".join(silent))
    return "\n\n".join(parts)


def often_lines(report: Audit) -> list[str]:
    """The hard stop first."""
    ranked = sorted(report.rules, key=lambda rule: rule.authority != "hard_stop")
    return [flag_text(r.flag) for r in ranked if r.flag and r.flag.kind != "cannot_fire"]


def flag_text(flag: Flag) -> str:
    return flag.message + (f"\n  Try it: {flag.replay}" if flag.replay else "")


def _name(rule: RuleAudit) -> str:
    return title(rule.rule_id) + " *" * rule.small_count


def _counts(rule: RuleAudit) -> tuple[object, ...]:
    kept, known = (each.kept, each.kept + each.ignored) if (each := rule.cautions) else (0, 0)
    return (
        _name(rule),
        ", ".join(line.text for line in rule.lines) or None,
        f"{rule.fired} ({rule.rate:.0%})",
        rule.changed_action if rule.authority else None,
        rule.lifted if rule.authority == "liftable" else None,
        rule.overridden if rule.authority in ("firm", "liftable") else None,
        f"{kept} of {known}" if known else None,
        f"{rule.followed} of {rule.reviewed}" if rule.reviewed else None,
        rule.disagreed if rule.reviewed or rule.disagreed else None,
    )


def _mornings(rule: RuleAudit) -> tuple[object, ...]:
    pairs = zip(_means(rule.next_morning), _means(rule.other_mornings), strict=True)
    return _name(rule), *(f"{after} ({others})" for after, others in pairs)


def _means(morning: NextMorning | None) -> list[str]:
    if morning is None:
        return ["-"] * 4
    ratios = (morning.hrv_ratio_vs_baseline, morning.resting_hr_ratio_vs_baseline)
    return [
        str(morning.mornings),
        "-" if morning.sleep_hours is None else f"{morning.sleep_hours:.1f}",
        *("-" if ratio is None else f"{round(100 * (ratio - 1)):+d}%" for ratio in ratios),
    ]
