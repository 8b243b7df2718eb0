"""Whether the nodes keep answering, in flat RAM, under overload and for long."""

from collections.abc import Iterable, Iterator

from active_vision import Recognizer
from benchmarks.bench import Bench, Example, Tables
from benchmarks.peers.networks import MOBILENET, file
from benchmarks.timing import in_fresh_process

SOAK = 20 * 60  # seconds


def overload(_: Bench) -> Tables:
    return in_fresh_process("load", "overload")


def idle(bench: Bench) -> Tables:
    bench.eye("scenes", models=[file(MOBILENET)]).close()  # which describes it with the network
    return in_fresh_process("idle", bench.data, bench.memory("scenes"), file(MOBILENET))


def rates(bench: Bench) -> Tables:
    memories = bench.memory("scenes"), bench.memory("coil100-4", variant=with_recoloured_twins)
    for memory in memories:
        Recognizer(memory, models=file(MOBILENET)).close()
    return in_fresh_process("rates", file(MOBILENET), *memories)


def with_recoloured_twins(examples: Iterable[Example]) -> Iterator[Example]:
    for label, image, box in examples:
        yield from ((label, image, box), (f"{label} twin", image[..., ::-1].copy(), box))


def soak(bench: Bench) -> Tables:
    """A trial run lasts a minute."""
    return in_fresh_process("load", "soak", 60 if bench.sample else SOAK)
