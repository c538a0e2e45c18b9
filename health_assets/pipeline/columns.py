"""The stages' columns: what each means and what it is made from.

Fields, signals, bands and rules are described where they are declared, so only the rest is here.
"""

from collections.abc import Iterable, Iterator

from domains import lines
from domains.conditions import Condition
from domains.model import COVERAGE, FROM_RECOVERY, Domain
from domains.registry import DOMAINS
from domains.signals.days import Days
from domains.signals.declared import signals_of
from domains.signals.model import Signal
from health_assets.pipeline.schema import Column, Columns, column, of, of_fields
from health_assets.settings.model import Settings
from sources import status
from sources.fields import HABIT_FIELDS, SET_FIELDS, VENDOR_THRESHOLDS, WORKOUT_FIELDS
from sources.merge import columns as merged
from synthesis import allowance, insight_score, tonight, verdict, x_rules
from synthesis.breakers import LIFTS, trips
from synthesis.exits import exit_text
from synthesis.proposals import COLUMNS as PROPOSED
from synthesis.stand_in import CHECKED_IN, MEASURED

_TYPED = "intake.data"
_SETS = (*of("pull", ("exercise", "lifted_kg", "reps", "warmup")), _TYPED)
_OF_SESSIONS = (
    *of("calendar", ("sport", "intensity", "minutes", "muscles", "session_type", "state")),
    *of("workouts", ("sport", "duration_s", "distance_m", "vigorous_min", "average_hr", "load")),
    *of("clean", ("planned_session_type", merged.RUNS)),
)
_FROM_SESSIONS = {
    "training_load": of("pull", ("load", "average_hr", "duration_s", "resting_hr")),
    "run_distance_m": of("pull", ("sport", "distance_m")),
    "run_duration_s": of("pull", ("sport", "duration_s")),
    "run_vigorous_min": of("pull", ("sport", "vigorous_min")),
    "strength_volume_kg": _SETS,
}


def pull(settings: Settings) -> Columns:
    return of_fields(settings.evidence_fields() | WORKOUT_FIELDS | SET_FIELDS | HABIT_FIELDS) | {
        "source": column("The vendor or app that gave the row"),
        "feed": column("The file format or API that it came through"),
        "feed_rank": column("Which of one source's feeds wins where both have a value"),
        "kind": column("What the row holds: a day, a workout, a set, a status, or a pulled day"),
        "start": column("When a workout began, in local time"),
        "sport": column("A workout's sport"),
        "session": column("The gym session that a set belongs to"),
        "planned_intensity": column("A planned session's intensity"),
        "planned_priority": column("A planned race's priority"),
        "planned_named_type": column("The session type that a planned session's title gave"),
        "planned_title": column("A planned session's title"),
        "warmup": column("Whether a set was a warm-up"),
        "status_until": column("The last day of a status; empty while it lasts"),
    }


INTAKE = {
    "seq": column("The entry's line in the journal"),
    "kind": column("The kind of entry"),
    "entry_id": column("The entry's id in the journal"),
    "actor": column("Who entered it"),
    "recorded_at": column("When it was entered"),
    "data": column("What was entered, as the journal's JSON"),
}


def clean(settings: Settings) -> Columns:
    fields = of_fields(settings.evidence_fields(), "pull.{}", _TYPED)
    return {
        **{
            name: column(each.description, *each.reads, *_FROM_SESSIONS.get(name, ()))
            for name, each in fields.items()
        },
        **{
            name: column(f"Weight times reps for the {group}", *_SETS)
            for group, name in merged.GROUP_VOLUMES.items()
        },
        **{
            name: column(description, "pull.kind", "pull.status_until", _TYPED)
            for name, description in status.COLUMNS.items()
        },
        **{
            name: column(f"Working sets for the {group}; a secondary muscle's count half", *_SETS)
            for group, name in merged.GROUP_SETS.items()
        },
        merged.TRUSTED_VOLUME: column("The volume without a questioned set, if any is", *_SETS),
        merged.FIELD_SOURCES: column("The source of each value", "pull.source"),
        merged.RUNS: column("The day's runs", "pull.sport"),
        merged.GYM_SESSIONS: column("The day's gym sessions", "pull.session", _TYPED),
        merged.UNMATCHED_LIFTS: column("Lifts not in the catalogue", "pull.exercise", _TYPED),
        merged.HR_RECOVERIES: column("The pulse's fall after each workout", "pull.hr_recovery_bpm"),
        merged.AGENTS_NIGHT: column("Whether an agent brought in the night", "pull.feed"),
        merged.SERIES: column("Each source's own values, for its baselines", "pull.source"),
    }


