from dataclasses import asdict

from health_assets.base.home import Home
from health_assets.commands.options import AsOf, day_or_today
from health_assets.commands.registry import Reply, reads


@reads("weight")
def weight(home: Home, as_of: AsOf = None) -> Reply:
    """Your weight's trend, the energy that you spend, and food targets on offer.

    Example: hai weight
    """
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.reports.weight import as_text, weight_on
    from health_assets.settings.load import load_settings

    day, settings = day_or_today(home, as_of), load_settings(home)
    with fresh_store(home) as store:
        found = weight_on(store, settings, day)
    targets = settings.classify.nutrition.targets.model_dump()
    return Reply({"as_of": day, **asdict(found), "targets": targets}, as_text(found, settings))
