"""Classes as a folder of ordinary pictures, with a list of their labels, boxes and masks."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from active_vision import images
from active_vision.datasets.pictures import read_picture, read_region
from active_vision.geometry import Box
from active_vision.memory import labels
from active_vision.memory.view import CONTEXT, LONGEST_SIDE, View

LISTING = "views.json"
LARGEST_LISTING = 100_000_000  # bytes
GREY_PNG = re.compile(rb"\x89PNG.{20}\x08\x00", re.DOTALL)  # the header of an 8-bit one


def write_views(views: Iterable[View], folder: Path) -> None:
    """Fill a new or empty folder. The list comes last, so half an export cannot be imported."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OSError(f"{folder} is in use: export to a new or empty folder")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    places: dict[str, str] = {}
    rows = []
    for number, view in enumerate(views, 1):
        # The label is in the list. A folder's name only has to be safe, distinct and a reminder.
        reminder = re.sub(r"\W+", "_", view.label)[:40] or "negative"
        place = places.setdefault(view.label, f"{len(places) + 1:03}-{reminder}")
        (folder / place).mkdir(exist_ok=True)
        (folder / place / f"{number:04}.jpg").write_bytes(view.picture)
        path = f"{place}/{number:04}.jpg"
        rows.append({"label": view.label or None, "path": path, "box": view.box})
        if view.mask:
            (folder / place / f"{number:04}.mask.png").write_bytes(view.mask)
            rows[-1]["mask"] = f"{place}/{number:04}.mask.png"
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    (folder / LISTING).write_text(f"[\n{lines}\n]\n", "utf-8")


def read_views(folder: Path) -> Iterator[View]:
    """The views of an export. Raises OSError or ValueError, naming what is wrong with it."""
    listing = folder / LISTING
    if not listing.is_file() or listing.stat().st_size > LARGEST_LISTING:
        raise OSError(f"{folder} has no usable {LISTING}; for plain pictures use `learn`")
    try:
        rows = [
            (row["label"], folder / row["path"], row["box"], _mask_path(folder, row))
            for row in json.loads(listing.read_bytes())
        ]
    except KeyError as error:
        raise ValueError(f"an entry of {listing} has no {error}") from None
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"{listing} is not a list of label, path and box: {error}") from None
    for label, path, box, mask in rows:
        for file in (path, mask or path):
            if not file.resolve().is_relative_to(folder.resolve()):
                raise ValueError(f"{listing} names {file}, which is outside its folder")
        try:
            yield _view(labels.NOTHING if label is None else labels.checked(label), path, box, mask)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None


def _mask_path(folder: Path, row: dict[str, str]) -> Path | None:
    return folder / row["mask"] if row.get("mask") else None


def _view(label: str, path: Path, box: list[float], mask_path: Path | None) -> View:
    """A picture that is still as it was exported keeps its bytes, and so loses nothing."""
    image, _, reduction = read_region(path, None, least=1)  # a thin view is kept thinner
    shape, data = [side * reduction for side in image.shape[:2]], path.read_bytes()
    region = Box.checked(box, shape, least=reduction).scaled(1 / reduction)
    mask, png = None, b""
    if mask_path:
        mask = images.checked_mask(images.grey(read_picture(mask_path, least=1)), image.shape)
        png = mask_path.read_bytes()
        if not mask[region.slices].any():
            raise ValueError(f"its mask {mask_path.name} is 0 all over its box")
    as_stored = data.startswith(b"\xff\xd8") and (not png or GREY_PNG.match(png))
    if as_stored and max(image.shape) <= CONTEXT * LONGEST_SIDE:
        return View(label, data, region, png)
    return View.cut(label, image, region, mask)
