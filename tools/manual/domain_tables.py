"""A domain's section of the page on the rules."""

from collections.abc import Iterator

from domains.conditions import Condition
from domains.model import PRODUCT_DEFAULT, Advice, Domain, Reading, Rule
from domains.settings import DomainSettings, setting
from tools.manual.markdown import blocks, code, table


def section(domain: Domain, settings: DomainSettings) -> str:
    bands = (*domain.bands, domain.coverage)
    cited = [f"{code(b.name)}: {b.citation}." for b in bands if b.citation != PRODUCT_DEFAULT]
    return blocks(
        f"## {domain.name.capitalize()}",
        domain.description,
        "\n".join(f"- {code(m.name)}: {m.description}." for m in domain.measures),
        f"### {domain.name.capitalize()} bands",
        f"Settings are under `classify.{domain.name}`. {' '.join(cited)}",
        table(("Band", "Value", "When", "Setting"), _band_rows(domain, settings)),
        f"### {domain.name.capitalize()} status and score",
        table(("Status", "When"), ((name, when.words(settings)) for name, when in domain.statuses)),
        f"Penalties are under `{domain.penalty_table}`.",
        table(("Penalty", "Default", "When"), _penalty_rows(domain, settings)),
        f"### {domain.name.capitalize()} R-rules",
        table(
            ("Rule", "When", "Effect", "Setting"),
            (
                (code(r.id), r.when.words(settings), _effect(r), code(*r.when.setting_keys()))
                for r in domain.rules
            ),
        ),
        f"### {domain.name.capitalize()} actions",
        table(
            ("When", "Action", "Detail"),
            ((row.when.words(settings), code(row.action), _detail(row)) for row in domain.matrix),
        ),
        f"### {domain.name.capitalize()} uncertainty",
        table(("Token", "When"), ((code(d.token), d.when.words(settings)) for d in domain.doubts)),
    )


def _band_rows(domain: Domain, settings: DomainSettings) -> Iterator[tuple[str, ...]]:
    def keys(when: Condition) -> str:
        return code(*(key.removeprefix(f"classify.{domain.name}.") for key in when.setting_keys()))

    for band in (*domain.bands, domain.coverage):
        for index, (value, when) in enumerate(band.cases):
            yield "" if index else code(band.name), value, when.words(settings), keys(when)


def _penalty_rows(domain: Domain, settings: DomainSettings) -> Iterator[tuple[str, ...]]:
    for key, when in domain.penalties.items():
        yield (
            code(key),
            f"{setting(settings, f'{domain.penalty_table}.{key}'):g}",
            when.words(settings),
        )


def _effect(rule: Rule) -> str:
    effects = (
        rule.forces and f"forces {code(rule.forces)}",
        rule.reason_token and f"gives the reason {code(rule.reason_token)}",
        rule.lifts_block and "lifts the deferral",
        rule.caps_at and f"caps confidence at {rule.caps_at}",
        rule.token and f"adds {code(rule.token)}",
    )
    return "; ".join(effect for effect in effects if effect)


def _detail(advice: Advice) -> str:
    return ", ".join(
        f"{code(key)}: {'the reading' if isinstance(value, Reading) else value}"
        for key, value in advice.detail.items()
    )
