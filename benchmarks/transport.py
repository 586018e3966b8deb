#!/usr/bin/env python3
"""Times the transport package: beside SNAP, on two threads and ranks, and against source iteration.

    benchmarks/transport.py [--snap PATH] [--repeats N] [speed] [scaling] [acceleration]

Run it on an idle machine. Each figure is the best of the repeats, and the two codes take turns.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
CELLS = (80, 8, 8)
GROUPS = 64
DIRECTIONS = 48  # per octant
SWEEPS = 6


@dataclass(frozen=True)
class Case:
    """A form of the problem of Deakin and others' study of sweeps, with SNAP's data."""

    name: str
    order: int = 0
    fixup: bool = False
    transient: bool = False


CASES = (
    Case("P0"),
    Case("P0, fix-up", fixup=True),
    Case("P3", order=3),
    Case("P0, time-dependent", transient=True),
    Case("P3, fix-up, time-dependent", order=3, fixup=True, transient=True),
)


def material(total: float, scatter: float, down: float, moments: Sequence[float]) -> dict[str, Any]:
    """A tenth of the scattering goes up and `down` goes down, spread evenly; the rest stays."""
    matrix = []
    for source in range(GROUPS):
        below = GROUPS - 1 - source
        row = [0.1 / max(source, 1)] * source + [0.0] + [down / max(below, 1)] * below
        row[source] = 1 - sum(row)
        matrix.append([share * (scatter + 0.005 * source) for share in row])
    return {
        "total": [total + 0.01 * group for group in range(GROUPS)],
        "scatter": matrix,
        "anisotropy": [[[factor * value for value in row] for row in matrix] for factor in moments],
        "speed": [GROUPS - group for group in range(GROUPS)],
    }


def quintet_deck(case: Case) -> dict[str, Any]:
    widths = dict(zip("xyz", CELLS, strict=True))
    middle = {axis: [0.025 * cells, 0.075 * cells] for axis, cells in widths.items()}
    deck: dict[str, Any] = {
        "physics": "transport",
        "mesh": {
            axis: {"edges": [0, cells / 10], "cells": cells} for axis, cells in widths.items()
        },
        "materials": {
            "outer": material(1, 0.5, 0.7, (0.1, 0.05, 0.025)[: case.order]),
            "inner": material(2, 1.2, 0.4, (0.8, 0.48, 0.288)[: case.order]),
        },
        "regions": [{"material": "outer"}, {"material": "inner", "box": middle}],
        "sources": [{"box": middle, "rate_density": [1] * GROUPS}],
        "transport": {
            "quadrature": {"type": "product", "polar": 6, "azimuthal": DIRECTIONS // 6},
            "solver": "source_iteration",
            "fixup": case.fixup,
            "tolerance": 1e-6,
        },
    }
    if case.transient:
        deck["time"] = {"end": 0.01, "steps": 1}
        deck["transport"]["time_scheme"] = "diamond"
    return deck


def snap_input(case: Case) -> str:
    nx, ny, nz = CELLS
    return (
        f"&invar\n nthreads=1, npey=1, npez=1, ndimen=3, nx={nx}, ny={ny}, nz={nz},\n"
        f" lx={nx / 10}, ly={ny / 10}, lz={nz / 10}, ichunk=16, nang={DIRECTIONS}, ng={GROUPS},\n"
        f" nmom={case.order + 1}, fixup={int(case.fixup)}, timedep={int(case.transient)},\n"
        f" mat_opt=1, src_opt=1, tf=0.01, nsteps=1, angcpy=2,\n"
        f" iitm={SWEEPS}, oitm=1, epsi=1.0E-12,\n"
        " it_det=0, fluxp=0, scatp=0, soloutp=0, popout=0, swp_typ=0, multiswp=0\n/\n"
    )


class Bench:
    def __init__(self, quintet: Path, folder: Path, repeats: int) -> None:
        self.quintet = quintet
        self.folder = folder
        self.repeats = repeats

    def run(self, deck: Path, *overrides: str, threads: int = 1, ranks: int = 1) -> Any:
        """The summary of one run, which must converge."""
        launcher = ["mpiexec", "-n", str(ranks)] if ranks > 1 else []
        root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        with tempfile.TemporaryDirectory(dir=self.folder) as output:
            options = ["-o", output, "--threads", str(threads), "--quiet"]
            command = [*launcher, str(self.quintet), str(deck), *overrides, *options]
            subprocess.run(command, check=True, env=os.environ | root, stderr=subprocess.DEVNULL)
            return json.loads((Path(output) / "summary.json").read_text(encoding="utf-8"))

    def best(self, deck: Path, *overrides: str, threads: int = 1, ranks: int = 1) -> Any:
        runs = [
            self.run(deck, *overrides, threads=threads, ranks=ranks) for _ in range(self.repeats)
        ]
        return min(runs, key=seconds)

    def write(self, case: Case) -> Path:
        path = self.folder / "sweep.json"
        path.write_text(json.dumps(quintet_deck(case)), encoding="utf-8")
        return path

    def snap(self, executable: Path, case: Case) -> float:
        """SNAP's own grind time, in nanoseconds."""
        (self.folder / "snap.in").write_text(snap_input(case), encoding="utf-8")
        command = [str(executable), "snap.in", "snap.out"]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
        report = (self.folder / "snap.out").read_text(encoding="utf-8")
        return float(re.findall(r"Grind Time \(nanoseconds\)\s+(\S+)", report)[0])


