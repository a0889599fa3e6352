"""A band of attainment over parameter draws."""

from __future__ import annotations

from typing import Any, Literal

import numpy as np

from .._plots.bands import Picture
from .._warnings import FewDrawsWarning, warn
from .band import Band
from .breakpoint import Breakpoint
from .pictures import ATTAINMENT
from .result import Field, Value


class AttainmentBand(Band[Value]):
    """A band around the share of subjects that attain a target."""

    subject_noise: Field[Value] = Field()
    """How much of the variance among the draws comes from simulating few subjects, from 0 to 1."""

    def breakpoint(
        self,
        probability: float = 0.9,
        *,
        along: int | str = 0,
        end: Literal["highest", "lowest"] = "highest",
    ) -> Breakpoint[Any]:
        """The breakpoint of the center, with those of the two limits as its interval."""
        if np.ndim(self.level):
            raise ValueError("this band has several levels; select one first, as in band[0]")
        shares = [self._raw(name) for name in ("center", "lower", "upper")]
        settings = {"probability": probability, "level": self.level, "end": end}
        return Breakpoint._along(self, [], shares, along, **settings)

    def _picture(self, x: str | None) -> Picture:
        picture = super()._picture(x)
        picture.caption.quantity, picture.is_share = ATTAINMENT, True
        return picture

    def _warn(self) -> None:
        super()._warn()
        # Near 0% and 100% noise is all that there is, but it is small.
        distance = np.abs(np.nan_to_num(self._raw("center")) - 0.5)
        noise = np.min(np.where(distance == distance.min(), self._raw("subject_noise"), 1))
        if noise > 0.5:
            warn(
                f"{noise:.0%} of the variance in attainment comes from the number of subjects in "
                "each draw, so the band overstates the uncertainty; simulate more subjects",
                FewDrawsWarning,
            )
