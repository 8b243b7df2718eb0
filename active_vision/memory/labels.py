"""Names of classes."""

from __future__ import annotations

import difflib
import unicodedata
from collections.abc import Collection

LONGEST = 100  # characters
MOST_CLASSES = 5_000  # in a memory
NOTHING = ""  # the label of negative views, which show nothing that was taught; no class has it


def checked(label: object) -> str:
    """A label in its one spelling: composed Unicode, single spaces. ValueError if unusable."""
    if not isinstance(label, str):
        raise ValueError(f"a label is text, not {type(label).__name__}")
    if len(label) <= 10 * LONGEST:
        visible = label.replace("\ufeff", "").replace("\u200b", "")
        label = " ".join(unicodedata.normalize("NFC", visible).split())
    if not label:
        raise ValueError("the label is empty: give the object a name")
    if len(label) > LONGEST:
        raise ValueError(f"the label has {len(label)} characters; the limit is {LONGEST}")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in label):
        raise ValueError(f"the label {label!r} has a control character or is not valid Unicode")
    return label


def known(label: object, taught: Collection[str]) -> str:
    """A checked label that has been taught, or a ValueError that lists near matches."""
    name = checked(label)
    if name not in taught:
        near = difflib.get_close_matches(name, taught) or sorted(taught)[:5]
        hint = f"did you mean {', '.join(map(repr, near))}?" if near else "the memory is empty"
        raise ValueError(f"{name!r} was never taught; {hint}")
    return name


def spoken(label: str) -> str:
    """A label as messages give it."""
    return repr(label) if label != NOTHING else "the negative views"


def case_variant(label: str, taught: Collection[str]) -> str | None:
    """The taught label that a new one differs from only in case, if there is one."""
    if label in taught:
        return None
    return next((other for other in taught if other.casefold() == label.casefold()), None)


def damage_report(damaged: dict[str, list[int]]) -> str:
    """A sentence about the numbers of damaged views, by label; empty if there are none."""
    views = ", ".join(f"{len(each)} of {spoken(label)}" for label, each in damaged.items())
    return views and f"damaged views are left out ({views}): `active-vision repair` removes them"


def in_ascii(text: str) -> str:
    """RViz draws 3D text byte by byte, so accents are dropped and other letters become "?"."""
    letters = (
        each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each)
    )
    return "".join(letters).encode("ascii", "replace").decode() or "?"
