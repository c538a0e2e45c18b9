from health_assets.base.home import Home
from health_assets.commands.options import AsOf, day_or_today
from health_assets.commands.registry import Reply, reads


@reads("zones")
def zones(home: Home, as_of: AsOf = None) -> Reply:
    """Your easy, steady, threshold and interval pace, heart rate and power, and race predictions.

    Example: hai zones
    """
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.reports.zones import zones_for
    from health_assets.settings.load import load_settings

    day, units = day_or_today(home, as_of), load_settings(home).profile.units
    with fresh_store(home) as store:
        found = zones_for(store, day, units)
    return Reply(found.data(), found.text())
