"""`active-vision demo`"""

from __future__ import annotations

import contextlib
import statistics
import sys
import time
from argparse import Namespace
from typing import Any

from active_vision import networks
from active_vision.cli.report import Report, progress, table

try:
    from active_vision.cli.animation import write_animation
    from active_vision.cli.poster import write_poster
    from active_vision.ros.processes import private_domain
    from active_vision.ros.simulation import live
    from active_vision.ros.simulation.demo import BUDGETS, VIEWS_TAUGHT, Demo, Trial
    from active_vision.simulation.scene import PHOTOGRAPHS
except ModuleNotFoundError as error:
    raise OSError(
        f"the demo needs ROS 2 and scikit-image ({error}): source a built workspace, or on "
        'Linux x86-64 run pip install ".[ros]"'
    ) from None

SOUGHT = "coffee"


def run(arguments: Namespace) -> Report:
    return _serve(arguments) if arguments.live or arguments.camera else _perform(arguments)


def _serve(arguments: Namespace) -> Report:
    """Serve the browser panel until Ctrl-C."""
    memory, camera = arguments.memory, arguments.camera and str(arguments.camera)
    print("Starting the nodes and the camera...", file=sys.stderr)
    added = networks.installed()
    with private_domain() as domain:
        for file in added:  # the nodes have a ROS_HOME of their own
            networks.default_file().parent.mkdir()
            networks.default_file().symlink_to(file.absolute())
        url = live.start(
            domain, profile=arguments.profile, memory=memory, camera=camera, port=arguments.port
        )
        with contextlib.suppress(KeyboardInterrupt):
            print(f"Open {url} and tap an object. Ctrl-C stops.", file=sys.stderr)
            while True:
                domain.check()
                time.sleep(0.2)
    text = f"What you taught is in {memory}" if memory else "Nothing was kept: see --memory."
    return Report({"memory": memory and str(memory)}, text)


def _perform(arguments: Namespace) -> Report:
    """Teach, ask and search unattended, and write pictures of it."""
    output, labels = arguments.output, list(PHOTOGRAPHS)
    for file in (output, arguments.animation):
        if not file.parent.is_dir():
            raise OSError(f"cannot write {file}: there is no folder {file.parent}")
    print("Starting the nodes and a simulated camera...", file=sys.stderr)
    with private_domain() as domain:
        demo = Demo(domain, profile=arguments.profile, memory=arguments.memory)
        taught = {label: demo.teach(label) for label in progress(labels, "Teaching")}
        trials = [trial for label in progress(labels, "Asking") for trial in demo.ask(label)]
        drawings = demo.watch("cat")
        hunt = demo.search(SOUGHT) if demo.can_search else None
    write_poster(output, taught, trials, drawings)
    scores = [_score([trial for trial in trials if trial.budget == budget]) for budget in BUDGETS]
    header = ["budget", "best guess right", "named", "named wrongly", "stages", "median time"]
    text = (
        f"Taught {VIEWS_TAUGHT} views each of {', '.join(labels)}.\n"
        f"Then asked about {scores[0]['views']} views in new poses and light:\n\n"
        f"{table(header, map(_row, scores))}\n\nWrote {output}"
    )
    data: dict[str, object] = {"labels": labels, "budgets": scores, "picture": str(output)}
    if hunt:
        write_animation(arguments.animation, hunt)
        text += (
            f"\n\nThen searched a room for {SOUGHT}: found in {len(hunt.looks)} fixations, and "
            f"centred within {hunt.off_centre:.1f} degrees.\nWrote {arguments.animation}"
        )
        data["animation"] = str(arguments.animation)
        data["search"] = {
            "label": hunt.detection.label,
            "fixations": len(hunt.looks),
            "degrees_off_centre": hunt.off_centre,
        }
    return Report(data, text)


def _score(trials: list[Trial]) -> dict[str, Any]:
    """How the trials of one budget went."""
    answers = [(trial.label, trial.result) for trial in trials]
    return {
        "budget": trials[0].budget,
        "views": len(trials),
        "best_guess_right": sum(bool(r.ranking) and r.ranking[0].label == t for t, r in answers),
        "named": sum(result.label == truth for truth, result in answers),
        "named_wrongly": sum(result.label not in (truth, "") for truth, result in answers),
        "median_stages": statistics.median_low(len(result.stages) for _, result in answers),
        "median_time": statistics.median(result.elapsed for _, result in answers),
    }


def _row(score: dict[str, Any]) -> list[object]:
    return [
        f"{score['budget'] * 1e3:g} ms" if score["budget"] else "no limit",
        f"{score['best_guess_right']} of {score['views']}",
        score["named"],
        score["named_wrongly"],
        score["median_stages"],
        f"{score['median_time'] * 1e3:.1f} ms",
    ]
