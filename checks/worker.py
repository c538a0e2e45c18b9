"""The process that runs Great Expectations: pickled requests in, pickled answers out."""

import gc
import math
import os
import pickle
import queue
import sys
import threading
from typing import Any, BinaryIO

from checks import trimmed_import
from checks.suites import Columns, Expectation, Suite
from checks.validator import EXAMPLES, Breach


class Engine:
    def __init__(self) -> None:
        import great_expectations as gx
        from great_expectations.data_context.types.base import ProgressBarsConfig

        # Any other mode looks for cloud settings first.
        context = gx.get_context(mode="ephemeral")
        context.variables.progress_bars = ProgressBarsConfig(globally=False)
        asset = context.data_sources.add_pandas("memory").add_dataframe_asset("table")
        self._whole = asset.add_batch_definition_whole_dataframe("whole")

    def breaches(self, suite: Suite, columns: Columns) -> list[Breach]:
        import pandas as pd

        # As objects, so that pandas turns no 1 into True and no True into 1.0.
        values = {name: [_comparable(value) for value in held] for name, held in columns.items()}
        table = pd.DataFrame(values, dtype=object)
        found = (self._breach(expectation, table) for expectation in suite.expectations)
        return [breach for breach in found if breach]

    def _breach(self, expectation: Expectation, table: Any) -> Breach | None:
        import great_expectations.expectations as library

        if expectation.where:
            table = table[table[expectation.where[0]] == expectation.where[1]]
        about_nulls = "Null" in expectation.kind
        if not about_nulls and table[expectation.column].isna().all():
            return None  # the library would skip every row, and take its time over it
        arguments = expectation.arguments
        if "column_list" not in arguments:
            arguments = arguments | {"column": expectation.column}
            table = table[[expectation.column]]
        built = getattr(library, expectation.kind)(**arguments)
        batch = self._whole.get_batch({"dataframe": table})
        if batch.validate(built, result_format="BOOLEAN_ONLY").success:
            return None
        failed = batch.validate(built, result_format="COMPLETE")
        if "unexpected_index_list" not in failed.result:
            raise ValueError(f"{expectation.column} holds values that cannot be compared")
        rows = failed.result["unexpected_index_list"]
        return Breach(expectation, failed.result["unexpected_count"], rows[:EXAMPLES])


def _comparable(value: object) -> object:
    """To pandas NaN is a missing value, which would pass."""
    return math.inf if isinstance(value, float) and math.isnan(value) else value


def _listen(source: BinaryIO, requests: queue.Queue[tuple[Suite, Columns]]) -> None:
    """Ends the process, even in mid-import, once the parent's end of the pipe has closed."""
    try:
        while True:
            requests.put(pickle.load(source))
    finally:
        os._exit(0)


def main() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    requests: queue.Queue[tuple[Suite, Columns]] = queue.Queue()
    source = os.fdopen(os.dup(0), "rb")
    threading.Thread(target=_listen, args=(source, requests), daemon=True).start()
    gc.disable()  # the process is short, and collecting takes a fifth of the import
    trimmed_import.install()
    engine = Engine()
    while True:
        request = requests.get()
        answer: list[Breach] | str
        try:
            answer = engine.breaches(*request)
        except Exception as error:
            answer = f"{type(error).__name__}: {error}"
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    main()
