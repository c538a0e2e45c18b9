from dataclasses import asdict

from health_assets.base.home import Home
from health_assets.commands.registry import Reply, command, reads
from sources.errors import Exit


@command("schedule install", mutation="writes-file", idempotent="yes", agent_safe=False)
def install(home: Home) -> Reply:
    """Have systemd or launchd run `hai schedule run` each morning. No process of ours stays up.

    Example: hai schedule install
    """
    from health_assets.actions.schedule import standing

    said = standing.install(home)
    return Reply(asdict(standing.standing(home)) | {"message": said}, said)


@reads("schedule status")
def status(home: Home) -> Reply:
    """Show the schedule's last run, its next, and any failure.

    Example: hai schedule status
    """
    from health_assets.actions.schedule.standing import standing

    found = standing(home)
    lines = [found.summary(), *found.faults]
    lines += [] if found.installed else ["`hai schedule install` starts one."]
    lines += [] if found.messages else ["No message is sent. `hai notify add` sets one up."]
    return Reply(asdict(found), "\n".join(lines))


@command("schedule remove", mutation="writes-file", idempotent="yes", agent_safe=False)
def remove(home: Home) -> Reply:
    """Stop this home's timer, and delete its files.

    Example: hai schedule remove
    """
    from health_assets.actions.schedule import timer

    removed = timer.remove(home)
    return Reply({"removed": removed}, "Removed the timer." if removed else "There was no timer.")


@command(
    "schedule run", idempotent="yes-with-supersede", agent_safe=False, also_exits=Exit.TRANSIENT
)
def run(home: Home) -> Reply:
    """Pull, plan today if anything is new, and send the message once. For a timer, or cron.

    Example: hai schedule run
    """
    from health_assets.base.output import say
    from health_assets.orchestration.scheduled import run_morning

    done = run_morning(home)
    for failure in done.failures:
        say(f"hai: {failure}")
    said = "Planned today." if done.outcome == "planned" else "Nothing is new."
    said += " Last night has not arrived." * done.waiting + " Sent the message." * done.messaged
    shown = {"at", "day", "outcome", "waiting", "messaged", "failures"}
    return Reply(done.model_dump(mode="json", include=shown), said)
