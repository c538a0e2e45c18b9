"""The page on the rules, with the default of every threshold."""
# ruff: noqa: E501 - a case in the example has to stay on one line

from domains.lines import FOLLOWS
from domains.registry import DOMAINS
from domains.signals.declared import SIGNALS
from domains.vocabulary import DEFER, ESCALATE, REPAY_SLEEP
from health_assets.reports.evaluation.cases import ALSO_CHECKED, REPORTED
from health_assets.reports.evaluation.runner import NUTRITION_TARGETS
from synthesis.breaker_settings import Breaker
from synthesis.breakers import trips
from synthesis.rulebook import rules
from synthesis.settings import SynthesisSettings
from synthesis.verdict import MIN_SPORT_DAYS
from synthesis.x_rules import X_RULES, XRule
from tools.manual import domain_tables
from tools.manual.markdown import blocks, code, table

_INTRO = f"""
# The rules

Each morning's signals go through six domains. Their proposals then meet the
[cross-domain rules](#cross-domain-rules) and the [circuit breakers](#circuit-breakers), and end in
[one verdict](#the-verdict). `hai explain` shows which rules fired on a day. Numbers here are the
defaults: change one with `hai config set KEY VALUE`. One marked † [follows you](#lines-that-follow-you)
once there is enough history.

Domains: {", ".join(f"[{name}](#{name})" for name in DOMAINS)}. For look-up:
[every rule and its source](#rules-and-their-sources), [the signals](#signals), and
[checking the rules](#checking-the-rules).

## How a domain decides

1. **Bands** grade the signals. In the tables of bands, statuses and actions, the first row that
   holds wins. A comparison with a missing signal is false.
2. **Coverage** says how much is known. If it is insufficient, the status is unknown and there is no
   score. Otherwise the score is 1 less the penalties that apply, kept within 0 to 1.
3. **R-rules** may force an action or cap confidence, which binds an agent's proposal too. An
   escalation outranks a deferral.
4. **The action** is the forced one, at low confidence for a deferral and moderate for an
   escalation. Otherwise it comes from the domain's table, at high confidence on full coverage, low
   on insufficient, and else moderate. A cap only lowers confidence.

The plan is the day's [hardest session](calendar.md#sessions). It is **light** if it is rest, or if
it is easy, not ruled out by an injury, and the day has no lifting. No plan is not light. Running and strength read
`sleep_debt_band`, `resting_hr_band` and `recovery_status` from recovery.
"""
_ACROSS = """
## Cross-domain rules

Rules that soften or block meet only hard proposals: the session as planned, or a tempo run, on a
plan that is not light. X5 also meets a moderate lifting load, and spares upper-body and accessory
days. All read the original proposals, and every firing is recorded. In each domain the first block
wins, else X5, else the first softening. X3a gives way to X3b, and X6a to X6b. X9 comes last, after
the breakers, and only adds detail. Settings are under `synthesis.x_rules`.
"""
_BREAKERS = """
## Circuit breakers

An enforced breaker lowers any action above its ceiling to that ceiling. A missing metric trips
nothing. Each is a table `circuit_breakers.ID` in the settings.
"""
_VERDICT = f"""
## The verdict

The verdict is the most cautious vote: **rest**, **easy** or **go**. With no vote it is **no_call**.

- Recovery votes, and so does a breaker's ceiling on recovery.
- One sport votes, if you did it on {MIN_SPORT_DAYS} of the last 28 days and no injury rules it
  out: that of the day's hardest session, or with no plan the one that you did most often. Riding,
  swimming, rowing and walking follow running's rules, on time in place of distance, and vote only
  to make a day easy.
- A session as planned votes go; rest and mobility vote rest. Any other downgrade votes easy, as do
  a session kept conversational and sleep's `{REPAY_SLEEP}`.
- `{ESCALATE}` votes rest for a resting heart rate spike or X6b, and otherwise easy.
- Where recovery has to `{DEFER}`, the readings and the check-in that it
  does have vote in its place. A mild load signal gives way to a `clearly_good_morning`.
- For someone who `usually_has_readings`, a morning with no reading and no check-in is no_call, unless a firm
  alarm holds. Otherwise, with no other vote, a known `acwr_ratio` decides: easy from X3a's line,
  else go.
- A planned rest day is rest. On any other light plan, easy becomes go.
"""
_LINES = """
## Lines that follow you

Each is drawn from earlier days only, unless you set it: see [advice that fits you](advice.md).
"""
_SOURCES = """
## Rules and their sources

A citation backs a rule's idea, not its exact threshold; `hai research` gives each finding's strength
and limits. A product default is our choice, as is every band that cites nothing.
"""
_SIGNALS = """
## Signals

A plan is a morning decision. It reads the night just ended and the check-in, and day totals up to
yesterday. Windows are calendar days. `hai export signals` gives each day's values.
"""
_CHECKING = """
## Checking the rules

`hai eval run --domain NAME` and `hai eval run --synthesis` run the packaged scenarios.
`hai eval run --cases FILE` runs your own, one JSON object a line:

```json
{"id": "short", "kind": "domain", "domain": "sleep", "signals": {"sleep_hours": 5.5}, "expected": {"status": "compromised"}}
{"id": "spike", "kind": "synthesis", "signals": {"acwr_ratio": 1.6}, "proposals": {"running": {"action": "proceed_with_planned_run", "confidence": "high"}}, "expected": {"firings": ["X3b:running"]}}
```

A signal that is left out is unknown, and only what `expected` names is compared. Cases meet the
default settings and no breakers, never your own settings. The command exits 1 if a case fails.
"""


