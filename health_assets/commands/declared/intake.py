from dataclasses import replace
from datetime import date
from typing import Annotated, Any, Literal

import typer

from domains.training.words import as_read
from health_assets.base import clock
from health_assets.base.home import DEFAULT_USER_ID, Home
from health_assets.commands.calling import afterwards
from health_assets.commands.documents import Document, document_option
from health_assets.commands.options import (
    Actor,
    AsOf,
    EvidenceJson,
    UserId,
    comma_list,
    day_or_today,
)
from health_assets.commands.registry import Reply, command, reads
from health_assets.ledger import intakes
from health_assets.ledger.doubts import doubts, odd_weight
from health_assets.ledger.submitter import Submitter
from health_assets.settings.units import chosen_units
from health_assets.store.database import open_store
from health_assets.store.journal import Entry
from sources.catalogue import Category, Equipment
from sources.errors import Exit, InputError
from sources.session_text import read_sessions
from sources.units import KG_PER_LB, mass

Level = Literal["low", "moderate", "high"]
Tags = Annotated[str | None, typer.Option(help="Words parted by commas, for `hai patterns`.")]


def _recorded(by: Submitter, entry: Entry, user_id: str, what: str, **more: Any) -> Reply:
    data = {
        "submission_id": entry.id,
        "supersedes_submission_id": entry.supersedes,
        "as_of_date": entry.date,
        "user_id": user_id,
        "jsonl_path": by.home.journal_path,
    }
    verb = "Updated" if entry.supersedes else "Recorded"
    doubted = list(doubts(entry, clock.today(by.home)))
    if "weight_kg" in entry.data.get("values", {}):
        with afterwards(), open_store(by.home) as store:
            doubted += odd_weight(store, entry, mass(chosen_units(by.home)))
    lines = [f"{verb} {what} for {entry.date}.", *doubted]
    lines += ["`hai intake undo` takes it back."] if doubted else []
    return Reply(data | more | {"warnings": doubted}, "\n".join(lines))


@command("intake readiness", idempotent="no", agent_safe=True)
def readiness(
    home: Home,
    soreness: Annotated[Level, typer.Option(help="How sore you are.")],
    energy: Annotated[Level, typer.Option(help="How much energy you have.")],
    planned_session_type: Annotated[
        str | None, typer.Option(help='Only if it differs from your plan: "long ride", "rest".')
    ] = None,
    active_goal: Annotated[str | None, typer.Option(help="What you are training for.")] = None,
    as_of: AsOf = None,
    user_id: UserId = DEFAULT_USER_ID,
    actor: Actor = "hai_cli_direct",
) -> Reply:
    """The morning check-in. A second one for a day corrects the first.

    Example: hai intake readiness --soreness low --energy high
    """
    by = Submitter(home, day_or_today(home, as_of), actor)
    entry = intakes.record_readiness(by, soreness, energy, planned_session_type, active_goal)
    read = [each for each in read_sessions(planned_session_type or "", by.day) if each.is_read]
    sessions = [
        {
            "sport": s.sport,
            "intensity": s.intensity,
            "minutes": s.minutes,
            "muscle_groups": s.muscles,
        }
        for s in read
    ]
    values = {"planned_session_type": None} | entry.data["values"]
    reply = _recorded(by, entry, user_id, "the check-in", **values, sessions=sessions)
    return replace(reply, text=f"{reply.text} Read as {as_read(read)}.") if read else reply


@command("intake stress", idempotent="no", agent_safe=True)
def stress(
    home: Home,
    score: Annotated[int, typer.Option(help="From 1 (calm) to 5 (very stressed).")],
    tags: Tags = None,
    as_of: AsOf = None,
    user_id: UserId = DEFAULT_USER_ID,
    actor: Actor = "hai_cli_direct",
) -> Reply:
    """Rate the day's stress. A second rating corrects the first.

    Example: hai intake stress --score 4 --tags deadline,travel
    """
    by = Submitter(home, day_or_today(home, as_of), actor)
    entry = intakes.record_stress(by, score, comma_list(tags))
    return _recorded(by, entry, user_id, "your stress", score=score, tags=entry.data["tags"])


