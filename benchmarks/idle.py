"""The four nodes under a 640x480, 30 Hz camera, with 20 classes, when nobody asks. It prints JSON.

python -m benchmarks.idle DATA MEMORY NETWORK
"""

import json
import os
import re
import shutil
import statistics
import sys
import time
from pathlib import Path

from active_vision import networks
from active_vision.datasets.splits import read_split
from active_vision.ros.client import Client
from active_vision.ros.processes import NODES, Process, private_domain
from benchmarks.bench import Row, read
from benchmarks.pipeline import CAMERA_RATE, round_trip, start_camera

SECONDS, REST, BUDGET = 8.0, 4.0, 0.02


def seconds_of_cpu(node: Process) -> float:
    user, system = Path(f"/proc/{node.popen.pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def megabytes(node: Process, field: str) -> float:
    text = Path(f"/proc/{node.popen.pid}/smaps_rollup").read_text()
    return int(re.findall(rf"^{field}:\s+(\d+)", text, re.MULTILINE)[0]) * 1024 / 1e6


def furnish(memory: Path, network: Path | None) -> None:
    """Copy these to where the nodes of a private domain look for them."""
    networks.default_file().parent.mkdir()
    shutil.copy(memory, networks.default_file().with_name("memory.db"))
    if network:
        shutil.copy(network, networks.default_file())


def measured(data: Path, memory: Path, network: Path | None) -> Row:
    with private_domain() as domain:
        furnish(memory, network)
        nodes = [*map(domain.start, NODES), domain.start("teach_node", panel_port=0)]
        client, paths = domain.client(), {s.path for s in read_split(data / "scenes.tsv").test}
        still = [read(path) for path in sorted(paths)[:3] for _ in range(2 * CAMERA_RATE)]
        start_camera(client, still, CAMERA_RATE)
        client.wait_until(lambda: client.call("find_objects").success, "frames")
        client.call("classify")
        time.sleep(REST)
        before = sum(map(seconds_of_cpu, nodes))
        time.sleep(SECONDS)
        return {
            "Network": "with" if network else "without",
            "CPU, % of a core": 100 * (sum(map(seconds_of_cpu, nodes)) - before) / SECONDS,
            "Resident, MB": sum(megabytes(node, "Rss") for node in nodes),
            "With shared pages counted once, MB": sum(megabytes(node, "Pss") for node in nodes),
        } | first_calls(client)


def first_calls(client: Client) -> Row:
    trips = []
    for _ in range(5):
        trips.append(round_trip(client, "classify", time_budget=BUDGET))
        time.sleep(REST + 0.13)  # out of step with the idle searches
    return {"Five first calls with 20 ms: median": statistics.median(trips), "Worst": max(trips)}


if __name__ == "__main__":
    data, memory, network = map(Path, sys.argv[1:])
    print(json.dumps({"idle": [measured(data, memory, each) for each in (None, network)]}))
