"""Fetch something, and ask about anything new: `python3 examples/planner.py mustard`

The classifier needs `depth_topic`. With `target_frame: map`, the goal's x and y suit Nav2.
"""

import sys
from contextlib import closing

import numpy as np
from active_vision.msg import ObjectEvent

from active_vision.ros.client import Client

STAND_OFF = 0.6  # metres before the object, on the line that it was seen along

if len(sys.argv) != 2:
    sys.exit(__doc__)
label = sys.argv[1]

with closing(Client()) as robot:
    events = robot.listen(ObjectEvent, "object_events")

    seen = robot.outcome(robot.wait_for(labels=[label], timeout=3.0)).result
    if seen.timed_out:
        robot.outcome(robot.search(label=label))
        seen = robot.outcome(robot.wait_for(labels=[label], timeout=3.0)).result
    if not (seen.success and seen.object.has_position):
        sys.exit(f"cannot fetch it: {seen.message if not seen.success else 'it has no position'}")

    thing = seen.object
    here, there = (np.array([p.x, p.y, p.z]) for p in (thing.seen_from, thing.position))
    x, y, z = there + STAND_OFF * (here - there) / np.linalg.norm(here - there)
    print(f"goal in {thing.position_frame}: {x:.2f} {y:.2f} {z:.2f}", flush=True)

    robot.wait_until(lambda: any(each.kind == each.UNKNOWN for each in list(events)), "a new thing")
    new = next(each for each in list(events) if each.kind == each.UNKNOWN)
    print(robot.call("learn_class", label=input("What is this? "), roi=new.object.box).message)
