from health_assets.cli.options import AsOf, day_or_today
from health_assets.cli.registry import Reply, command
from health_assets.home import Home


@command("patterns", mutation="read-only", idempotent="n/a", agent_safe=True)
def patterns(home: Home, as_of: AsOf = None) -> Reply:
    """Find which habits go with better or worse mornings, over the last year.

    Example: hai patterns
    """
    from health_assets.patterns import find_patterns
    from health_assets.pipeline.refresh import fresh_store

    day = day_or_today(home, as_of)
    with fresh_store(home) as store:
        found = find_patterns(store, day)
    return Reply(found.data(), found.text())
