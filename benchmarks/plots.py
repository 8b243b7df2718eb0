"""The pictures of docs/benchmarks.md."""

import itertools
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from benchmarks.bench import Row, Tables
from benchmarks.sections.ladder import BY_BUDGET, BY_STAGES, FULL

BLUE = "#0072b2"
OURS = {
    BY_STAGES: {"color": "#56b4e9", "marker": ".", "linestyle": "--"},
    BY_BUDGET: {"color": BLUE, "marker": "o"},
    FULL: {"color": "black", "marker": "o"},
}
PEERS = (("#d55e00", "s"), ("#009e73", "D"), ("#cc79a7", "^"), ("#e69f00", "v"))


def draw(tables: Tables, folder: Path) -> None:
    ladders = {name: rows for name, rows in tables.items() if name.startswith("ladder-")}
    if ladders:
        figure = Figure((9, 4), layout="constrained")
        for axes, (name, rows) in zip(figure.subplots(1, 2), ladders.items(), strict=True):
            _ladder(axes, name.removeprefix("ladder-"), rows)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
        figure.savefig(folder / "ladder.png", dpi=110)
    if "reliability" in tables:
        figure = Figure((4.6, 4.4), layout="constrained")
        _reliability(figure.subplots(), tables["reliability"])
        figure.savefig(folder / "reliability.png", dpi=110)


def _ladder(axes: Axes, split: str, rows: list[Row]) -> None:
    peers = ({"color": c, "marker": m, "linestyle": "", "markersize": 8} for c, m in PEERS)
    for method, group in itertools.groupby(rows, key=lambda row: row["Method"]):
        points = [(row["Mean time, ms"], row["Accuracy, %"]) for row in group]
        axes.plot(*zip(*points, strict=True), label=method, **(OURS.get(method) or next(peers)))
    axes.set(xscale="log", title=split, ylabel="Accuracy, %")
    axes.set_xlabel("Mean time a picture on one thread, ms")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(0.08)
    axes.grid(alpha=0.3)


def _reliability(axes: Axes, rows: list[Row]) -> None:
    points = [(row["Mean confidence, %"], row["Best guess right, %"]) for row in rows]
    axes.plot((0, 100), (0, 100), color="grey", linestyle=":", label="Perfectly calibrated")
    axes.plot(*zip(*points, strict=True), color=BLUE, marker="o", label="Ours (number of answers)")
    for point, row in zip(points, rows, strict=True):
        axes.annotate(row["Answers"], point, (5, -11), textcoords="offset points", size=8)
    axes.set(xlabel="Confidence, %", ylabel="Best guess right, %", xlim=(-5, 116), ylim=(-8, 105))
    axes.set_title("Half of COIL-100 taught")
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left")
