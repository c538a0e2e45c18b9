from contextlib import suppress
from dataclasses import asdict
from datetime import date, timedelta
from typing import Annotated, Literal

import typer

from health_assets.base import clock
from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.commands.documents import Document, document_option
from health_assets.commands.options import Domain, UserId, comma_list, date_option, day_or_today
from health_assets.commands.registry import Reply, command, reads
from sources.errors import InputError

YesNo = Literal["yes", "no"]


@command("review record", idempotent="no", agent_safe=True)
def record(
    home: Home,
    outcome_json: Annotated[
        Document | None, document_option(help="The outcome. Flags win over it.")
    ] = None,
    domain: Annotated[Domain | None, typer.Option(help="Default: recovery.")] = None,
    as_of: Annotated[date | None, date_option("--as-of", help="Default: yesterday.")] = None,
    followed: Annotated[
        YesNo | None,
        typer.Option(help="Did you follow the advice? Default: as your workouts show."),
    ] = None,
    improved: Annotated[YesNo | None, typer.Option(help="Do you feel better for it?")] = None,
    completed: Annotated[YesNo | None, typer.Option(help="Did you finish the session?")] = None,
    intensity_delta: Annotated[
        str | None, typer.Option(help="much_lighter, lighter, same, harder or much_harder.")
    ] = None,
    duration_minutes: Annotated[int | None, typer.Option(help="How long you trained.")] = None,
    pre_energy: Annotated[int | None, typer.Option(help="Energy before, 1 to 5.")] = None,
    post_energy: Annotated[int | None, typer.Option(help="Energy after, 1 to 5.")] = None,
    disagreed_firings: Annotated[
        str | None, typer.Option(help="Ids of rules that you think were wrong, parted by commas.")
    ] = None,
    note: Annotated[str | None, typer.Option(help="Anything else, in your words.")] = None,
    user_id: UserId = DEFAULT_USER_ID,
) -> Reply:
    """Record how a recommendation went. A second outcome for it corrects the first.

    Example: hai review record --domain running --followed yes --improved yes
    """
    from checks.outcome import check_outcome
    from health_assets.ledger import reviews
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.plans.done import Done, done_between

    flags: dict[str, object] = {
        "domain": domain,
        "followed_recommendation": _said_yes(followed),
        "self_reported_improvement": _said_yes(improved),
        "completed": _said_yes(completed),
        "intensity_delta": intensity_delta,
        "duration_minutes": duration_minutes,
        "pre_energy_score": pre_energy,
        "post_energy_score": post_energy,
        "disagreed_firing_ids": None
        if disagreed_firings is None
        else comma_list(disagreed_firings),
        "free_text": note,
    }
    answers = {name: value for name, value in flags.items() if value is not None}
    if outcome_json:
        data = outcome_json.read()
        entry = reviews.record(
            home, check_outcome(data | answers if isinstance(data, dict) else data)
        )
    else:
        day = day_or_today(home, as_of or clock.today(home) - timedelta(1))
        if not followed:
            answers["followed_recommendation"] = _shown_by_workouts(home, day, bool(answers))
        entry = reviews.record_for(home, day, domain or "recovery", answers, user_id)
    verb = "Updated" if entry.supersedes else "Recorded"
    said = f"{verb} how {entry.data['domain']} went on {entry.date}."
    done = Done([], [])
    # The outcome is recorded, and an error from settings that cannot be read would deny that.
    with suppress(InputError), fresh_store(home) as store:
        done = done_between(store, entry.date, entry.date)
    told = " ".join(filter(None, (said, entry.data["re_link_note"], done.of_a_day())))
    return Reply(entry.data | {"outcome_id": entry.id, "training": done.as_json()}, told)


def _shown_by_workouts(home: Home, day: date, has_answers: bool) -> bool:
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.reports.cautions import followed_on

    if has_answers:
        with fresh_store(home) as store:
            if (followed := followed_on(store, day)) is not None:
                return followed
    raise InputError("Give --followed yes or no.", invariant="required_fields_present")


def _said_yes(answer: YesNo | None) -> bool | None:
    return None if answer is None else answer == "yes"


@command("review schedule", idempotent="yes", agent_safe=True)
def schedule(
    home: Home,
    recommendation_json: Annotated[Document, document_option(help="An issued recommendation.")],
) -> Reply:
    """Show a recommendation's review event, or change it to the file's follow_up.

    Example: hai review schedule --recommendation-json recommendation.json
    """
    from checks.outcome import check_schedule
    from health_assets.ledger import reviews

    event = reviews.schedule(home, check_schedule(recommendation_json.read()))
    return Reply(event, f"Review at {event['review_at']}: {event['review_question']}")


@reads("review summary")
def summary(
    home: Home, domain: Annotated[Domain | None, typer.Option(help="Only this one.")] = None
) -> Reply:
    """Did the cautions pay? Compare those kept with those ignored, and count your reviews.

    Example: hai review summary
    """
    from health_assets.ledger.summary import summary
    from health_assets.pipeline.refresh import fresh_store
    from health_assets.plans.rule_words import title
    from health_assets.reports.audit.counting import did_it_pay
    from health_assets.reports.audit.payoff import payoff_lines
    from health_assets.reports.audit.text import flag_text
    from health_assets.settings.load import load_settings

    with fresh_store(home) as store:
        counts, (paid, offers) = summary(store, domain), did_it_pay(store, load_settings(home))
    more = {
        "cautions": asdict(paid),
        "offers": [{"rule_id": rule_id} | asdict(flag) for rule_id, flag in offers.items()],
    }
    parts = ("\n".join(payoff_lines(paid)), *map(flag_text, offers.values()), counts.text(title))
    return Reply(counts.as_json() | more, "\n\n".join(filter(None, parts)))
