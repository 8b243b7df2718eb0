"""What every section works with: splits, samples of them, and memories that were taught them."""

import collections
import random
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from active_vision import Recognizer, images
from active_vision.datasets.pictures import read_picture
from active_vision.datasets.samples import Sample, Split
from active_vision.datasets.splits import read_split
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.matching.confidence import fitted
from active_vision.profiles import PROFILES, Profile
from active_vision.results import Result
from benchmarks.caching import CACHE, digest

ROOT = Path(__file__).resolve().parents[1]

Row = dict[str, Any]  # by column heading
Tables = dict[str, list[Row]]  # by the name of their marker in the page
Example = tuple[str, Array, Box | None]


@dataclass(frozen=True)
class Bench:
    """The folder of splits, and the user's limit on test pictures."""

    data: Path
    sample: int | None = None

    def split(self, name: str, most: int | None = None) -> Split:
        """All the training rows, and at most this many test rows."""
        train, test = read_split(self.data / f"{name}.tsv")
        return Split(train, spread(test, min(most or len(test), self.sample or len(test))))

    def backgrounds(self) -> list[Array]:
        return [read(path) for path in sorted((self.data / "backgrounds").iterdir())]

    def memory(
        self,
        split: str,
        profile: str = "default",
        variant: Callable[[Iterable[Example]], Iterable[Example]] | None = None,
    ) -> Path:
        """A file that was taught a split, or a variant of it. Kept until the profile changes."""
        train = self.split(split).train
        name = "-".join([split, profile, variant.__name__ if variant else "plain", digest(train)])
        file = CACHE / "memories" / f"{name}-{PROFILES[profile].fingerprint}.db"
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            for stale in file.parent.glob(f"{name}-*"):
                stale.unlink()
            unfinished = file.with_suffix(".part")
            with Recognizer(unfinished, profile) as eye:
                views = examples(progress(train, f"Teaching {split}"))
                eye.learn_all(variant(views) if variant else views)
            unfinished.rename(file)
        return file

    def eye(self, split: str, profile: str = "default", models: Sequence[Path] = ()) -> Recognizer:
        chosen = held_out(split) if profile == "default" else profile
        return Recognizer(self.memory(split, profile), chosen, models)


def held_out(split: str) -> Profile:
    """The default profile, with weights that were fitted without this split's objects."""
    source = "coil" if split == "scenes" else split.split("-")[0].rstrip("0123456789")
    weights = {}  # where there are none, the shipped ones never saw it
    for name in ("confidence", "fusion"):
        with np.load(ROOT / "benchmarks" / "held_out" / f"{name}.npz") as file:
            weights[name] = {k.split("/")[1]: file[k] for k in file if k.startswith(f"{source}/")}
    return replace(
        PROFILES["default"],
        judge=lambda _, proposal: fitted(proposal, weights["confidence"]),
        rule=PROFILES["default"].rule._replace(**weights["fusion"]),
    )


def spread(samples: Sequence[Sample], count: int) -> list[Sample]:
    """A seeded choice that takes from every class in turn."""
    shuffled = random.Random(0).sample(samples, len(samples))
    taken: collections.Counter[str] = collections.Counter()

    def turn(sample: Sample) -> int:
        taken[sample.label] += 1
        return taken[sample.label]

    return sorted(shuffled, key=turn)[:count]


def read(path: Path) -> Array:
    return images.bgr(read_picture(path))


def cropped(sample: Sample) -> Array:
    image = read(sample.path)
    return image[Box.checked(sample.box, image.shape).slices]


def pictures(samples: Iterable[Sample]) -> list[Array]:
    return [read(sample.path) for sample in samples]


def examples(samples: Iterable[Sample]) -> Iterator[Example]:
    return ((label, read(path), box) for label, path, box in samples)


def progress(items: Iterable[Any], title: str) -> Iterable[Any]:
    return tqdm(items, title, leave=False, disable=None)


def best_guess(result: Result) -> str | None:
    return result.ranking[0].label if result.ranking else None


def percent(marks: Iterable[float]) -> float | None:
    """None if there is nothing to count."""
    counted = list(marks)
    return 100 * statistics.fmean(counted) if counted else None


def accuracy(samples: Iterable[Sample], guesses: Iterable[str | None]) -> float:
    """Mean per-class top-1 accuracy in percent, for us and for peers alike."""
    marks = collections.defaultdict(list)
    for sample, guess in zip(samples, guesses, strict=True):
        marks[sample.label].append(guess == sample.label)
    return 100 * statistics.fmean(map(statistics.fmean, marks.values()))


def score(eye: Recognizer, test: Sequence[Sample], shown: Iterable[Array], **limits: Any) -> float:
    """The accuracy of a recogniser on the pictures that stand for these samples."""
    guesses = (best_guess(eye.classify(image, **limits)) for image in shown)
    return accuracy(progress(test, "Classifying"), guesses)
