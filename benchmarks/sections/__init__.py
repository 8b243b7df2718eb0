"""Each section takes a `Bench` and gives tables, by the name of their marker in the page."""

from benchmarks.sections import (
    ablation,
    accuracy,
    classes,
    conditions,
    corrections,
    deadlines,
    ladder,
    load,
    networks,
    real,
    scenes,
    speed,
    teaching,
    unknown,
)

SECTIONS = {
    "naming": real.naming,
    "naming-peers": real.peers,
    "teaching": teaching.measure,
    "ablation": ablation.measure,
    "pasted": conditions.pasted_objects,
    "accuracy": accuracy.ours,
    "conditions": conditions.measure,
    "unknown": unknown.measure,
    "corrections": corrections.measure,
    "peers": accuracy.peers,
    "networks": networks.accuracy,
    "paper": accuracy.paper,
    "dense": accuracy.dense,
    "soak": load.soak,
    # These measure time, and need a quiet machine.
    "finding": real.finding,
    "classes": classes.measure,
    "scenes": scenes.measure,
    "speed": speed.measure,
    "ladder": ladder.measure,
    "deadlines": deadlines.in_python,
    "ros": deadlines.in_ros,
    "load": load.overload,
}