_AS_GIVEN = (
    "average_hr",
    "vigorous_min",
    "max_hr",
    "average_power_w",
    "elevation_gain_m",
    "indoor",
    *VENDOR_THRESHOLDS,
)
WORKOUTS = {
    **of_fields({name: WORKOUT_FIELDS[name] for name in _AS_GIVEN}, "pull.{}"),
    "start": column("When it began, in local time; empty if only a total shows it", "pull.start"),
    "sport": column("Its sport", "pull.sport"),
    "duration_s": column("Its moving time", "pull.duration_s", "clean.run_duration_s"),
    "distance_m": column("Its distance", "pull.distance_m", "clean.run_distance_m"),
    "load": column("Its own load, else its part of the day's", "pull.load", "clean.training_load"),
    "load_is_estimated": column("Whether the load is its part of the day's", "pull.load"),
    "source": column("The source whose copy was kept", "pull.source"),
}


_NAMED = ("pull.exercise", _TYPED)
SETS = {
    "exercise": column("The lift's name, as it was logged", *_NAMED),
    "weight_kg": column("The load; 0 for an assisted lift", "pull.lifted_kg", _TYPED),
    "reps": column("The repetitions", "pull.reps", _TYPED),
    "warm_up": column("Whether it was a warm-up", "pull.warmup", _TYPED),
    "source": column("The source whose copy was kept", "pull.source"),
    "session": column("The gym session that it belongs to", "pull.session", _TYPED),
    "assistance_kg": column("An assisted lift's counterweight", "pull.lifted_kg", _TYPED),
    "e1rm_kg": column("Epley's estimated 1RM, for a working set of 1 to 10 reps", *_SETS),
    "questioned": column("Whether its weight is far beyond the person's others", *_SETS),
    "lift": column("The same for every spelling of one lift", *_NAMED),
    "exercise_id": column("The catalogue's lift, of which it may be a variant", *_NAMED),
    "muscle": column("The muscle group that it works most", *_NAMED),
    "_secondary_muscles": column("The groups that help", *_NAMED),
    "compound": column("Whether it moves several joints", *_NAMED),
    "_sessions": column("The sessions that its log has for the day", "pull.session", _TYPED),
}


def signals(settings: Settings) -> Columns:
    days, evidence, declared = Days(settings), clean(settings), signals_of(settings)

    def reads(name: str, signal: Signal) -> Iterator[str]:
        """Its declared evidence, and the columns that its expression names."""
        yield from of("clean", signal.reads)
        named = sorted(set(signal.expr(name, days).meta.root_names()))
        if signal.over == "sessions":
            yield from (*_OF_SESSIONS, *[_TYPED] * (name == "causes_set_aside"))
        elif signal.over == "signals":
            yield from of("snapshot", (each for each in named if each in declared))
        else:
            yield from of("clean", (each for each in named if each in evidence))
            # Any other column is worked out from the sources' own series.
            if signal.over != "evidence" and not evidence.keys() >= set(named):
                yield f"clean.{merged.HR_RECOVERIES if 'hr_recovery' in name else merged.SERIES}"

    return {
        name: Column(
            f"{signal.description} ({signal.unit})" if signal.unit else signal.description,
            tuple(reads(name, signal)),
        )
        for name, signal in declared.items()
    }


THRESHOLDS = {
    name: column(description, *of("snapshot", sorted(follows.reads)))
    for key, follows in lines.FOLLOWS.items()
    for name, description in (
        (lines.value_column(key), f"The line {key}. When personal: {follows.sentence}"),
        (lines.origin_column(key), f"Whether {key} is the default, personal or set"),
    )
}


def _lines(tests: Iterable[Condition]) -> tuple[str, ...]:
    keys = sorted(lines.FOLLOWS.keys() & {key for test in tests for key in test.setting_keys()})
    return of(
        "thresholds", (n(key) for key in keys for n in (lines.value_column, lines.origin_column))
    )


def _read_by(*tests: Condition) -> tuple[str, ...]:
    """For the rules of synthesis, which see the signals and the proposals."""
    names = sorted({name for test in tests for name in test.columns()})
    return (
        *of("synthesis", (name for name in names if name == "verdict")),
        *of("snapshot", (name for name in names if name not in (*PROPOSED, "verdict"))),
        *of("proposals", (name for name in names if name in PROPOSED)),
        *_lines(tests),
    )


