"""The answer of `hai zones`: the zones and predictions of one day, and what they rest on."""

from dataclasses import asdict, dataclass
from datetime import date

from domains.steps.frame import zones_on
from domains.steps.targets import FEELS
from domains.steps.words import clock, figures, paces
from domains.steps.zones import RACES, Band, Origin, Prediction, Zones
from domains.zones.ability import RUNS_NEEDED
from domains.zones.table import BOUNDS
from health_assets.store import tables
from health_assets.store.database import Store
from sources.sports import TERMS
from sources.units import Units

_LABELS = {
    "max_hr": "Maximum heart rate",
    "threshold_hr": "Threshold heart rate, running",
    "threshold_s_per_km": "Threshold pace",
    "ride_threshold_hr": "Threshold heart rate, riding",
    "ftp_w": "Threshold power (FTP)",
}
_ORIGINS = {
    "set": "from your settings",
    "vendor": "from intervals.icu or Garmin",
    "history": "estimated from your workouts",
}
_TO_SET = (
    'To correct one: `hai config set zones.race "10k 48:30"`, or set zones.threshold_pace, '
    "zones.threshold_hr, zones.ftp_w or profile.max_hr."
)


@dataclass(frozen=True)
class Basis:
    name: str
    value: float
    origin: Origin


@dataclass(frozen=True)
class Answer:
    as_of: date
    zones: Zones
    basis: tuple[Basis, ...]
    recent_runs: int
    units: Units

    def data(self) -> dict[str, object]:
        return {
            "as_of": self.as_of,
            "zones": [
                asdict(band) | {"text": figures(band, self.units), "feel": FEELS[band.name]}
                for band in self.zones.bands
            ],
            "predictions": [
                asdict(race) | {"text": self._race(race)} for race in self.zones.predictions
            ],
            "basis": [asdict(each) for each in self.basis],
            "notes": self._notes(),
        }

    def text(self) -> str:
        parts = [
            [terms.activity.capitalize(), *map(self._zone, bands)]
            for sport, terms in TERMS.items()
            if (bands := [band for band in self.zones.bands if band.sport == sport])
        ]
        if races := [f"  {self._race(race)}" for race in self.zones.predictions]:
            parts.append(["On a flat course today (four races in five fall in the range)", *races])
        parts += [[*map(self._basis, self.basis)], self._notes()]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def _zone(self, band: Band) -> str:
        return f"  {band.name.capitalize():<10} {figures(band, self.units)}: {FEELS[band.name]}"

    def _race(self, race: Prediction) -> str:
        pace = race.seconds / race.distance_m * 1000
        return (
            f"{RACES[race.distance_m].capitalize()}: {clock(race.seconds)} "
            f"({clock(race.low_s)} to {clock(race.high_s)}), {paces(pace, pace, self.units)}"
        )

    def _basis(self, basis: Basis) -> str:
        value = f"{basis.value:.0f} {'W' if basis.name == 'ftp_w' else 'bpm'}"
        if basis.name == "threshold_s_per_km":
            value = paces(basis.value, basis.value, self.units)
        return f"{_LABELS[basis.name]}: {value}, {_ORIGINS[basis.origin]}."

    def _notes(self) -> list[str]:
        notes = []
        if not self.zones.bands:
            feels = "; ".join(f"{name} is {FEELS[name]}" for name in BOUNDS)
            notes.append(f"Your workouts give no zones yet, so go by feel: {feels}.")
        runs = not self.zones.bands or self.zones.band("run", "easy")
        if runs and not self.zones.predictions:
            notes.append(
                f"Race predictions need {RUNS_NEEDED} runs with a distance in eight weeks, and "
                f"some outdoors on level ground. You have {self.recent_runs}."
            )
        return [*notes, _TO_SET if self.basis else _TO_SET.replace("correct one", "give your own")]


def zones_for(store: Store, day: date, units: Units) -> Answer:
    frame = tables.read(store, "zones", day, day)
    if frame.is_empty():
        return Answer(day, Zones(), (), 0, units)
    basis = (Basis(name, frame[name][0], frame[f"{name}_origin"][0]) for name in _LABELS)
    known = tuple(each for each in basis if each.value)
    return Answer(day, zones_on(frame, day), known, frame["recent_runs"][0], units)
