from dataclasses import asdict

from health_assets.cli.registry import Reply, command
from health_assets.home import Home


@command("rules audit", mutation="read-only", idempotent="n/a", agent_safe=True)
def audit(home: Home) -> Reply:
    """Show how often each rule fired and what came of it, and flag those that need a look.

    Example: hai rules audit
    """
    from health_assets.audit import audit_home
    from health_assets.audit.text import audit_text

    report = audit_home(home)
    return Reply(asdict(report), audit_text(report))
