"""The questions of `hai init` on a terminal, which end with tomorrow's plan arranged.

Each part is skipped if it is set up already, and one that fails stops no other.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from health_assets.actions import first_run, notify
from health_assets.actions.first_run import SKIPPED, Step
from health_assets.actions.schedule import standing, timer
from health_assets.base import credentials
from health_assets.base.home import Home
from health_assets.base.output import say
from health_assets.ingest.files import import_drop_folder
from health_assets.ingest.live import asking
from health_assets.ingest.live.accounts import connect
from health_assets.settings.edit import change
from health_assets.settings.load import load_settings
from sources.accounts import ACCOUNTS
from sources.errors import HaiError, InputError

DIRECT, INTERVALS = "Directly", "Through intervals.icu"
AUTO_EXPORT, EXPORTS = "By Health Auto Export", "From exports that you make"
# How each device's night arrives. intervals.icu's are the devices that its API has wellness for.
ROUTES = {
    "Garmin": (DIRECT, INTERVALS),
    "Oura": (DIRECT, INTERVALS),
    "Apple Watch": (AUTO_EXPORT,),
    **dict.fromkeys(("WHOOP", "Polar", "COROS", "Suunto", "Amazfit", "Huawei"), (INTERVALS,)),
    "Fitbit": (EXPORTS,),
    "Samsung": (EXPORTS,),
}
_NOTHING = "Nothing, or something else"
_AUTO_EXPORT = """\
Your night arrives through the iPhone app Health Auto Export, whose automations are paid.
  1. In the app, add an automation that writes JSON to iCloud Drive or Dropbox.
  2. Choose sleep analysis, heart rate variability and resting heart rate, at least.
  3. Keep that folder downloaded on this machine.
For your history, `hai import` the export of Apple's Health app."""


def arrange(home: Home) -> dict[str, Step]:
    """The steps are said as they happen, so they carry no message."""
    steps = {}
    for name, part in (("route", _route), ("schedule", _schedule), ("notify", _message)):
        try:
            step = part(home)
        except HaiError as error:
            step = Step("failed", f"{error.message}\n`hai init` asks this again.")
        if step.message:
            say(step.message)
        steps[name] = Step(step.status)
    return steps


def _route(home: Home) -> Step:
    if credentials.configured(home) or load_settings(home).pull.drop_folder:
        return Step("already_present")
    device = _chosen("What do you wear at night?", [*ROUTES, _NOTHING])
    if device not in ROUTES:
        return Step(
            "skipped",
            "A check-in is enough for a plan: `hai intake readiness --help`. "
            "`hai import FILE` reads an export, or a spreadsheet of your own.",
        )
    walks: dict[str | None, Callable[[], Step]] = {
        DIRECT: partial(_sign_in, home, device.lower()),
        INTERVALS: partial(_through_intervals, home, device),
        AUTO_EXPORT: partial(_folder, home, _AUTO_EXPORT),
        EXPORTS: partial(
            _folder,
            home,
            f"{device}'s night does not arrive by itself. Save its exports in one folder, which "
            "each run reads, and check in on the mornings between.",
        ),
        None: lambda: SKIPPED,
    }
    routes = ROUTES[device]
    return walks[
        _chosen(f"How should {device}'s data come?", routes) if routes[1:] else routes[0]
    ]()


def _through_intervals(home: Home, device: str) -> Step:
    say(
        f"{device}'s night arrives through intervals.icu, which is free.\n"
        f"  1. At https://intervals.icu/settings, connect {device} and turn on its wellness data.\n"
        "  2. On that page, under Developer Settings, make an API key."
    )
    return _sign_in(home, "intervals_icu")


def _sign_in(home: Home, source: str) -> Step:
    account = ACCOUNTS[source]
    if not asking.agrees(f"Connect {account.label} now?"):
        return Step("skipped", f"When you are ready: `hai {account.command}`.")
    say(connect(home, account, None, None, account.redirect_port).message)
    say("Fetching your history...")
    return first_run.first_pull(home, None)


def _folder(home: Home, advice: str) -> Step:
    say(advice)
    while typed := asking.line("That folder's path (Enter to skip):"):
        # A folder dragged into a terminal comes in quotes, or with its spaces escaped.
        folder = Path(typed.strip("'\"").replace("\\ ", " ").replace("\\~", "~")).expanduser()
        if folder.is_dir():
            change(home, {"pull": {"drop_folder": str(folder.absolute())}})
            found = import_drop_folder(home, load_settings(home)).as_text()
            return Step("configured", found or "It has no files yet. Each run looks there.")
        say(f"There is no folder {folder}.")
    return Step("skipped", "When you are ready: `hai config set pull.drop_folder PATH`.")


def _schedule(home: Home) -> Step:
    if standing.standing(home).next_run:
        return Step("already_present")
    at = load_settings(home).schedule
    if not asking.agrees("\nMake your plan each morning, without typing?"):
        return Step("skipped", "When you are ready: `hai schedule install`.")
    while typed := asking.line(f"From what time? [{at.hour:02}:{at.minute:02}]"):
        hour, _, minute = typed.partition(":")
        try:
            change(home, {"schedule": {"hour": int(hour), "minute": int(minute or 0)}})
            break
        except (ValueError, InputError):
            say("Give a time of day, such as 6:30.")
    return Step("configured", standing.install(home))


def _message(home: Home) -> Step:
    if credentials.is_configured(home, notify.ADDRESS):
        return Step("already_present")
    if not asking.agrees("\nSend the day's call and session to your phone, with no readings?"):
        return Step("skipped", "When you are ready: `hai notify add`.")
    say(f"ntfy, Signal, Telegram and e-mail all work. An address looks like {notify.EXAMPLES}.")
    notify.add(home, asking.ask("Address (not shown)", "", hidden=True))
    needs = "" if timer.of(home).path.exists() else " The plan's own needs `hai schedule install`."
    return Step("configured", notify.test(home) + needs)


def _chosen(question: str, choices: Sequence[str]) -> str | None:
    """By number or by name. None if nothing is typed."""
    say("\n".join(["", question, *(f"  {n:>2}. {each}" for n, each in enumerate(choices, 1))]))
    while typed := asking.line("Number or name (Enter to skip):").lower():
        for number, choice in enumerate(choices, 1):
            if typed == str(number) or (len(typed) > 2 and typed in choice.lower()):
                return choice
    return None