def seconds(summary: Any) -> float:
    return float(summary["performance"]["solve_seconds"])


def grind(summary: Any) -> float:
    return float(summary["performance"]["nanoseconds_per_unknown"])


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def speed(bench: Bench, snap: Path | None) -> None:
    rows = []
    for case in CASES:
        deck = bench.write(case)
        plain, default, peer = [], [], []
        for _ in range(bench.repeats):
            plain.append(grind(bench.run(deck)))
            default.append(bench.run(deck, "transport.solver=auto"))
            peer.append(bench.snap(snap, case) if snap else float("nan"))
        cells = [f"{min(peer):.2f}"]
        for time in (min(plain), min(map(grind, default))):
            cells.append(f"{time:.2f} ({min(peer) / time:.1f}x)")
        memory = default[0]["performance"]["peak_memory_bytes"] / 1e6
        rows.append([case.name, *cells, f"{memory:.0f}"])
    print_table(["Case", "SNAP, ns", "Source iteration, ns", "Default solver, ns", "Its MB"], rows)


def scaling(bench: Bench) -> None:
    inputs = ROOT / "inputs" / "transport"
    one_group = [f"mesh.{axis}.cells=64" for axis in "xyz"]
    one_group += ["materials.scatterer.scatter=[[0.5]]", "transport.solver=source_iteration"]
    problems: dict[str, tuple[Path, list[str]]] = {
        "64 groups, source iteration": (bench.write(CASES[0]), []),
        "64 groups, default solver": (bench.write(CASES[0]), ["transport.solver=auto"]),
        "One group, 64^3 cells, source iteration": (inputs / "diffusive_cube.yaml", one_group),
        "C5G7": (inputs / "c5g7.yaml", []),
    }
    rows = []
    for name, (deck, overrides) in problems.items():
        alone = seconds(bench.best(deck, *overrides))
        threads = seconds(bench.best(deck, *overrides, threads=2))
        ranks = seconds(bench.best(deck, *overrides, ranks=2))
        rows.append(
            [name, f"{alone:.2f}", f"{alone / threads / 2:.0%}", f"{alone / ranks / 2:.0%}"]
        )
    print_table(["Problem", "One core, s", "Two threads", "Two ranks"], rows)


def acceleration(bench: Bench) -> None:
    deck = ROOT / "inputs" / "transport" / "diffusive_cube.yaml"
    rows = []
    for thickness in (0.1, 1, 10):
        size = f"define.thickness={thickness}"
        fast = bench.best(deck, size)
        slow = bench.run(
            deck, size, "transport.solver=source_iteration", "transport.max_sweeps=1e6"
        )
        cells = [f"{run['results']['sweeps']} in {seconds(run):.2f} s" for run in (fast, slow)]
        rows.append([str(thickness), *cells, f"{seconds(fast) / seconds(slow):.3f}"])
    print_table(["Mean free paths a cell", "Default", "Source iteration", "Time ratio"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help="speed, scaling, acceleration; by default all")
    parser.add_argument("--quintet", type=Path, default=ROOT / "build" / "quintet")
    parser.add_argument("--snap", type=Path, help="SNAP's executable")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.quintet.resolve(), Path(folder), arguments.repeats)
        parts: dict[str, Callable[[], None]] = {
            "speed": lambda: speed(bench, arguments.snap and arguments.snap.resolve()),
            "scaling": lambda: scaling(bench),
            "acceleration": lambda: acceleration(bench),
        }
        for name in arguments.parts or parts:
            if name not in parts:
                parser.error(f"there is no part '{name}'")
            parts[name]()


if __name__ == "__main__":
    main()
