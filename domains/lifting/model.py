"""What to lift, and its words. A plan is read with these, so they import no Polars."""

from dataclasses import dataclass

from domains.wording import counted
from sources.units import Unit


@dataclass(frozen=True)
class Lift:
    """One lift as advised. `weight_kg` is 0 for a bodyweight or assisted lift."""

    exercise: str
    weight_kg: float
    reps: int
    sets: int
    why: str
    assistance_kg: float | None = None

    def amount(self, unit: Unit) -> str:
        """As "3 × 8 at 62.5 kg"."""
        scheme = f"{self.sets} × {self.reps}"
        if self.assistance_kg:
            return f"{scheme} with {weight_text(self.assistance_kg, unit)} of help"
        return f"{scheme} at {weight_text(self.weight_kg, unit)}" if self.weight_kg else scheme

    def words(self, unit: Unit) -> str:
        return f"{self.exercise}: {self.amount(unit)}"


def weight_text(kg: float, unit: Unit) -> str:
    """The smallest plates make quarters of a kilogram, and halves of a pound."""
    return unit.text(kg, 2 if unit.size == 1 and round(kg * 4, 3).is_integer() else 1)


def set_text(kg: float | None, reps: int, unit: Unit, assistance_kg: float | None = None) -> str:
    """A set that was done, as "100 kg × 5"."""
    if kg:
        return f"{weight_text(kg, unit)} × {reps}"
    helped = f" with {weight_text(assistance_kg, unit)} of help" if assistance_kg else ""
    return counted(reps, "rep") + helped
