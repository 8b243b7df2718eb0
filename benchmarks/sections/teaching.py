"""Teaching from a label alone, and by watching."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Sequence

import cv2
import numpy as np

from active_vision import Recognizer
from active_vision.attention.figure import cut_out
from active_vision.attention.foreground import Background, nearness
from active_vision.datasets.detections import by_picture
from active_vision.geometry import Box
from active_vision.images import Array
from active_vision.teaching.keyframes import KeyframeSelector
from benchmarks.bench import Bench, Example, Row, Tables, examples, held_out, percent, read
from benchmarks.films import FILMS, Film, film
from benchmarks.sections import real

WATCHED = 0.3  # of a film
Case = tuple[Array, Box, Array | None]  # a picture, the true box, and the foreground map


def learn_unboxed(eye: Recognizer, views: Iterable[Example], room: Array | None = None) -> None:
    """As `learn_class` teaches from a label alone. Views that it refuses are left out."""
    background = Background()
    if room is not None:
        background.see(room)
    for label, image, _ in views:
        with contextlib.suppress(ValueError):
            figure = eye.figure(label, image, background.changes(image))
            eye.learn(label, image, figure.box, figure.mask)
        background.see(image)


def measure(bench: Bench) -> Tables:
    coil = bench.split("coil100-6", 300).test
    sets = {
        "`belongings`, one photograph": _single(bench.split("belongings").train),
        "`boards`, one photograph": _single(
            [*bench.split("boards").train, *bench.split("boards").test]
        ),
        "COIL-100 frames": _on_black(read(sample.path) for sample in coil),
    }
    for name in ("coke", "tiger"):
        cases = list(_moved(film(bench.data, name)))
        sets |= {f"`{name}`, moved": cases, f"`{name}`, one frame": _unhinted(cases)}
    cases = list(_in_depth(bench))
    sets |= {"`apc`, with depth": cases, "`apc`, without": _unhinted(cases)}
    return {
        "located": [{"Shown": name, **_located(cases)} for name, cases in sets.items()],
        "unboxed": list(_unboxed(bench)),
        "watched": [_watched(bench, name) for name in FILMS],
    }


def _located(cases: Iterable[Case]) -> Row:
    overlaps = []
    for image, truth, foreground in cases:
        overlaps.append(-1.0)
        with contextlib.suppress(ValueError):
            overlaps[-1] = cut_out(image, foreground=foreground).box.overlap(truth)
    return {
        "Lessons": len(overlaps),
        "Refused, %": percent(each < 0 for each in overlaps),
        "Right box, %": percent(each >= 0.5 for each in overlaps),
    }


def _single(samples: Sequence) -> Iterator[Case]:
    for path, objects in by_picture(samples).items():
        if len(objects) == 1:
            yield read(path), Box(*objects[0].box), None


def _on_black(pictures: Iterable[Array]) -> Iterator[Case]:
    return ((p, Box(*cv2.boundingRect(np.uint8(p.max(axis=2) > 52))), None) for p in pictures)


def _unhinted(cases: Iterable[Case]) -> list[Case]:
    return [(image, truth, None) for image, truth, _ in cases]


def _about(box: Box, image: Array, width: int, height: int) -> tuple[Box, Box]:
    """A window with a box near its centre, and the box in it."""
    window = Box.around(*box.centre, width, height).intersection(Box.whole(image.shape))
    return window, Box(box.x - window.x, box.y - window.y, *box[2:])


def _moved(shown: Film) -> Iterator[Case]:
    """From every tenth frame on, what a watch sees in its first 0.8 s."""
    for start in range(0, len(shown.frames) - 25, 10):
        window, truth = _about(shown.boxes[start], shown.frames[start], 320, 240)
        background = Background()
        for frame in shown.frames[start : start + 25 : 6]:
            background.see(frame[window.slices])
        first = shown.frames[start][window.slices]
        yield first, truth, background.changes(first)


def _in_depth(bench: Bench) -> Iterator[Case]:
    for _, path, box in [*bench.split("apc").train, *bench.split("apc").test]:
        image, side = read(path), 2 * max(box[2:])
        window, truth = _about(Box(*box), image, side, side)
        metres = cv2.imread(str(path.with_suffix(".depth.png")), cv2.IMREAD_UNCHANGED) / 1000
        yield image[window.slices], truth, nearness(metres[window.slices])


def _unboxed(bench: Bench) -> Iterator[Row]:
    train, test = bench.split("belongings")
    for way, teach in {
        "Located, as by `learn_class`": learn_unboxed,
        "Whole pictures": lambda eye, views: eye.learn_all((*view[:2], None) for view in views),
    }.items():
        with Recognizer(profile=held_out("belongings")) as eye:
            teach(eye, examples(train))
            yield {"Taught": way, **real.named(test, real.answers(eye, "belongings", test))}


def _watched(bench: Bench, name: str) -> Row:
    """Every second frame is shown, as the node takes the newest whenever it is free."""
    shown = film(bench.data, name)
    end = round(WATCHED * len(shown.frames))
    eyes = [Recognizer(profile=held_out(FILMS[name])) for _ in range(3)]
    first, watching, boxed = eyes
    first.learn(name, shown.frames[0], shown.boxes[0])
    for k in np.linspace(0, end - 1, 6).astype(int):
        boxed.learn(name, shown.frames[k], shown.boxes[k])
    prepare = functools.partial(watching.prepare, name)
    watch = KeyframeSelector(shown.frames[0], shown.boxes[0], prepare)
    truths = {watch.examples[0].view: shown.boxes[0]}
    for k in range(2, end, 2):
        watch.see(shown.frames[k])
        truths.setdefault(watch.examples[-1].view, shown.boxes[k])
    watching.learn_prepared(watch.examples)
    later = shown.truths(name, range(end, len(shown.frames), 5))
    scores = [real.scored(later, [eye.find(shown.frames[k]) for k in later]) for eye in eyes]
    return {
        "Film": name,
        "Views": len(watch.examples),
        "On the object, %": percent(e.box.overlap(truths[e.view]) >= 0.5 for e in watch.examples),
        "Recall, first view, %": scores[0][0],
        "Recall, watched, %": scores[1][0],
        "Recall, six true boxes, %": scores[2][0],
        "Precision, watched, %": scores[1][1],
    }
