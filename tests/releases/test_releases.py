"""Every release's home and backup open whole. Later releases may add keys, and drop none."""

import json
import shutil
from pathlib import Path

import pytest

from health_assets import __version__
from tests.health_assets.survival.homes import NOTE, faults

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/read.json"))


def kept_of(found, expected):
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: kept_of(found[key], expected[key]) for key in expected if key in found}
    if isinstance(expected, list) and isinstance(found, list):
        return [kept_of(*pair) for pair in zip(found, expected, strict=True)]
    return found


def test_this_release_has_left_a_home():
    assert __version__ in [release.name for release in RELEASES]


@pytest.mark.parametrize("way", ["home", "backup"])
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_what_a_release_stored_opens_whole(hai, home, release, way):
    if way == "home":
        home.root.mkdir(mode=0o700)
        shutil.unpack_archive(release / "home.tar.xz", home.root, filter="data")
    else:
        assert hai("restore", release / "backup.zip").code == 0
    for line, expected in json.loads((release / "read.json").read_text()).items():
        assert kept_of(hai(*line.split(), "--json").json, expected) == expected, line
    assert hai(*NOTE).code == 0
    assert faults(hai) == {}