@command("intake nutrition", idempotent="no", agent_safe=True)
def nutrition(
    home: Home,
    calories: Annotated[float, typer.Option(help="The day's energy, in kcal.")],
    protein_g: Annotated[float, typer.Option(help="The day's protein.")],
    carbs_g: Annotated[float, typer.Option(help="The day's carbohydrate.")],
    fat_g: Annotated[float, typer.Option(help="The day's fat.")],
    hydration_l: Annotated[float | None, typer.Option(help="The day's fluid.")] = None,
    meals_count: Annotated[int | None, typer.Option(help="The day's meals.")] = None,
    replaces: Annotated[bool, typer.Option("--replace", help="Correct the day's totals.")] = False,
    as_of: AsOf = None,
    user_id: UserId = DEFAULT_USER_ID,
    actor: Actor = "hai_cli_direct",
) -> Reply:
    """A whole day's food. The next morning's plan reads it.

    Example: hai intake nutrition --calories 2450 --protein-g 140 --carbs-g 300 --fat-g 75
    """
    by = Submitter(home, day_or_today(home, as_of), actor)
    totals = {"calories_kcal": calories, "protein_g": protein_g, "carbs_g": carbs_g, "fat_g": fat_g}
    more = {"hydration_l": hydration_l, "meals_count": meals_count}
    entry = intakes.record_nutrition(by, totals | more, replaces=replaces)
    reply = _recorded(by, entry, user_id, f"{calories:,.0f} kcal and {protein_g:g} g of protein")
    return Reply(reply.data, f"{reply.text}\nA day's food counts towards the next morning's plan.")


@command("intake note", idempotent="no", agent_safe=True)
def note(
    home: Home,
    words: Annotated[str, typer.Option("--text", help="The note, kept as typed.")],
    tags: Tags = None,
    recorded_at: Annotated[str | None, typer.Option(help="When it was written.")] = None,
    as_of: AsOf = None,
    user_id: UserId = DEFAULT_USER_ID,
    actor: Actor = "hai_cli_direct",
) -> Reply:
    """Keep a note on the day. No rule reads it, and no companion sees it.

    Example: hai intake note --text "Two glasses of wine" --tags alcohol
    """
    by = Submitter(home, day_or_today(home, as_of), actor)
    entry = intakes.record_note(by, words, comma_list(tags), recorded_at)
    more = {"note_id": entry.id, "recorded_at": entry.recorded_at, **entry.data}
    return _recorded(by, entry, user_id, "the note", **more)


@command("intake log", idempotent="no", agent_safe=True)
def log(
    home: Home,
    pairs: Annotated[
        list[str],
        typer.Option("--set", metavar="NAME=VALUE", help="Repeatable. NAME= takes a value back."),
    ],
    more: Annotated[list[str] | None, typer.Argument(help="Further NAME=VALUE pairs.")] = None,
    as_of: AsOf = None,
    user_id: UserId = DEFAULT_USER_ID,
    actor: Actor = "hai_cli_direct",
) -> Reply:
    """The daily log, or a corrected reading such as sleep_hours.

    The log holds energy_level, mental_load, deep_work_hours, spend, single_transaction,
    caffeine_cutoff, and the metrics that your settings declare.

    Example: hai intake log --set energy_level=7 caffeine_cutoff=13:30
    """
    given = [*pairs, *(more or ())]
    if bare := next((pair for pair in given if "=" not in pair), None):
        raise InputError(f"Write {bare!r} as NAME=VALUE.", invariant="set")
    by = Submitter(home, day_or_today(home, as_of), actor)
    entry = intakes.record_log(by, {n.strip(): v for n, _, v in (p.partition("=") for p in given)})
    return _recorded(by, entry, user_id, "the log", **entry.data)


