import re

import pytest

from health_assets.reports import research


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ("sleep_debt", ["sleep_need", "sleep_loss"]),
        ("protein_ratio_strength", ["protein"]),
        ("body_battery", ["body_battery", "hrv_baseline", "self_report"]),
        ("ACWR", ["acwr"]),
        ("sleep", ["sleep_need", "sleep_loss", "sleep_regularity"]),
    ],
)
def test_a_topic_is_found_by_name_alias_or_word(hai, asked, found):
    reply = hai("research", "search", "--topic", asked).json
    assert [source["source_id"] for source in reply["sources"]] == found
    assert reply["abstain_reason"] is None


def test_an_unknown_topic_lists_the_known_ones(hai):
    reply = hai("research", "search", "--topic", "astrology").json
    assert reply["sources"] == []
    assert ", ".join(hai("research", "topics").json["topics"]) in reply["abstain_reason"]


def test_second_hand_figures_and_what_was_seen_are_marked(hai):
    text = " ".join(hai("research", "search", "--topic", "acwr", "--text").out.split())
    assert "Second-hand, not checked in the source: The usual bands" in text
    assert str(research.reference("lolli_2019")).endswith("(opening text seen)")


def test_the_topics_cite_exactly_the_vetted_works(shared):
    on_coaching = (shared / "coach.md").read_text().partition("## Evidence")[2]
    vetted = (shared / "science.md").read_text() + on_coaching
    listed = set(re.findall(r" (10\.\d+/\S+) \[", vetted))
    assert {work.doi for topic in research.topics() for work in topic.references} - {None} == listed
