"""Other light, other poses and a grey camera, on coil100-6."""

from collections.abc import Iterable, Iterator

from active_vision import Recognizer, images
from benchmarks import pasted
from benchmarks.bench import Bench, Example, Tables, held_out, percent, pictures, score
from benchmarks.lighting import CONDITIONS

SPLIT, SAMPLE = "coil100-6", 200
HARSH = ("half the gain", "1.5 times the gain", "warm cast", "lit from one side")


def in_grey(examples: Iterable[Example]) -> Iterator[Example]:
    return ((label, images.grey(image), box) for label, image, box in examples)


def pasted_objects(bench: Bench) -> Tables:
    with bench.eye("scenes") as eye:
        found = {
            name: pasted.found(eye, bench.data, each) for name, each in pasted.CONDITIONS.items()
        }
        copies = [pasted.copies_found(eye, bench.data, label) for label in eye.labels]
    found["all of twelve copies"] = copies.count(pasted.COPIES)
    test = bench.split(SPLIT, SAMPLE).test
    with bench.eye(SPLIT) as eye:
        named = {
            f"On {name}, %": percent(
                eye.classify(pasted.repainted(s.path, level)).label == s.label for s in test
            )
            for name, level in (("black", 25), ("grey", 128), ("white", 255))
        }
    rows = [{"Condition": name, "Objects found, of 20": count} for name, count in found.items()]
    return {"pasted": rows, "backdrops": [named]}


def measure(bench: Bench) -> Tables:
    test = bench.split(SPLIT, SAMPLE).test
    plain = pictures(test)
    changes = {"unchanged": lambda image: image, **CONDITIONS, "grey camera": images.grey}
    rows = []
    with (
        bench.eye(SPLIT) as eye,
        Recognizer(bench.memory(SPLIT, variant=in_grey), held_out(SPLIT)) as grey_eye,
    ):
        for name, change in changes.items():
            shown = [change(image) for image in plain]
            row = {"Test views": name, "Taught in colour, %": score(eye, test, shown)}
            if name in (*HARSH, "grey camera"):
                row["Taught and shown in grey, %"] = score(grey_eye, test, map(images.grey, shown))
            rows.append(row)
    return {"conditions": rows}
