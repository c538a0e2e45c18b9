from datetime import date, timedelta

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from health_assets.base.home import Home
from health_assets.store import stamp, tables
from health_assets.store.database import open_store
from health_assets.store.stamp import Stamp

START = date(2020, 1, 1)
STEP = st.tuples(st.sampled_from([50, 500, 500, 501, 530]), st.sampled_from([None, 0, 480, 499]))


def frame(days, odd_day=None):
    numbers = range(days)
    return pl.DataFrame(
        {
            "date": [START + timedelta(n) for n in numbers],
            "tokens": [["odd"] if n == odd_day else [] for n in numbers],
        },
        schema_overrides={"tokens": pl.List(pl.String)},
    )


def write(store, new):
    with tables.writing(store) as writer:
        writer.write("t", new, "key", tables.digest(new))


@settings(max_examples=30)
@given(st.lists(STEP, min_size=3, max_size=8))
def test_a_table_holds_what_was_last_written_however_little_is_rewritten(tmp_path_factory, steps):
    with open_store(Home.at(tmp_path_factory.mktemp("tables"))) as store:
        for step in steps:
            write(store, frame(*step))
            assert tables.read(store, "t").equals(frame(*step))


def test_settled_days_are_left_in_place(home):
    with open_store(home) as store:
        write(store, frame(500))
        store.db.execute("UPDATE t SET tokens = ['marked']")
        write(store, frame(499))
        first, *_, last = tables.read(store, "t")["tokens"].to_list()
    assert (first, last) == (["marked"], [])


def test_only_a_change_makes_the_tables_stale_and_a_dropped_table_returns(home):
    with open_store(home) as store:
        write(store, frame(5))
        stamp.save(store, Stamp("fresh", 0))
        write(store, frame(5))
        assert stamp.saved(store)
        store.db.execute("DROP TABLE t")
        assert tables.records(store) == {}
        write(store, frame(5))
        assert (stamp.saved(store), tables.read(store, "t").height) == (None, 5)
