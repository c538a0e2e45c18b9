"""Settings: sharing, targets, the usual week, the time zone and the sources."""

from zoneinfo import available_timezones

from starlette.responses import Response

from domains.lines import following
from domains.settings import Week
from domains.vocabulary import SESSION_TYPES
from health_assets.actions.schedule.timer import follow_settings
from health_assets.base import clock
from health_assets.ingest.forgetting import NOT_FORGOTTEN
from health_assets.pipeline.refresh import fresh_store
from health_assets.reports.sources import list_sources
from health_assets.settings.edit import change
from health_assets.settings.load import load_settings
from health_assets.settings.ranges import out_of_range
from health_assets.settings.sharing import CATEGORIES
from health_assets.sharing.companion import preview
from health_assets.sharing.summaries import prose
from health_assets.sharing.switches import set_sharing
from health_assets.web import uploads
from health_assets.web.typed_settings import overlay_of
from health_assets.web.visit import Visit
from sources.errors import InputError
from sources.feeds import SOURCE_LABELS, TYPED

_TARGETS = {
    "classify.nutrition.targets.calorie_target_kcal": "Energy, kcal",
    "classify.nutrition.targets.protein_target_g": "Protein, g",
    "classify.nutrition.targets.hydration_target_l": "Fluid, l",
    "signals.baseline_hours": "Sleep, h",
}
_WEEK = {f"week.{day}": day.capitalize() for day in Week.model_fields}
_CAVEAT = ("share.caveat", "share.caveat_text")
_TOOL_WORDS = {
    "get_today_summary": "Today’s summary",
    "get_recovery_score": "Your recovery score",
    "get_hrv_baseline": "HRV against your baseline",
    "query_hrv_window": "HRV between two dates",
    "get_hrr_recent": "How fast your heart rate fell after a workout",
}
_PROFILE = ("profile.timezone", "profile.units")
_FORMS = {"targets": tuple(_TARGETS), "week": tuple(_WEEK), "caveat": _CAVEAT, "profile": _PROFILE}


def show(visit: Visit) -> Response:
    settings = load_settings(visit.home)
    # Both read the database, which is then opened and refreshed only once.
    with fresh_store(visit.home):
        answers, sources = preview(visit.home), list_sources(visit.home)
    upload = uploads.find(visit.text("upload"))
    if upload and not upload.report.read_any and not visit.errors:
        visit.errors["files"] = upload.in_words(upload.report.as_text())
    held = ((key, settings.at(key)) for key in _TARGETS)
    aside = {path.name.partition("-")[0] for path in visit.home.forgotten_dir.glob("*")}
    return visit.page(
        "settings",
        upload=upload,
        tool_words=_TOOL_WORDS,
        doubts={
            key: text.replace(key, "This") for key, text in out_of_range(settings, held).items()
        },
        zones=sorted(available_timezones()),
        machine_zone=clock.machine_zone().key,
        forgotten={source: label for source, label in SOURCE_LABELS.items() if source in aside},
        not_forgotten=NOT_FORGOTTEN,
        settings=settings,
        categories=CATEGORIES,
        answers=answers,
        prose_of=prose,
        targets=_TARGETS,
        follows=[key for key in _TARGETS if following(key, settings)],
        week=_WEEK,
        sessions=SESSION_TYPES,
        typed=TYPED,
        sources=sources,
    )


def save(visit: Visit) -> Response:
    """Only what the person changed is saved, and nothing unless all of that is right."""
    if (form := visit.text("form")) not in _FORMS:
        raise InputError("That is not one of this page's forms. Load the page again.")
    overlay = overlay_of(
        visit, filter(visit.changed, _FORMS[form]), texts=(*_WEEK, *_CAVEAT, *_PROFILE)
    )
    if visit.errors:
        return show(visit)
    change(visit.home, overlay)
    follow_settings(visit.home)
    return visit.go_to(f"/settings?done={form}#{form}")


def share(visit: Visit) -> Response:
    """The form names the state that it wants, so that sending it twice does no harm."""
    category, state = visit.text("category"), visit.text("state")
    with visit.blaming("sharing"):
        if state not in ("on", "off"):
            raise InputError("A category is either on or off.")
        if warning := set_sharing(visit.home, category, state == "on"):
            visit.errors["sharing"] = warning
    return show(visit) if visit.errors else visit.go_to(f"/settings#share-{category}")
