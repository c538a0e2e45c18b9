"""What several pages ask of the history."""

from datetime import date

from health_assets import clock
from health_assets.store.database import Store


def evidence_span(store: Store) -> tuple[date, date] | None:
    """The first day with evidence, and the last with a reading (else with any evidence)."""
    (row,) = store.rows(
        "SELECT min(date) AS first, "
        "coalesce((SELECT max(last_reading_date) FROM snapshot), max(date)) AS last "
        "FROM clean WHERE field_sources <> '{}'"
    )
    return (row["first"], row["last"]) if row["first"] else None


def verdicts(store: Store, first: date, last: date) -> dict[date, str | None]:
    """As each day's own page has it: a past day keeps the verdict that was issued."""
    rows = store.rows(
        "SELECT date, if(issued.date IS NULL, now.verdict, issued.verdict) AS call FROM snapshot "
        "LEFT JOIN (SELECT DISTINCT date, verdict FROM synthesis) AS now USING (date) "
        "LEFT JOIN (SELECT date, arg_max_null(verdict, seq) AS verdict FROM issued_plans "
        "WHERE date < ? GROUP BY date) AS issued USING (date) "
        "WHERE date BETWEEN ? AND ? ORDER BY date",
        clock.today(store.home),
        first,
        last,
    )
    return {row["date"]: row["call"] for row in rows}