def domain(declared: Domain) -> Columns:
    name = declared.name
    measures = {measure.name: measure.signals for measure in declared.measures}
    lent = {here: there for there, here in FROM_RECOVERY.items() if declared.reads_recovery}

    def reads(conditions: Iterable[Condition]) -> list[str]:
        tests = list(conditions)
        found = list(_lines(tests))
        for each in sorted({each for test in tests for each in test.columns()}):
            if each in (*declared.band_names, "status"):
                found.append(f"{name}.{each}")
            elif each in lent:
                found.append(f"recovery.{lent[each]}")
            else:
                found += of("snapshot", measures.get(each, (each,)))
        return found

    matrix = reads(advice.when for advice in declared.matrix)
    fired, coverage = f"{name}.policy_decisions", f"{name}.{COVERAGE}"
    bands = {
        band.name: column(
            f"Grades {band.signal}: {', '.join(dict(band.cases))}",
            *reads(when for _, when in band.cases),
        )
        for band in (*declared.bands, declared.coverage)
    }
    statuses = reads(when for _, when in declared.statuses)
    doubts = reads(doubt.when for doubt in declared.doubts)
    return bands | {
        "bands": column("The domain's bands together", *of(name, bands)),
        "status": column("The domain's state, in a word", coverage, *statuses),
        "status_of_known": column("That state, however little is known", *statuses),
        "concerns": column("The bands that count against the day", f"{name}.bands"),
        "score": column(
            "1, less the day's penalties", coverage, *reads(declared.penalties.values())
        ),
        "uncertainty": column("What is missing or doubtful", fired, *doubts),
        "policy_decisions": column(
            "What each R-rule decided", *reads(rule.when for rule in declared.rules)
        ),
        "forced_action": column("The action that an R-rule forces", fired),
        "capped_confidence": column("The most confidence that the R-rules allow", fired),
        "action": column("The action proposed", f"{name}.forced_action", *matrix),
        "action_detail": column("The action's particulars", fired, *matrix),
        "confidence": column("How sure the proposal is", coverage, f"{name}.capped_confidence"),
        "rationale": column("The findings behind the proposal", *of(name, ("bands", "status"))),
        "unforced_action": column("The action if the escalation is overridden", fired, *matrix),
        "unforced_detail": column("That action's particulars", fired, *matrix),
        "unforced_confidence": column("That action's confidence", coverage, fired),
    }


def _chosen(description: str, *names: str) -> Column:
    return column(description, *(f"{each}.{name}" for each in DOMAINS for name in names), _TYPED)


_ESCALATED = ("proposals.escalation", "proposals.overridden_causes")
PROPOSALS = {
    "domain": column("The domain"),
    "author": column("Who proposed: default or agent", _TYPED, "proposals.set_aside"),
    "proposal_id": column("The id of an agent's proposal", _TYPED),
    "action": _chosen("The action proposed", "action", "unforced_action"),
    "action_detail": _chosen("The action's particulars", "action_detail", "unforced_detail"),
    "confidence": _chosen("How sure the proposal is", "confidence", "unforced_confidence"),
    "rationale": _chosen("The findings behind the proposal, or an agent's words", "rationale"),
    "uncertainty": _chosen("What is missing or doubtful", "uncertainty"),
    "set_aside": _chosen("Why an agent's proposal fell", "forced_action", "capped_confidence"),
    "overridden_causes": column("The causes that the person overrode that day", _TYPED),
    "escalation": column("The R-rule that escalated", "proposals.policy_decisions"),
    "escalation_state": column("Whether it is enforced or overridden", *_ESCALATED),
    "escalation_cause": column("Its cause, unless that is overridden", *_ESCALATED),
}


def breakers(settings: Settings) -> Columns:
    gauges = {trips(name, each): each for name, each in settings.enabled_breakers().items()}
    exits = (exit_text(each, gauge, settings) for gauge, each in gauges.items())
    told = {name for text in exits for name in text.meta.root_names()}
    which = "breakers.breaker"
    return {
        "breaker": column("The breaker that tripped", *_read_by(*gauges)),
        "state": column(
            "Enforced, lifted, overridden or advisory", which, "breakers.lifted_by", _TYPED
        ),
        "authority": column("What may set it aside", which),
        "cause": column("The cause that an override names", which),
        "metric": column("The signal that it watches", which),
        "reading": column("That signal's value", which),
        "operator": column("How the reading is compared", which),
        "threshold": column("The line that was crossed", which),
        "origin": column("Whether that line is the default, personal or set", which),
        "lifted_by": column(
            "The HRV that lifted it",
            which,
            *_read_by(LIFTS),
            "snapshot.race_day",
            "snapshot.hrv_ms",
            "snapshot.hrv_baseline",
        ),
        "ceilings": column("The most that each domain may do", "breakers.state"),
        "recommended_ceilings": column("The ceilings that it only advises", "breakers.state"),
        "advice": column("What it advises", which),
        "own_exit": column("Its exit in the words of the settings, if they give any", which),
        "or_full_nights": column(
            "The full nights that would end it too",
            which,
            *of("snapshot", ("own_full_nights_streak", "good_nights_streak")),
        ),
        "deep_work_hours": column(
            "The most deep work that it advises, to somebody who logs any",
            which,
            *of("snapshot", ("deep_work_days_28d", "deep_work_hours")),
        ),
        "exit": column(
            "What would end it",
            which,
            *(
                f"{'thresholds' if name in THRESHOLDS else 'snapshot'}.{name}"
                for name in sorted(told)
            ),
        ),
    }


