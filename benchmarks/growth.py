#!/usr/bin/env python3
"""Runs each example at its own size and at about ten times that, and compares what they cost.

    benchmarks/growth.py [transport] [mc] [imc] [mhd] [pic] [eigen] [coupling]

Both runs are cut to a few steps, sweeps or batches. The time is the whole run's, so that a set-up
or an output that grows too fast shows as well. Monte Carlo needs nuclear data.
"""

import json
import math
import shutil
import subprocess
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from bench import ROOT, Bench, print_table, run_parts

STEPS = 10
# Whole factors keep the blocks dividing the mesh. They are listed by the number of axes.
FACTORS = {0: [10], 1: [10], 2: [3, 4], 3: [2, 2, 3]}
LARGER_BASES = {
    "helium4": "eigen.nmax=8",
    "magnesium24": "eigen.nucleus=Si28",  # the largest in its shell
    "neon21_band": "eigen.nucleus=Na23",
    "silicon28_truncated": "eigen.limits=null",
}
LEFT_OUT = {
    "kelvin_helmholtz_full": "it is kelvin_helmholtz, enlarged",
    "library": "an infinite medium has no size",
    "pairing": "its orbit has no larger basis",
    "ring": "its matrix is a file",
}


def resolved(bench: Bench, deck: Path) -> Any:
    """The deck with its includes and defaults."""
    output = bench.folder / "resolved"
    command = [str(bench.quintet), str(deck), "--walltime", "0:00:00", "-o", str(output)]
    subprocess.run(command, capture_output=True, check=False)
    text = (output / "deck.yaml").read_text(encoding="utf-8")
    shutil.rmtree(output)
    return yaml.safe_load(text)


def rewritten(value: Any, form: str) -> Any:
    """A number or formula, or each in a list, put into `form`."""
    return [form.format(one) for one in value] if isinstance(value, list) else form.format(value)


def overrides(changes: dict[str, Any]) -> list[str]:
    return [f"{key}={json.dumps(value)}" for key, value in changes.items()]


def shortened(deck: Any) -> list[str]:
    changes: dict[str, Any] = {}
    if "time" in deck:
        changes["time.steps"] = STEPS
    if "mc" in deck["physics"] and "imc" not in deck["physics"]:
        changes["mc.batches"] = {"inactive": 2, "active": 2}
    elif "transport" in deck["physics"] and "time" not in deck:
        changes["transport.max_sweeps"] = STEPS
    return overrides(changes)


def finer_file(bench: Bench, mesh: Path) -> Path:
    """Gmsh splits each element of a solid mesh into eight straight ones, which cost less."""
    finer = bench.folder / mesh.name
    subprocess.run(["gmsh", mesh, "-refine", "-o", finer], capture_output=True, check=True)
    return finer


def enlarged(bench: Bench, deck: Any) -> tuple[int, list[str]]:
    """How many times more cells and particles the overrides give."""
    mesh = deck.get("mesh", {})
    if "file" in mesh:
        return 8, [f"mesh.file={finer_file(bench, Path(mesh['file']))}"]
    axes = [axis for axis in "xyrz" if axis in mesh]
    factors = FACTORS[len(axes)]
    changes: dict[str, Any] = {}
    for axis, factor in zip(axes, factors, strict=False):
        changes[f"mesh.{axis}.cells"] = rewritten(mesh[axis].get("cells", 1), f"({{}}) * {factor}")
        changes[f"mesh.{axis}.ratio"] = rewritten(mesh[axis]["ratio"], f"({{}})^(1 / {factor})")
    for section, key in (("mc", "particles"), ("imc", "photons")):
        if section in deck:
            changes[f"{section}.{key}"] = f"({deck[section][key]}) * {math.prod(factors)}"
    if deck["physics"] == "pic" and "step" in deck["time"]:
        changes["time.step"] = f"({deck['time']['step']}) / {max(factors)}"
    return math.prod(factors), overrides(changes)


def run(bench: Bench, deck: Path, changes: Sequence[str]) -> Any:
    """The quickest run's summary. One that is cut short may not converge."""
    runs = [bench.run(deck, *changes, statuses=(0, 3)) for _ in range(bench.repeats)]
    if runs[0]["status"] == "failed":
        raise RuntimeError(f"{deck} failed with {changes}: {runs[0]['reason']}")
    return min(runs, key=lambda summary: float(summary["performance"]["wall_seconds"]))


def elements(bench: Bench, deck: Path, *changes: str) -> float:
    command = [str(bench.quintet), "check", str(deck), "eigen.apply=stored", *changes, "--json"]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return float(report["sizes"]["stored elements"])


def counted_growth(size: float, small: Any, large: Any) -> float:
    """The growth of the work, by what the runs counted."""
    for part, key, scale in (
        ("results", "segments", 1),
        ("results", "cell_updates", 1),
        ("results", "sweeps", size),
        ("performance", "applies", size),
    ):
        # A coupled run's photons count their segments in a section of their own.
        before, after = (one[part].get("imc", one[part]) for one in (small, large))
        if key in before:
            return float(scale * after[key] / before[key])
    return size


def compare(bench: Bench, deck: Path) -> list[str]:
    size: float
    if deck.stem in LARGER_BASES:
        short, larger = [], [LARGER_BASES[deck.stem]]
        size = elements(bench, deck, *larger) / elements(bench, deck)
    else:
        content = resolved(bench, deck)
        short = shortened(content)
        size, larger = enlarged(bench, content)
    small, large = run(bench, deck, short), run(bench, deck, [*short, *larger])
    row = [deck.stem, f"{size:.1f}", f"{counted_growth(size, small, large):.1f}"]
    for key in ("wall_seconds", "peak_memory_bytes"):
        row.append(f"{large['performance'][key] / small['performance'][key]:.1f}")
    return [*row, f"{large['performance']['wall_seconds']:.1f}"]


def folder_of_examples(name: str, bench: Bench) -> None:
    folder = shutil.copytree(ROOT / "inputs" / name, bench.folder / name)
    if name == "coupling":  # one example reads the library that another writes
        first = [folder / "pin_cell.yaml", "mc.batches.active=5", "-o", folder / "pin_cell.out"]
        subprocess.run([bench.quintet, *first], capture_output=True, check=True)
    decks = [deck for deck in sorted(folder.glob("*.yaml")) if deck.stem not in LEFT_OUT]
    header = [name, "Size, times", "Work", "Time", "Memory", "The larger, s"]
    print_table(header, [compare(bench, deck) for deck in decks])


if __name__ == "__main__":
    names = ("transport", "mc", "imc", "mhd", "pic", "eigen", "coupling")
    run_parts(__doc__, None, {name: partial(folder_of_examples, name) for name in names})
