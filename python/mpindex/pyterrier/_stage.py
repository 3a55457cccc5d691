"""What the stages of a pipeline share."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Any

import pyterrier as pt

if TYPE_CHECKING:
    from ._artifact import MpindexIndex


@dataclasses.dataclass(eq=False, repr=False)
class Stage(pt.Transformer):
    """Its settings are plain attributes, which tuning changes."""

    index: MpindexIndex

    def __repr__(self) -> str:
        changed = (f"{field.name}={getattr(self, field.name)!r}" for field in dataclasses.fields(self)
                   if getattr(self, field.name) != field.default)
        return f"{type(self).__name__}({', '.join(changed)})"

    def __hash__(self) -> int:
        # Tuning keeps stages as keys while it changes their settings.
        return id(self)

    def schematic(self, *, input_columns: list[str] | None = None) -> dict[str, Any]:
        # Without a help_url, PyTerrier would download its manual's index to look for one.
        return {"label": self._label(), "help_url": None}

    def _label(self) -> str:
        return type(self).__name__
