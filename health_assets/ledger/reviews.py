"""Review events, and the outcomes that close them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from checks.outcome import Outcome, ToSchedule, check_outcome
from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.ledger.submitter import Submitter
from health_assets.store.database import Store, open_store
from health_assets.store.journal import Entry
from sources.errors import InputError

KIND = "outcome"
EVENT_KIND = "review_event"
_EVENT_KEYS = ("review_event_id", "review_at", "review_question")
_ISSUED = (
    "SELECT recommendation_id, daily_plan_id, date, domain, review_event_id, review_at, "
    "review_question FROM recommendations"
)


@dataclass(frozen=True)
class _Issued:
    recommendation_id: str
    daily_plan_id: str
    date: date
    domain: str
    review_event_id: str
    review_at: str
    review_question: str


def record(home: Home, outcome: Outcome) -> Entry:
    """It lands on the day's current plan. A second outcome for its domain corrects the first."""
    with open_store(home) as store:
        named = _recommendation(store, outcome.recommendation_id)
        _refuse_mismatch(store, outcome, named)
        day, domain = named.date, named.domain
        current = _current(store, day, domain) or named
        data = outcome.model_dump() | {"domain": domain}
        data |= {"re_linked_from_recommendation_id": None, "re_link_note": None}
        if current.recommendation_id != named.recommendation_id:
            data |= {
                "recommendation_id": current.recommendation_id,
                "review_event_id": current.review_event_id,
                "re_linked_from_recommendation_id": named.recommendation_id,
                "re_link_note": f"{named.daily_plan_id} was superseded, so this outcome is "
                f"re-linked to {current.recommendation_id}.",
            }
        held = [e for e in store.entries(KIND, day, day) if e.data.get("domain") == domain]
        entry = Submitter(home, day).entry(KIND, data, held[-1] if held else None)
        entry.data["recorded_at"] = outcome.recorded_at or entry.recorded_at
        store.append(entry)
    return entry


def record_for(
    home: Home,
    day: date,
    domain: str,
    answers: Mapping[str, object],
    user_id: str = DEFAULT_USER_ID,
) -> Entry:
    """The short form: the day and the domain find the ids."""
    with open_store(home) as store:
        current = _current(store, day, domain)
    if current is None:
        raise InputError(
            f"No {domain} recommendation was issued for {day}, so there is none to review. "
            "`hai daily` issues a plan; --as-of picks another day.",
            invariant="recommendation_id_known",
        )
    ids = {key: getattr(current, key) for key in ("recommendation_id", "review_event_id")}
    return record(home, check_outcome({**ids, "user_id": user_id, **answers}))


def schedule(home: Home, asked: ToSchedule) -> dict[str, object]:
    """Each issued recommendation has an event. This gives it another id, time or question."""
    with open_store(home) as store:
        issued = _recommendation(store, asked.recommendation_id)
        held = _scheduled(store, issued)
        keys = ("recommendation_id", "domain", *_EVENT_KEYS)
        event = held[-1].data if held else {key: getattr(issued, key) for key in keys}
        wanted = event | (asked.follow_up.model_dump(exclude_none=True) if asked.follow_up else {})
        if wanted != event:
            by = Submitter(home, issued.date)
            store.append(by.entry(EVENT_KIND, wanted, held[-1] if held else None))
    return wanted | {"user_id": asked.user_id or DEFAULT_USER_ID}


def _recommendation(store: Store, recommendation_id: str) -> _Issued:
    rows = store.typed(_Issued, f"{_ISSUED} WHERE recommendation_id = ?", recommendation_id)
    if not rows:
        raise InputError(
            f"No issued plan has {recommendation_id!r}. `hai explain` shows a plan's ids.",
            invariant="recommendation_id_known",
        )
    return rows[0]


def _current(store: Store, day: date, domain: str) -> _Issued | None:
    rows = store.typed(
        _Issued,
        f"{_ISSUED} WHERE date = ? AND domain = ? "
        "AND daily_plan_id IN (SELECT daily_plan_id FROM current_plans)",
        day,
        domain,
    )
    return rows[0] if rows else None


def _scheduled(store: Store, issued: _Issued) -> list[Entry]:
    events = store.entries(EVENT_KIND, issued.date, issued.date, superseded=True)
    return [e for e in events if e.data["recommendation_id"] == issued.recommendation_id]


def _refuse_mismatch(store: Store, outcome: Outcome, issued: _Issued) -> None:
    moved = (entry.data["review_event_id"] for entry in _scheduled(store, issued))
    if outcome.review_event_id not in (issued.review_event_id, *moved):
        raise InputError(
            f"{outcome.review_event_id!r} is no review of {outcome.recommendation_id}. "
            f"Its event is {issued.review_event_id}.",
            invariant="review_event_id_known",
        )
    if outcome.domain not in (None, issued.domain):
        raise InputError(
            f"{outcome.recommendation_id} is for {issued.domain}, not {outcome.domain!r}.",
            invariant="domain_match",
        )
