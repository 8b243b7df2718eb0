"""Whether the nodes keep answering, in flat RAM, under overload and for long."""

from benchmarks.bench import Bench, Tables
from benchmarks.peers.networks import MOBILENET, file
from benchmarks.timing import in_fresh_process

SOAK = 20 * 60  # seconds


def overload(_: Bench) -> Tables:
    return in_fresh_process("load", "overload")


def idle(bench: Bench) -> Tables:
    bench.eye("scenes", models=[file(MOBILENET)]).close()  # which describes it with the network
    return in_fresh_process("idle", bench.data, bench.memory("scenes"), file(MOBILENET))


def soak(bench: Bench) -> Tables:
    """A trial run lasts a minute."""
    return in_fresh_process("load", "soak", 60 if bench.sample else SOAK)
