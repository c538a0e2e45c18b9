import re
from pathlib import Path

import pytest

from sources.fields import FIELDS
from synthesis.rulebook import rules
from synthesis.settings import SynthesisSettings
from tools.manual.__main__ import PAGES, render, write_pages
from tools.manual.markdown import table

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize("name", PAGES)
def test_the_page_in_docs_is_current(name):
    stale = "run `python -m tools.manual docs`"
    assert (DOCS / name).read_text(encoding="utf-8") == render(name), stale


def test_every_page_is_written(tmp_path):
    write_pages(tmp_path / "new")
    assert {path.name for path in (tmp_path / "new").iterdir()} == set(PAGES)


def test_no_rule_or_column_is_left_out():
    page = render("rules.md")
    assert [r.rule_id for r in rules(SynthesisSettings()) if r.sentence not in page] == []
    assert "| none | `sleep_hours` ≥ 7.5† | `sleep_debt_band.none_min_hours` |" in page
    assert set(re.findall(r"^\| `(\w+)`", render("evidence.md"), re.MULTILINE)) >= set(FIELDS)


def test_links_within_the_rules_page_have_a_heading():
    page = render("rules.md")
    headings = {h.lower().replace(" ", "-") for h in re.findall(r"^#+ (.+)", page, re.MULTILINE)}
    assert set(re.findall(r"\]\(#([\w-]+)\)", page)) <= headings


def test_the_example_cases_pass(hai, tmp_path):
    (tmp_path / "cases.jsonl").write_text(render("rules.md").split("```json")[1].split("```")[0])
    assert hai("eval", "run", "--cases", tmp_path / "cases.jsonl", "--json").json["passed"] == 2


def test_a_bar_stays_inside_its_cell():
    assert table(["a", "b"], [["x|y", None]]).endswith("| x\\|y |  |")
