"""From a wish for effort to a level that the model has."""

from typing import Literal

from deputy.config.models import Model
from deputy.config.settings import Effort
from deputy.routing.selectors import EFFORTS

CoarseEffort = Literal["lo", "med", "hi"]
DEFAULT: Effort = "high"


def levels_of(model: Model, cap: Effort = "max") -> list[Effort]:
    within = EFFORTS[: EFFORTS.index(cap) + 1]
    return [level for level in within if level in model.entry.thinking.efforts]


def fits(model: Model, cap: Effort) -> bool:
    return bool(levels_of(model, cap)) or not levels_of(model)


def from_coarse(model: Model, coarse: CoarseEffort) -> Effort | None:
    levels = levels_of(model)
    return levels[{"lo": 0, "med": (len(levels) - 1) // 2, "hi": -1}[coarse]] if levels else None


def nearest(model: Model, level: str | None, cap: Effort) -> Effort | None:
    """The highest of the model's levels that is within both the wish and the cap, or its lowest."""
    named = [effort for effort in EFFORTS if effort == level]
    wish: Effort = named[0] if named else "minimal" if level == "off" else DEFAULT
    within = levels_of(model, min(wish, cap, key=EFFORTS.index))
    return within[-1] if within else next(iter(levels_of(model, cap)), None)
