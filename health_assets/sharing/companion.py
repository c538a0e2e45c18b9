"""Answers a companion's questions from facts held in memory, under the policy of the moment."""

import logging
import threading
from contextlib import suppress
from datetime import timedelta

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.settings.model import Settings
from health_assets.sharing.evidence import input_state
from health_assets.sharing.facts import Facts, read_facts
from health_assets.sharing.gate import Answer, Draft, Refusal, gate, settings_in_force
from health_assets.sharing.questions import QUESTIONS, Question

_PREVIEW_DAYS = 28
log = logging.getLogger(__name__)


class Companion:
    """The facts follow the raw files, journal and settings, and not the tables made from them.

    So a backfill, which rewrites the tables under the home's lock, does not hold up an answer.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self._held: tuple[object, Facts] | None = None
        self._reading = threading.Lock()
        self._first_mention = True

    def answer(self, question: Question) -> Answer:
        """Raises nothing but `Refusal`."""
        draft = self._draft(question)
        # Read again, since the user may have switched something off while the facts were read.
        answer = gate(settings_in_force(self._home).share, draft, first=self._first_mention)
        self._first_mention &= not draft.proactive
        return answer

    def catch_up(self) -> None:
        """Read what has changed now, so that the next question need not."""
        with suppress(Refusal):
            self._facts(settings_in_force(self._home))

    def _draft(self, question: Question) -> Draft:
        settings = settings_in_force(self._home)
        return question.draft(self._facts(settings), settings.insights)

    def _facts(self, settings: Settings) -> Facts:
        try:
            with self._reading:
                day = clock.today(self._home)
                inputs = input_state(self._home, settings, day), settings.share.shared()
                if self._held is None or self._held[0] != inputs:
                    self._held = inputs, read_facts(self._home, settings, day)
                return self._held[1]
        except Exception as error:
            # The cause may quote a file or a value, and a client may show standard error too.
            log.debug("Reading failed: %s", type(error).__name__)
            raise Refusal(
                "The data cannot be read just now. The user can see why with `hai insights`."
            ) from None


def preview(home: Home) -> dict[str, Answer]:
    """What each tool would answer now: the summary as proactive, the range as the last 4 weeks."""
    today, companion = clock.today(home), Companion(home)
    arguments: dict[str, dict[str, object]] = {
        "get_today_summary": {"proactive": True},
        "query_hrv_window": {"start": today - timedelta(_PREVIEW_DAYS - 1), "end": today},
    }
    return {
        name: companion.answer(question(**arguments.get(name, {})))
        for name, question in QUESTIONS.items()
    }
