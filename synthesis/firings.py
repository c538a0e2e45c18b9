"""Every kind of rule in one shape, so that they can be counted alike."""

import polars as pl

_KEYS = ("date", "rule_id", "state")
_ENFORCED = pl.lit("enforced")


def firings(
    proposals: pl.DataFrame, breakers: pl.DataFrame, synthesis: pl.DataFrame
) -> pl.DataFrame:
    """A row for each date and rule that fired: its state, and `changed_action`.

    The state is enforced, lifted, overridden or advisory.
    """
    rule_id, state = pl.col("rule_id"), pl.col("state")
    escalated = (rule_id == pl.col("escalation")).fill_null(False)
    of_domains = (
        proposals.lazy()
        .join(synthesis.lazy().select("date", "domain", "changed_by"), on=("date", "domain"))
        .select("date", "policy_decisions", "escalation", "escalation_state", "changed_by")
        .explode("policy_decisions")
        .unnest("policy_decisions")
        .filter(pl.col("decision") != "allow")
        .with_columns(state=pl.when(escalated).then("escalation_state").otherwise(_ENFORCED))
        .select(
            *_KEYS,
            changed_action=escalated & (state == _ENFORCED) & pl.col("changed_by").is_null(),
        )
    )
    across = (
        synthesis.lazy()
        .select("date", "firings", "changed_by")
        .explode("firings")
        .unnest("firings")
        .drop_nulls("rule_id")
        .with_columns(state=pl.when(state == "overridden").then(state).otherwise(_ENFORCED))
        .select(*_KEYS, changed_action=rule_id.eq_missing(pl.col("changed_by")))
    )
    deciders = synthesis.lazy().select("date", rule_id="changed_by", changed_action=True).unique()
    tripped = (
        breakers.lazy()
        .select("date", rule_id="breaker", state="state")
        .join(deciders, on=("date", "rule_id"), how="left", maintain_order="left")
    )
    return (
        pl.concat([of_domains, across, tripped])
        .group_by("date", "rule_id")
        .agg(state.first(), pl.col("changed_action").any())
        .sort("date", "rule_id")
        .collect()
    )


def has_data() -> pl.Expr:
    """Whether a day of `clean` holds any evidence."""
    return pl.col("field_sources").fill_null("{}") != "{}"