def page() -> str:
    settings = SynthesisSettings()
    breakers = settings.enabled_breakers().items()
    return blocks(
        _INTRO,
        *(domain_tables.section(domain, settings) for domain in DOMAINS.values()),
        _ACROSS,
        table(
            ("Rule", "Says", "Settings", "Tier", "Gives"),
            (_x_rule(rule, settings) for rule in X_RULES.values()),
        ),
        _BREAKERS,
        table(
            ("Breaker", "Trips", "Authority", "Ceilings", "Ceilings when lifted", "Advice"),
            (_breaker(*entry, settings) for entry in breakers),
        ),
        _VERDICT,
        _LINES,
        table(
            ("Setting", "Default", "Your own line", "Then reads"),
            (
                (code(key), _plain(settings.at(key)), each.sentence, each.twin and code(each.twin))
                for key, each in FOLLOWS.items()
            ),
        ),
        _SOURCES,
        table(
            ("Rule", "Slug", "Says", "Cause", "Ends with", "Source"),
            (
                (code(r.rule_id), r.slug, r.sentence, r.cause, r.exit, r.citation)
                for r in rules(settings)
            ),
        ),
        _SIGNALS,
        table(
            ("Signal", "Is", "Unit", "From"),
            ((code(name), s.description, s.unit, code(*s.reads)) for name, s in SIGNALS.items()),
        ),
        _CHECKING,
        _case_terms(),
    )


def _x_rule(rule: XRule, settings: SynthesisSettings) -> tuple[str, ...]:
    name = rule.id.lower()
    keys = getattr(settings.synthesis.x_rules, name, ())
    values = (f"`{name}.{key}` = {_plain(value)}" for key, value in keys)
    gives = (
        f"{domain}: {code(action)}" if action else domain for domain, action in rule.actions.items()
    )
    return rule.id, rule.sentence, "; ".join(values), rule.tier, "; ".join(gives)


def _breaker(name: str, breaker: Breaker, settings: SynthesisSettings) -> tuple[str, ...]:
    ceilings = (
        "; ".join(f"{domain}: {code(action)}" for domain, action in held.items())
        for held in (breaker.binding_ceilings(), breaker.lifted_ceilings)
    )
    return (
        code(name),
        trips(name, breaker).words(settings),
        breaker.authority,
        *ceilings,
        breaker.advice,
    )


def _case_terms() -> str:
    targets = ", ".join(f"`{key}` = {value:g}" for key, value in NUTRITION_TARGETS.items())
    rows = ((kind, code(*keys), code(*ALSO_CHECKED[kind])) for kind, keys in REPORTED.items())
    header = ("Kind", "Reported under `actual`", "May be expected too")
    return blocks(f"Their nutrition targets are {targets}.", table(header, rows))


def _plain(value: str | float | list[str]) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return value if isinstance(value, str) else f"{value:g}"