@command("intake gym", idempotent="no", agent_safe=True)
def gym(
    home: Home,
    session_json: Annotated[Document | None, document_option(help="A whole session.")] = None,
    session_id: Annotated[str | None, typer.Option(help="Groups one day's sets.")] = None,
    exercise: Annotated[str | None, typer.Option(help="The lift of one set.")] = None,
    set_number: Annotated[int | None, typer.Option(help="Given again, it corrects.")] = None,
    weight_kg: Annotated[float | None, typer.Option(help="The set's weight.")] = None,
    weight_lb: Annotated[float | None, typer.Option(help="The same, in pounds.")] = None,
    reps: Annotated[int | None, typer.Option(help="The set's repetitions.")] = None,
    rpe: Annotated[float | None, typer.Option(help="How hard it felt, up to 10.")] = None,
    session_name: Annotated[str | None, typer.Option(help="A name for the session.")] = None,
    notes: Annotated[str | None, typer.Option(help="A note on the session.")] = None,
    as_of: AsOf = None,
    user_id: UserId = DEFAULT_USER_ID,
    actor: Actor = "hai_cli_direct",
) -> Reply:
    """Log one set, or a whole session from a file.

    Example: hai intake gym --session-id am --exercise squat --set-number 1 --weight-kg 90 --reps 5
    """
    from checks.intake import check_session
    from health_assets.ledger.gym import record_session

    if weight_lb is not None:
        if weight_kg is not None:
            raise InputError("Give --weight-kg or --weight-lb, not both.")
        weight_kg = weight_lb * KG_PER_LB
    one = _given(
        exercise_name=exercise, set_number=set_number, weight_kg=weight_kg, reps=reps, rpe=rpe
    )
    if bool(session_json) == bool(one) or not (
        session_json or (session_id and exercise and set_number is not None)
    ):
        raise InputError(
            "Give either --session-json, or --session-id, --exercise and --set-number.",
            invariant="required_fields_present",
        )
    data = session_json.read() if session_json else {"sets": [one]}
    flags = _given(session_id=session_id, session_name=session_name, notes=notes)
    session = check_session(data | flags if isinstance(data, dict) else data)
    by = Submitter(home, day_or_today(home, as_of or _date_in_file(session.as_of_date)), actor)
    logged = record_session(by, session)
    more = {"session_id": session.session_id, "sets_logged": len(logged.set_ids)}
    more |= {"set_ids": logged.set_ids, "unmatched_exercises": logged.unmatched}
    unit = mass(chosen_units(home))
    lifted = f": {reps} × {unit.text(weight_kg, 2)} of {exercise}," if reps and weight_kg else ""
    reply = _recorded(by, logged.entry, user_id, f"session {session.session_id}{lifted}", **more)
    hints = (
        f"{name!r} is not in the catalogue: see `hai exercise search`, or `hai intake exercise`."
        for name in logged.unmatched
    )
    odd = [
        f"Is {unit.text(item.weight_kg or 0, 2)} of {item.exercise_name} right? It is far beyond "
        "your other sets, so it makes no record. Give the same set number again to correct it."
        for item in logged.questioned
    ]
    data = reply.data | {"warnings": [*reply.data["warnings"], *odd]}
    return Reply(data, "\n".join((reply.text or "", *odd, *hints)))


def _given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}


def _date_in_file(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise InputError(f"write it as 2026-03-14, not {text!r}.", invariant="as_of_date") from None


@command("intake exercise", idempotent="yes", agent_safe=True)
def exercise(
    home: Home,
    name: Annotated[str, typer.Option(help="The lift's name.")],
    primary_muscle_group: Annotated[
        str, typer.Option(help="The group that its volume counts for.")
    ],
    category: Annotated[Category, typer.Option(help="Whether it works several joints.")],
    equipment: Annotated[Equipment, typer.Option(help="What it is done with.")],
    exercise_id: Annotated[str | None, typer.Option(help="Default: made from the name.")] = None,
    aliases: Annotated[str | None, typer.Option(help="Other names, parted by commas.")] = None,
    secondary_muscle_groups: Annotated[str | None, typer.Option(help="Parted by commas.")] = None,
) -> Reply:
    """Add a lift to the catalogue. Sets already logged under its name then count for its group.

    Example: hai intake exercise --name "Log Viper" --primary-muscle-group shoulders
    --category compound --equipment barbell
    """
    from health_assets.ledger.exercises import add_exercise

    added = add_exercise(
        home,
        name=name,
        primary_muscle_group=primary_muscle_group,
        category=category,
        equipment=equipment,
        exercise_id=exercise_id,
        aliases=aliases,
        secondary_muscle_groups=secondary_muscle_groups,
    )
    return Reply(added.as_json(), added.as_text())


@command("intake undo", idempotent="no", agent_safe=False, also_exits=Exit.NOT_FOUND)
def undo(
    home: Home,
    submission_id: Annotated[str | None, typer.Option(help="Default: the newest.")] = None,
) -> Reply:
    """Take an intake back. What it had corrected stands again, and the journal keeps both.

    Example: hai intake undo
    """
    from health_assets.ledger.undo import undo as take_back

    undone, restored = take_back(home, submission_id)
    data = {"undone_submission_id": undone.id, "kind": undone.kind, "as_of_date": undone.date}
    text = f"Took back the {undone.kind} entry for {undone.date}."
    return Reply(
        data | {"submission_id": restored and restored.id},
        text + (" The one before it stands again." if restored else ""),
    )


@reads("intake gaps")
def gaps(
    home: Home,
    evidence_json: EvidenceJson = None,
    as_of: AsOf = None,
    user_id: UserId = DEFAULT_USER_ID,
) -> Reply:
    """What the day's plan lacks that you could supply, and the command for each.

    Example: hai intake gaps
    """
    from health_assets.plans.gaps import gaps_json, open_gaps

    day = day_or_today(home, as_of)
    with open_store(home) as store:
        found = open_gaps(store, day)
    lines = [
        f"{gap.field_description}\n  {gap.intake_command} {gap.intake_args_template}"
        for gap in (each.gap for each in found)
    ]
    data = {"as_of_date": day, "user_id": user_id, "computed": True, **gaps_json(found)}
    return Reply(data, "\n".join(lines) or "Nothing is missing that you could supply.")
