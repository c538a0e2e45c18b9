"""Every kind of rule in one shape, so that they can be counted alike."""

import polars as pl

from synthesis.ladders import LADDERS


def firings(
    proposals: pl.DataFrame, breakers: pl.DataFrame, synthesis: pl.DataFrame
) -> pl.DataFrame:
    """A row for each date and rule that fired: state, the domains it met, and `changed_action`.

    The state is enforced, lifted, overridden or advisory.
    """
    rule_id = pl.col("rule_id")
    escalated = (rule_id == pl.col("escalation")).fill_null(False)
    of_domains = (
        proposals.lazy()
        .select("date", "domain", "policy_decisions", "escalation", "escalation_state")
        .explode("policy_decisions")
        .unnest("policy_decisions")
        .filter(pl.col("decision") != "allow")
        .select(
            "date",
            "rule_id",
            "domain",
            state=pl.when(escalated).then("escalation_state").otherwise(pl.lit("enforced")),
            forces=escalated & (pl.col("escalation_state") == "enforced"),
        )
    )
    across = (
        synthesis.lazy()
        .select("date", "domain", "firings")
        .explode("firings")
        .unnest("firings")
        .drop_nulls("rule_id")
        .select(
            "date",
            "rule_id",
            "domain",
            state=pl.col("state").replace({"applied": "enforced", "outranked": "enforced"}),
            forces=pl.lit(False),
        )
    )
    tripped = pl.concat(
        breakers.lazy().select(
            "date", rule_id="breaker", domain=pl.lit(domain), state="state", forces=pl.lit(False)
        )
        for domain in LADDERS
    )
    final = synthesis.lazy().select("date", "domain", "changed_by")
    decided = (pl.col("changed_by") == rule_id) | (
        pl.col("forces") & pl.col("changed_by").is_null()
    )
    return (
        pl.concat([of_domains, across, tripped])
        .join(final, on=("date", "domain"), how="left", maintain_order="left")
        .group_by("date", "rule_id", maintain_order=True)
        .agg(pl.col("state").first(), domains="domain", changed_action=decided.any())
        .sort("date", maintain_order=True)
        .collect()
    )


def has_data() -> pl.Expr:
    """Whether a snapshot's day holds any evidence of its own."""
    return pl.col("field_sources").fill_null("{}") != "{}"
