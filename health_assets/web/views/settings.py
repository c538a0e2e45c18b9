"""Settings: sharing, targets, the usual week, the sources, and importing files."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

from starlette.datastructures import UploadFile
from starlette.responses import Response

from domains.settings import Week
from domains.vocabulary import SESSION_TYPES
from health_assets.audit import audit_home
from health_assets.importing import import_paths
from health_assets.importing.held import list_sources
from health_assets.pipeline.refresh import fresh_store
from health_assets.settings.edit import change
from health_assets.settings.load import load_settings
from health_assets.sharing.companion import preview
from health_assets.sharing.settings import CATEGORIES
from health_assets.sharing.summaries import prose
from health_assets.sharing.switches import set_sharing
from health_assets.web.typed_settings import overlay_of
from health_assets.web.visit import Visit
from sources.errors import InputError
from sources.feeds import TYPED
from sources.files.reader import DateOrder, Units

_TARGETS = {
    "classify.nutrition.targets.calorie_target_kcal": "Energy, kcal",
    "classify.nutrition.targets.protein_target_g": "Protein, g",
    "classify.nutrition.targets.hydration_target_l": "Fluid, l",
    "signals.baseline_hours": "Sleep, h",
}
_WEEK = {f"week.{day}": day.capitalize() for day in Week.model_fields}
_CAVEAT = ("share.caveat", "share.caveat_text")
_FORMS = {"targets": tuple(_TARGETS), "week": tuple(_WEEK), "caveat": _CAVEAT}
_UNFIT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"|?*]' if os.name == "nt" else r"[\x00-\x1f]")
_NAME_BYTES = 200


def show(visit: Visit) -> Response:
    settings = load_settings(visit.home)
    # Both read the database, which is then opened and refreshed only once.
    with fresh_store(visit.home):
        answers, sources = preview(visit.home), list_sources(visit.home)
    return visit.page(
        "settings",
        settings=settings,
        categories=CATEGORIES,
        answers=answers,
        prose_of=prose,
        targets=_TARGETS,
        week=_WEEK,
        sessions=SESSION_TYPES,
        typed=TYPED,
        sources=sources,
    )


def save(visit: Visit) -> Response:
    """Nothing is saved unless every field of the form is right."""
    if (form := visit.text("form")) not in _FORMS:
        raise InputError("That is not one of this page's forms. Load the page again.")
    overlay = overlay_of(visit, _FORMS[form], texts=(*_WEEK, *_CAVEAT))
    if visit.errors:
        return show(visit)
    change(visit.home, overlay)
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


def import_files(visit: Visit) -> Response:
    options: dict[str, Any] = {}
    for name, kind in (("units", Units), ("date_order", DateOrder)):
        options[name] = visit.text(name) or None
        if options[name] not in (None, *get_args(kind)):
            visit.errors[name] = f"Choose {' or '.join(get_args(kind))}."
    if not visit.files:
        visit.errors["files"] = "Choose a file first."
    if visit.errors:
        return show(visit)
    with TemporaryDirectory() as folder:
        report = import_paths(visit.home, _saved(visit.files, Path(folder)), **options)
    text = report.as_text().replace(f"{folder}{os.sep}", "")
    if not report.read_any:
        visit.errors["files"] = text
        return show(visit)
    flags = [rule.flag for rule in audit_home(visit.home).rules if rule.flag]
    return visit.page(
        "imported",
        report=report,
        text=text,
        often=[flag.message for flag in flags if flag.kind == "fires_often"],
    )


def _saved(uploads: Sequence[UploadFile], folder: Path) -> list[Path]:
    """Under their own names, which some formats are known by, but never outside `folder`."""
    paths: list[Path] = []
    for upload in uploads:
        name = _UNFIT_IN_A_NAME.sub("_", re.split(r"[/\\]", upload.filename or "")[-1])
        name = name.encode(errors="replace")[-_NAME_BYTES:].decode(errors="ignore")
        path = folder / (name if name.strip(". ") else "file")
        while path.exists():
            path = path.with_name(f"{len(paths) + 1}-{path.name}")
        with path.open("xb") as file:
            shutil.copyfileobj(upload.file, file)
        paths.append(path)
    return paths
