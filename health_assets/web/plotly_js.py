"""The chart library, served from the plotly package without importing it."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path


def script_path() -> Path:
    package = find_spec("plotly")
    assert package and package.origin
    return Path(package.origin).parent / "package_data" / "plotly.min.js"


@cache
def map_style_ids() -> list[str]:
    """Plotly adds inline styles for maps, which our policy refuses, unless these ids are taken."""
    found = re.findall(rb'getElementById\("([0-9a-f]{64})"\)', script_path().read_bytes())
    return [name.decode() for name in found]
