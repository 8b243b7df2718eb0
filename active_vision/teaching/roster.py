"""The labels on offer to someone who cannot type."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable

from active_vision.memory import labels

NUMBERED = re.compile(r"object ([1-9][0-9]{0,8})")


class Roster:
    """The listed labels, the taught ones and the next free number. One of them is current."""

    def __init__(self, listed: Iterable[str]) -> None:
        try:
            self._listed = list(dict.fromkeys(labels.checked(name) for name in listed if name))
        except ValueError as error:
            raise ValueError(f"in the parameter labels, {error}") from None
        self.taught: list[str] = []
        self.chosen = ""  # empty: the first new label

    @property
    def current(self) -> str:
        return self.chosen or self.new[0]

    @property
    def new(self) -> list[str]:
        """The labels that have no class yet. The last is numbered."""
        used = {*self._listed, *self.taught}
        numbered = (f"object {number}" for number in itertools.count(1))
        free = next(label for label in numbered if label not in used)
        return [*(label for label in self._listed if label not in self.taught), free]

    def advance(self) -> None:
        """Go round the listed labels, the numbered ones, and then the other classes."""
        others = sorted({*self.taught, self.new[-1], self.current} - {*self._listed}, key=_rank)
        cycle = self._listed + others
        self.chosen = cycle[(cycle.index(self.current) + 1) % len(cycle)]


def _rank(label: str) -> tuple[bool, int, str]:
    numbered = NUMBERED.fullmatch(label)
    return not numbered, int(numbered[1]) if numbered else 0, label