def synthesis(settings: Settings) -> Columns:
    changed = (*of("synthesis", ("firings", "ceiling", "ceiling_by")), "breakers.authority")
    votes = ("synthesis.vote", "synthesis.voting_sport", "breakers.ceilings")
    plan = "snapshot.planned_session_type"
    return {
        "planned_action": column("The action before synthesis", "proposals.action"),
        "planned_detail": column("Its particulars", "proposals.action_detail"),
        "planned_confidence": column("Its confidence", "proposals.confidence"),
        "action": column("The plan's action", "proposals.action", *changed),
        "action_detail": column("Its particulars", "proposals.action_detail", *changed),
        "confidence": column("How sure the plan is", "proposals.confidence", *changed),
        "firings": column(
            "The cross-domain rules that fired, and what each changed",
            *of("proposals", ("action", "status", "status_of_known", "overridden_causes")),
            *_read_by(*x_rules.conditions(settings), MEASURED, CHECKED_IN),
            *("synthesis.ceiling", "snapshot.race_day", plan),
        ),
        "ceiling": column("The most that the breakers allow", "breakers.ceilings"),
        "ceiling_by": column(
            "The breaker that set the ceiling", "breakers.breaker", "breakers.ceilings"
        ),
        "changed_by": column("The rule that changed the action", *changed),
        "vote": column(
            "The domain's say in the verdict",
            *of("synthesis", ("action", "action_detail", "voting_sport")),
            "proposals.escalation_cause",
            *_read_by(*verdict.CONDITIONS),
        ),
        "verdict": column("The day's verdict", *votes),
        "verdict_basis": column("What the verdict rests on", *votes),
        "decided_by": column(
            "The rule or the status that held the day back", "proposals.escalation", *votes
        ),
        "allows": column(
            "The most that the day allows: any, less_work, tempo, easy, mobility, walk or nothing",
            *of("synthesis", ("verdict", "verdict_basis", "vote", "action", "endurance_action")),
            *of("synthesis", ("firings", "ceiling", "endurance_vote", "endurance_concerns")),
            *of("proposals", ("author", "concerns")),
            *_read_by(*allowance.CONDITIONS),
        ),
        "most_minutes": column(
            "The longest that an eased session may be", "synthesis.vote", "synthesis.action_detail"
        ),
        "tonight": column(
            "On sleep's row: the bedtime, the nap and the week's goal",
            *of("synthesis", ("action", "firings")),
            *of("snapshot", tonight.SIGNALS_READ),
            "breakers.cause",
        ),
        "voting_sport": column(
            "The sport that the day's plan names", *of("snapshot", verdict.SIGNALS_READ)
        ),
    }


REVIEW = {
    "recommendation_id": column("The issued recommendation"),
    "daily_plan_id": column("The plan that it belongs to"),
    "domain": column("Its domain"),
    "action": column("The action as issued"),
    "confidence": column("The confidence as issued"),
    "review_event_id": column("Its review"),
    "review_at": column("When the review is due"),
    "superseded": column("Whether a later plan replaced it"),
    "outcome_id": column("The outcome's id in the journal", "intake.entry_id"),
    "followed_recommendation": column("Whether the person followed it", _TYPED),
    "self_reported_improvement": column("Whether they felt better for it", _TYPED),
    "completed": column("Whether they finished the session", _TYPED),
    "reconstructed_action": column("What the rules make of that day now", "synthesis.action"),
}

_STATE = "insights.kind"
INSIGHTS = {
    "id": column("The kind and the day", _STATE),
    "kind": column(
        "The state that holds",
        *("recovery.resting_hr_band", "breakers.breaker", "breakers.state"),
        *of("snapshot", insight_score.SIGNALS_READ),
        *of("snapshot", ("hrv_z_30d", "resting_hr_z_30d", "sleep_z_30d", "load_z_30d")),
        *of("snapshot", ("sleep_deep_z_30d", "sleep_rem_z_30d", "sleep_light_z_30d")),
        *of("snapshot", ("resting_hr_trend_sd", "hr_recovery_rank", "own_short_nights_streak")),
    ),
    "categories": column("The sharing switches over it", _STATE, "snapshot.load_is_estimated"),
    "what": column("The state, in a sentence", _STATE),
    "why": column("Why it matters", _STATE),
    "when": column("The time that it speaks of", _STATE),
    "citation": column("The source for why", _STATE),
    "requires_caveat": column("Whether it must be told with the caveat", _STATE),
    "notable": column("Whether it is worth telling unasked", _STATE),
    "direction": column("Above, below or usual", _STATE),
    "deviation_sd": column("The distance from the baseline, in standard deviations", _STATE),
    "score": column("The recovery score, out of 100", _STATE),
}
