"""`hai import` of an invented Apple Health export, against a bare `iterparse` pass over it.

Run as `python -m benchmarks.apple_export [MEGABYTES]`.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from pathlib import Path

_BARE_PASS = """
import sys
from xml.etree.ElementTree import iterparse
for _, element in iterparse(sys.argv[1]):
    element.clear()
"""
_DEVICE = (
    "&lt;&lt;HKDevice: 0x280000000&gt;, name:{0}, manufacturer:Apple Inc., model:{0}, "
    "hardware:{0}6,1, software:10.1&gt;"
)
_MOTION = '\n  <MetadataEntry key="HKMetadataKeyHeartRateMotionContext" value="1"/>\n '
# Type, unit, source, records a day, lowest and highest value.
_QUANTITIES = (
    ("HeartRate", "count/min", "Watch", 300, 50, 160),
    ("ActiveEnergyBurned", "kcal", "Watch", 260, 1, 9),
    ("DistanceWalkingRunning", "m", "Watch", 100, 5, 300),
    ("StepCount", "count", "Watch", 70, 5, 300),
    ("StepCount", "count", "iPhone", 40, 5, 400),
    ("HeartRateVariabilitySDNN", "ms", "Watch", 6, 40, 90),
    ("RestingHeartRate", "count/min", "Watch", 1, 48, 56),
    ("DietaryProtein", "g", "iPhone", 4, 20, 40),
)


def measure(megabytes: int = 1024) -> dict[str, float]:
    """Both are timed as whole processes; the import includes the plans for every day."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "export.xml"
        days = write_export(path, megabytes)
        environ = {name: value for name, value in os.environ.items() if not name.startswith("HAI_")}
        environ["HAI_HOME"] = str(Path(folder) / "home")
        bare_s, bare_cpu_s, _ = _run(["-c", _BARE_PASS, str(path)], environ)
        ours_s, ours_cpu_s, peak_mb = _run(["-m", "health_assets", "import", str(path)], environ)
        return {
            "megabytes": round(path.stat().st_size / 2**20),
            "days": days,
            "iterparse_s": round(bare_s, 2),
            "import_s": round(ours_s, 2),
            "ratio": round(ours_s / bare_s, 2),
            "cpu_ratio": round(ours_cpu_s / bare_cpu_s, 2),
            "peak_memory_mb": round(peak_mb),
        }


def write_export(path: Path, megabytes: int) -> int:
    """Writes days, newest first, until the size is reached. Returns how many."""
    rng = random.Random(0)
    newest = datetime.combine(date.today() - timedelta(2), datetime.min.time())
    days = 0
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<HealthData locale="en_GB">\n')
        while file.tell() < megabytes * 2**20:
            file.writelines(_day(newest - timedelta(days), rng))
            days += 1
        file.write("</HealthData>\n")
    return days


def _day(midnight: datetime, rng: random.Random) -> Iterator[str]:
    for kind, unit, source, count, low, high in _QUANTITIES:
        inside = _MOTION if kind == "HeartRate" else ""
        for n in range(count):
            times = _times(midnight + timedelta(seconds=n * 86_400 // count), 4)
            yield (
                f' <Record type="HKQuantityTypeIdentifier{kind}" sourceName="{source}" '
                f'sourceVersion="10.1" device="{_DEVICE.format(source)}" unit="{unit}" {times} '
                f'value="{rng.randint(low, high)}">{inside}</Record>\n'
            )
    for n in range(rng.randint(20, 25)):
        stage = rng.choice(["AsleepCore"] * 6 + ["AsleepDeep", "AsleepREM"] * 2 + ["Awake"])
        yield (
            ' <Record type="HKCategoryTypeIdentifierSleepAnalysis" sourceName="Watch" '
            f"{_times(midnight + timedelta(minutes=20 * n - 60), 20)} "
            f'value="HKCategoryValueSleepAnalysis{stage}"/>\n'
        )
    yield (
        ' <Workout workoutActivityType="HKWorkoutActivityTypeRunning" duration="40" '
        'durationUnit="min" totalDistance="7" totalDistanceUnit="km" '
        f"{_times(midnight + timedelta(hours=17), 40)}/>\n"
    )


def _times(start: datetime, minutes: int) -> str:
    end = start + timedelta(minutes=minutes)
    return f'creationDate="{end} +0000" startDate="{start} +0000" endDate="{end} +0000"'


def _run(arguments: list[str], environ: dict[str, str]) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes of one Python process."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], env=environ, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak_mb


if __name__ == "__main__":
    print(json.dumps(measure(*map(int, sys.argv[1:2])), indent=2))
