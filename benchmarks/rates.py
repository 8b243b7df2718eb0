"""How often `objects` comes under a 640x480, 30 Hz camera that shows three swaying photographs.

python -m benchmarks.rates NETWORK MEMORY... prints JSON.
"""

import json
import sys
import time
from pathlib import Path

from active_vision.msg import Objects

from active_vision.ros.conversion import as_roi
from active_vision.ros.images import encode
from active_vision.ros.processes import NODES, private_domain
from active_vision.simulation.scene import MOBILE, Pose, mobile, render
from benchmarks.bench import Row
from benchmarks.idle import furnish
from benchmarks.pipeline import CAMERA_RATE, start_camera, succeed

SECONDS = 6


def measured(memory: Path, network: Path | None) -> Row:
    with private_domain() as domain:
        furnish(memory, network)
        for node in NODES:
            domain.start(node)
        client = domain.client()
        for label in MOBILE:
            image, box = render(label, Pose())
            succeed(client, "learn_class", label=label, image=encode(image), roi=as_roi(box))
        times = [k / CAMERA_RATE for k in range(2 * CAMERA_RATE)]
        start_camera(client, [mobile(each) for each in times + times[::-1]], CAMERA_RATE)
        heard = client.listen(Objects, "objects", keep=None)
        client.wait_until(lambda: heard and len(heard[-1].objects) >= len(MOBILE), "the objects")
        heard.clear()
        time.sleep(SECONDS)
        return {
            "Rate, Hz": len(heard) / SECONDS,
            "Ids": len({each.id for message in list(heard) for each in message.objects}),
            "Classes": len(succeed(client, "list_classes").labels),
            "Network": "with" if network else "without",
        }


if __name__ == "__main__":
    network, *memories = map(Path, sys.argv[1:])
    print(json.dumps({"rates": [measured(m, each) for m in memories for each in (None, network)]}))
