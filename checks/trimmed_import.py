"""Makes Great Expectations import only what our suites use. For the worker's process alone.

Its packages import every back end and every expectation, which takes seconds. What we leave out
is a name that raises when used, so a mistake here fails a check and cannot pass one.
"""

import re
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

# The library treats these as optional, and so does pandas.
_ABSENT = ("sqlalchemy", "pyarrow", "pyspark", "boto3", "botocore", "google", "azure", "IPython")

_USED_EXPECTATIONS = (
    "column_values_to_be_between",
    "column_values_to_be_in_set",
    "column_values_to_be_of_type",
    "column_values_to_be_unique",
    "column_values_to_not_be_null",
    "compound_columns_to_be_unique",
)
_LEFT_OUT = re.compile(
    rf"""
    scipy | altair | mistune
    | great_expectations\.(
        expectations\.core\.expect_(?!({"|".join(_USED_EXPECTATIONS)})$)\w+
        | datasource\.fluent\.(fabric | (?!(pandas|invalid)_datasource)\w+_datasource)
        | datasource\.fluent\.data_asset\..+
        | metrics\.(batch | column | column_pair | multi_column | query)(\..+)?
    )
    """,
    re.VERBOSE,
)


def install() -> None:
    sys.modules.update(dict.fromkeys(_ABSENT))  # type: ignore[arg-type]
    sys.meta_path.insert(0, _Finder())


class _Unusable:
    def __init__(self, *_: object, **__: object) -> None:
        raise ImportError(f"{type(self).__name__} was left out by {__name__}")


class _Hollow(ModuleType):
    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        setattr(self, name, made := type(name, (_Unusable,), {}))
        return made


class _Finder(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if _LEFT_OUT.fullmatch(name) else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Hollow(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass
