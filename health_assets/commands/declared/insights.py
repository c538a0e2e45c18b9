from dataclasses import asdict

from health_assets.base.home import Home
from health_assets.commands.options import AsOf, day_or_today
from health_assets.commands.registry import Reply, reads


@reads("insights")
def insights(home: Home, as_of: AsOf = None) -> Reply:
    """Show how a day compares with your own past, what is notable, and your patterns.

    Example: hai insights --as-of 2026-03-14
    """
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.reports.insights import between, prose
    from health_assets.reports.patterns import find_patterns

    day = day_or_today(home, as_of)
    with fresh_store(home) as store:
        states, patterns = between(store.db, day, day), find_patterns(store, day)
    found = states + [finding.insight for finding in patterns.findings]
    lines = prose(states) or [
        "Nothing to compare yet: that takes a reading for this day and two weeks of them before. "
        "Bring some in with `hai import FILE`."
    ]
    text = "\n".join([f"Insights for {day}", *lines, "", f"Patterns. {patterns.text()}"])
    return Reply({"as_of": day, "insights": [asdict(insight) for insight in found]}, text)
