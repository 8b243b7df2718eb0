"""The grammar of the command line. It imports nothing heavy, so that `--help` is quick."""

from __future__ import annotations

import argparse
import math
import os.path
from pathlib import Path
from typing import NoReturn

from active_vision import __version__

SHARED_MEMORY = "the memory file (default: the one under ROS_HOME that the nodes use)"
PROFILE = "a set of settings, such as paper or nimbler (default: the most accurate)"
MODEL = "a network from `model add`; repeat it (default: the recommended one, if it was added)"
NO_NETWORK = "do without the recommended network, although it was added"


class Parser(argparse.ArgumentParser):
    """Fails in one line."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def parser() -> Parser:
    top = Parser(prog="active-vision", description="Learn objects from pictures, and name them.")
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str,
        summary: str,
        *,
        module: str = "",
        memory: str = SHARED_MEMORY,
        loads: bool = True,
    ) -> Parser:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.set_defaults(module=module or name)
        sub.add_argument("--memory", type=path, metavar="FILE", help=memory)
        if loads:
            sub.add_argument("--profile", default="default", metavar="NAME", help=PROFILE)
        if loads and name != "demo":
            sub.add_argument(
                "--model",
                action="append",
                dest="models",
                default=[],
                type=path,
                metavar="FILE",
                help=MODEL,
            )
            sub.add_argument("--no-network", action="store_true", help=NO_NETWORK)
        _add_json(sub)
        return sub

    demo = command(
        "demo",
        "teach and recognise objects over ROS 2, with a simulated camera",
        memory="keep what the demo learns in this file (default: keep nothing)",
    )
    _add_output(demo, "--output", "active-vision-demo.png", "the picture")
    _add_output(demo, "--animation", "active-vision-search.gif", "the GIF of the search")
    demo.add_argument("--live", action="store_true", help="teach in a browser, until Ctrl-C")
    demo.add_argument(
        "--camera",
        nargs="?",
        const="0",
        type=path,
        metavar="SOURCE",
        help="as --live, but over a video file or a webcam's number (default: webcam 0)",
    )
    demo.add_argument(
        "--port", type=port, default=0, help="of the browser panel (default: any free one)"
    )

    learn = command("learn", "teach a video, or pictures: all, or none if one is unusable")
    learn.add_argument(
        "paths",
        nargs="+",
        type=path,
        metavar="PATH",
        help="a folder with a sub-folder per class, or a split file; with --label, any pictures; "
        "with --label and the --box of its first frame, a video",
    )
    learn.add_argument("--label", help="the name of the object in every picture")
    _add_box(learn)
    _add_part(learn)

    classify = command("classify", "name the object in each picture")
    classify.add_argument("paths", nargs="+", type=path, metavar="PATH", help="pictures or folders")
    classify.add_argument(
        "--label", action="append", dest="labels", help="a candidate; repeat it (default: all)"
    )
    _add_box(classify)
    _add_limits(classify)

    find = command("find", "find every taught object in pictures and videos, and draw the boxes")
    find.add_argument(
        "paths", nargs="+", type=path, metavar="PATH", help="pictures, videos or folders"
    )
    find.add_argument(
        "--label", action="append", dest="labels", help="a class to find; repeat it (default: all)"
    )
    find.add_argument(
        "--output",
        type=path,
        metavar="PATH",
        help="the annotated picture or video to write; for several, a folder "
        "(default: active-vision-found, with .png or .mp4 for one)",
    )
    _add_part(find)
    _add_budget(find)
    _add_min_confidence(find)

    command("list", "show the classes and their numbers of views", module="listing")

    forget = command("forget", "remove classes and all their views")
    forget.add_argument("labels", nargs="+", metavar="LABEL")

    export = command("export", "write classes to a folder of pictures with their boxes")
    export.add_argument("folder", type=path, metavar="FOLDER", help="a new or empty one")
    export.add_argument(
        "--label", action="append", dest="labels", help="a class; repeat it (default: all)"
    )

    merge = command("import", "merge an exported folder into the memory", module="importing")
    merge.add_argument("folder", type=path, metavar="FOLDER")

    backup = command(
        "backup", "copy the memory to a new file, even while nodes use it", loads=False
    )
    backup.add_argument("file", type=path, metavar="FILE")

    command("repair", "keep all that is sound in a damaged memory", loads=False)

    evaluate = command(
        "evaluate",
        "teach some pictures, and measure naming and finding on the others",
        memory="test this memory, and teach nothing (default: a new one, in RAM)",
    )
    evaluate.add_argument(
        "path", type=path, metavar="PATH", help="a folder with a sub-folder per class, or a split"
    )
    evaluate.add_argument(
        "--views",
        type=count,
        metavar="N",
        help="to teach of each class of a folder (default: half)",
    )
    _add_limits(evaluate)
    _add_min_confidence(evaluate)
    _add_output(evaluate, "--mistakes", "active-vision-mistakes.png", "the PNG of find's mistakes")
    _add_output(evaluate, "--curve", "active-vision-accuracy.png", "the PNG of accuracy by time")
    _add_output(evaluate, "--confusion", "active-vision-confusion.png", "the PNG of confusions")

    compiling = commands.add_parser(
        "compile", help="compile the inner loops ahead of a first start"
    )
    compiling.set_defaults(module="compile")
    _add_json(compiling)

    model = commands.add_parser("model", help="make the file of an optional network")
    add = model.add_subparsers(required=True, metavar="ACTION").add_parser(
        "add", help="download a network from the Hugging Face hub, and convert it to ONNX"
    )
    add.set_defaults(module="model")
    add.add_argument(
        "name", nargs="?", metavar="NAME", help="such as facebook/dinov2-small (default: MobileNet)"
    )
    add.add_argument("--output", type=path, metavar="FILE", help="(default: beside the memory)")
    _add_json(add)
    return top


def _add_json(command: Parser) -> None:
    command.add_argument("--json", action="store_true", help="print JSON instead of text")


def _add_box(command: Parser) -> None:
    command.add_argument(
        "--box",
        nargs=4,
        type=int,
        metavar=("X", "Y", "WIDTH", "HEIGHT"),
        help="the object's region, in pixels from the top left (default: the whole picture)",
    )


def _add_part(command: Parser) -> None:
    command.add_argument(
        "--start", type=moment, metavar="SECONDS", help="where to begin in a video (default: 0)"
    )
    command.add_argument(
        "--end", type=seconds, metavar="SECONDS", help="where to stop in a video (default: its end)"
    )


def _add_output(command: Parser, option: str, default: str, what: str) -> None:
    summary = f"{what} to write (default: %(default)s)"
    command.add_argument(option, type=path, default=default, metavar="FILE", help=summary)


def _add_budget(command: Parser) -> None:
    command.add_argument(
        "--time-budget",
        type=seconds,
        metavar="SECONDS",
        help="for each picture (default: no limit)",
    )


def _add_min_confidence(command: Parser) -> None:
    command.add_argument(
        "--min-confidence",
        type=probability,
        metavar="P",
        help="that a detection needs; lower finds more, and more that is false (default: 0.55)",
    )


def _add_limits(command: Parser) -> None:
    _add_budget(command)
    command.add_argument(
        "--max-stages", type=count, metavar="N", help="stop after N stages, for repeatable answers"
    )


def path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's own raises for "~draft.png")


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"must be a positive number of seconds, not {text}")
    return float(text)


def moment(text: str) -> float:
    return seconds(text) if float(text) else 0.0


def probability(text: str) -> float:
    if not 0 < float(text) <= 1:
        raise argparse.ArgumentTypeError(f"must be above 0 and at most 1, not {text}")
    return float(text)


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError(f"must be from 0 to 65535, not {text}")
    return int(text)


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be 1 or more, not {text}")
    return int(text)
