#!/usr/bin/env python3
"""Runs OpenMC's eigenvalue models in both codes, in turn on one core, and compares them.

    benchmarks/openmc_models.py --openmc PATH FOLDER ...

Each folder holds a model's XML, which is run as it is. Times are those of the whole process.
"""

import argparse
import math
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import h5py

from bench import ROOT, print_table


@dataclass(frozen=True)
class Outcome:
    seconds: float
    kilobytes: float
    k: float
    sigma: float


def run(command: list[str], model: Path) -> Outcome:
    """Runs in a copy of the model's folder, and reads k from the last statepoint."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(model, Path(scratch) / "model"))
        timed = ["/usr/bin/time", "-f", "%e %M", *command]
        done = subprocess.run(timed, cwd=folder, capture_output=True, text=True, check=True)
        seconds, kilobytes = map(float, done.stderr.split()[-2:])
        newest = max(folder.rglob("statepoint.*.h5"), key=lambda path: path.stat().st_mtime)
        with h5py.File(newest) as file:
            return Outcome(seconds, kilobytes, *file["k_combined"][:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--quintet", type=Path, default=ROOT / "build" / "quintet")
    parser.add_argument("--openmc", type=Path, required=True)
    arguments = parser.parse_args()
    rows, speeds, deviations = [], [], []
    for folder in arguments.folders:
        theirs = run([str(arguments.openmc.resolve()), "-s", "1"], folder)
        ours = run([str(arguments.quintet.resolve()), ".", "-o", "out", "--threads", "1"], folder)
        speeds.append(theirs.seconds / ours.seconds)
        deviations.append((ours.k - theirs.k) / math.hypot(ours.sigma, theirs.sigma))
        figures = (ours.seconds, theirs.seconds, speeds[-1], ours.kilobytes / theirs.kilobytes)
        rows.append([folder.name, *(f"{each:.2f}" for each in (*figures, deviations[-1]))])
    header = ["Model", "Quintet, s", "OpenMC, s", "Ratio", "Memory over OpenMC's", "k, in sigmas"]
    print_table(header, rows)
    spread = math.sqrt(statistics.mean(each**2 for each in deviations))
    print(
        f"The median ratio is {statistics.median(speeds):.2f}; k differs by {spread:.2f} sigma rms."
    )


if __name__ == "__main__":
    main()
