"""Changes that can be taken back, and the rules for when that would damage later work."""

from __future__ import annotations

from dataclasses import dataclass, field

from active_vision.memory.labels import NOTHING, spoken
from active_vision.memory.redundancy import MOST_VIEWS
from active_vision.memory.store import Key, Store
from active_vision.memory.view import View

MOST_CHANGES = 50  # that can be taken back


@dataclass
class Change:
    """What it takes to undo a transaction. Removed pictures live on here, not in the file."""

    name: str = ""
    labels: set[str] = field(default_factory=set)
    added: set[int] = field(default_factory=set)
    removed: dict[int, View] = field(default_factory=dict)
    renamed: dict[int, str] = field(default_factory=dict)  # their labels before
    left: dict[str, set[Key]] = field(default_factory=dict)  # each class's views after it

    def take_back(self, store: Store) -> None:
        """Undo it within a transaction, or raise a ValueError that says what is in the way."""
        restored = {n: view for n, view in self.removed.items() if n not in self.added}
        for label in sorted(self.labels):
            left, now = self.left[label], set(store.keys(label))
            ours = {key[0] for key in left & now} & self.added
            leaving = ours | ({key[0] for key in now} & self.renamed.keys())
            returning = sum(self.renamed.get(n, v.label) == label for n, v in restored.items())
            if now and not left & now and label != NOTHING:
                raise ValueError(f"another {label!r} has been taught or named since")
            if left and not now and label != NOTHING:
                raise ValueError(f"{label!r} has been forgotten or renamed since")
            if self.renamed and now - left:
                raise ValueError(f"{label!r} has gained views since")
            if len(now) - len(leaving) + returning > MOST_VIEWS:
                raise ValueError(f"{spoken(label)} would have more than {MOST_VIEWS} views")
            for number in ours:
                store.remove(number)
        for number, view in restored.items():
            store.add(view, number)
        for number, label in self.renamed.items():
            store.relabel(number, label)
