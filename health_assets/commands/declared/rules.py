from dataclasses import asdict

from health_assets.base.home import Home
from health_assets.commands.registry import Reply, reads


@reads("rules audit")
def audit(home: Home) -> Reply:
    """Show how often each rule fired and what came of it, and flag those that need a look.

    Example: hai rules audit
    """
    from health_assets.reports.audit import audit_home
    from health_assets.reports.audit.text import audit_text

    report = audit_home(home)
    return Reply(asdict(report), audit_text(report))
