#!/usr/bin/env python3
"""Counts each package's messages, and sets them beside the models of docs/scaling.md.

    benchmarks/messages.py [counts] [projection]

It needs Open MPI, whose monitoring does the counting. Nothing is timed, so the ranks may share
cores. A figure is the difference between a longer run and a shorter one, for one rank and step.
"""

import math
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench import ROOT, Bench, print_table, run_parts

DOUBLE = 8


@dataclass(frozen=True)
class Case:
    name: str
    ranks: int
    deck: str
    overrides: Sequence[str]
    limit: str  # the key that ends the run
    unit: str  # the result that counts its steps
    messages: float | None = None  # by the model
    size: float | None = None
    in_collectives: bool = False  # whether `size` is of the messages that make up collectives
    payload: float | None = None  # of all the collectives of a step


def cube(cells: int) -> list[str]:
    return [f"mesh.{axis}.cells={cells}" for axis in "xyz"]


def sweep(cells: int, along_y: int, along_z: int) -> Case:
    """One group, and 16 directions in an octant."""
    ranks = along_y * along_z
    links = along_z * (along_y - 1) + along_y * (along_z - 1)
    return Case(
        f"Sweep, {cells}³ cells",
        ranks,
        "transport/diffusive_cube",
        [
            *cube(cells),
            "transport.solver=source_iteration",
            "transport.quadrature={type: product, polar: 4, azimuthal: 4}",
        ],
        "transport.max_sweeps",
        "sweeps",
        messages=8 * (cells // 8) * links / ranks,
        size=8 * 16 * DOUBLE * (along_y + along_z - 2) * cells**2 / ranks,
    )


def mhd(side: int) -> Case:
    """A block of 16³ for each rank, in a periodic box: 3 stages, 3 ghost cells, 9 variables."""
    box = ["mesh.z={edges: [0, 1], cells: n}", "boundaries.z=periodic"]
    return Case(
        "MHD, 16³ cells a rank",
        side**3,
        "mhd/orszag_tang",
        [f"define.n={16 * side}", "mesh.block=16", *box],
        "time.steps",
        "steps",
        messages=3 * (6 if side > 2 else 3),
        size=3 * 6 * 16**2 * 3 * 9 * DOUBLE,
    )


def pic(side: int) -> Case:
    """The same blocks. The model leaves out the particles that change rank."""
    species = [f"pic.species.{name}.per_cell=1" for name in ("electrons", "protons")]
    return Case(
        "PIC, 16³ cells a rank",
        side**3,
        "pic/kelvin_helmholtz",
        [f"define.n={16 * side}", "mesh.block=16", *species],
        "time.steps",
        "steps",
        messages=18 if side > 2 else 12,
        size=DOUBLE * (9 * (21**3 - 16**3) + 18 * 16**2),
    )


def eigen(apply: str, ranks: int) -> Case:
    """The factorised product fetches each entry once for each of 6 protons, and twice more."""
    is_stored = apply == "stored"
    copies = 2 * (math.isqrt(ranks) - 1) if is_stored else 8 * (1 - 1 / ranks)
    return Case(
        f"²⁸Si, {apply}",
        ranks,
        "eigen/magnesium24",
        ["eigen.nucleus=Si28", "eigen.states=1", f"eigen.apply={apply}", "eigen.solver=lanczos"],
        "eigen.max_iterations",
        "applies",
        size=2 * copies * 4 * 93710 / ranks,
        in_collectives=is_stored,
    )


def coupled() -> list[Case]:
    """A block of 16² for each of 9 ranks: MHD's 3 stages send 4 faces, 3 deep, of 9 variables."""
    square = ["mesh.x.cells=48", "mesh.y.cells=48", "mesh.block=16"]
    slab = ["mesh.y={edges: [0, 0.025], cells: 48}", "boundaries.y=periodic"]
    steps = ("time.steps", "steps")
    faces = 3 * 4 * 16 * 3 * 9 * DOUBLE
    return [
        Case("[mhd, pic], 16² a rank", 9, "coupling/cosmic_rays", square, *steps, 12, faces),
        Case("[mhd, imc], 16² a rank", 9, "coupling/radiative_shock", [*slab, *square], *steps),
    ]


def others(ranks: int) -> list[Case]:
    sweeps = ("transport.max_sweeps", "sweeps")
    plain = ["transport={solver: source_iteration, element_order: 1}"]
    batches = ["mc.particles=8000", "mc.batches.inactive=1"]
    return [
        Case("Sweep and diffusion, 24³", ranks, "transport/diffusive_cube", cube(24), *sweeps),
        Case("Sweep, 512 hexahedra", ranks, "transport/twisted_box", plain, *sweeps),
        Case("Generation of 8000", ranks, "mc/sood_sphere", batches, "mc.batches.active", ""),
        Case(
            "Crooked Pipe, 4512 cells",
            ranks,
            "imc/crooked_pipe",
            [],
            "time.steps",
            "steps",
            payload=DOUBLE * 3 * 4512,
        ),
    ]


def count(bench: Bench, case: Case, limit: int) -> Counter[str]:
    """Over all ranks. E is a program's own messages, I those within collectives, A2A the calls."""
    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        settings = {
            "pml": "ob1,monitoring",
            "pml_monitoring_enable": "2",
            "pml_monitoring_enable_output": "3",
            "pml_monitoring_filename": f"{folder}/rank",
            "rmaps_base_oversubscribe": "1",
            "mpi_yield_when_idle": "1",
        }
        summary = bench.run(
            ROOT / "inputs" / f"{case.deck}.yaml",
            *case.overrides,
            f"{case.limit}={limit}",
            "output=[]",
            "checkpoint.at_end=false",
            ranks=case.ranks,
            statuses=[3 if case.unit in ("sweeps", "applies") else 0],
            environment={f"OMPI_MCA_{name}": value for name, value in settings.items()},
        )
        for file in Path(folder).glob("*.prof"):
            for kind, *fields in (line.split("\t") for line in file.read_text().splitlines()):
                for field in fields:
                    if field.endswith(("bytes", "msgs sent")):
                        totals[f"{kind} {field.split()[1]}"] += int(field.split()[0])
    totals["steps"] = (summary["performance"] | summary["results"]).get(case.unit, limit)
    return totals


def beside(measured: float, model: float | None, scale: float = 1) -> str:
    return f"{measured / scale:.4g}" + ("" if model is None else f" ({model / scale:.4g})")


def counts(bench: Bench) -> None:
    cases = [sweep(24, 2, 4), sweep(32, 4, 4), mhd(2), mhd(3), pic(2), pic(3), *others(8)]
    cases += [*others(16), *(eigen(way, n) for way in ("factorised", "stored") for n in (9, 16))]
    cases += coupled()
    rows = []
    for case in cases:
        short, long = count(bench, case, 4), count(bench, case, 8)
        steps = long["steps"] - short["steps"]
        each = {key: (long[key] - short[key]) / steps / case.ranks for key in long}
        kind = "I" if case.in_collectives else "E"
        collectives = [
            f"{each['A2A msgs']:.3g}",
            beside(each["A2A bytes"] / (case.ranks - 1), case.payload, 1e3),
        ]
        rows.append(
            [
                case.name,
                str(case.ranks),
                beside(each.get(f"{kind} msgs", 0), case.messages),
                beside(each.get(f"{kind} bytes", 0), case.size, 1e3),
                *(["", ""] if case.in_collectives else collectives),
            ]
        )
    print_table(["Step", "Ranks", "Messages", "kB", "Collectives", "Their kB"], rows)


def projection(_: Bench) -> None:
    """For 1000 ranks. The rates are those of docs/performance.md; nothing overlaps."""
    latency, bandwidth, collective = 2e-6, 2e9, 50e-6
    # Seconds of work, messages, bytes, collectives, and the share of stages that are not idle.
    steps = {
        "Sweep, 1000³ cells, 1 group, 128 directions; 1 × 25 × 40 ranks": (
            1e6 * 128 * 1e-9,
            2 * 1000,
            128 * DOUBLE * 1000 * (40 + 25),
            6,
            1000 / (1000 + 4 * 24 + 2 * 39),
        ),
        "Sweep, 320³ cells, 64 groups, 384 directions; 10 × 10 × 10 ranks": (
            32**3 * 64 * 384 * 0.57e-9,
            3 * 512,
            64 * 384 * DOUBLE * 3 * 32**2,
            6,
            512 / (512 + 14 * 9),
        ),
        "MHD, 640³ cells": (64**3 / 2.44e6, 18, 3 * 6 * 64**2 * 3 * 9 * DOUBLE, 6, 1),
        "PIC, 320³ cells, 32 particles in each": (
            32**4 * 66e-9,
            18 + 26,
            DOUBLE * (9 * (37**3 - 32**3) + 18 * 32**2),
            4,
            1,
        ),
        "Generation of 10⁷ in C5G7, 10⁵ tally bins": (1e4 / 156733, 2, 2 * DOUBLE * 1.3e5, 12, 1),
        "Photons, 10⁹ segments a step, 10⁵ cells": (1e6 / 3.5e7, 1000, 2 * DOUBLE * 3e5, 10, 1),
        "Stored product, dimension 10⁸, 10¹¹ elements": (1e8 * 2.33e-9, 20, 8 * 63 * 1e5, 4, 1),
        "Factorised product, dimension 10⁹": (1e6 * 60e-9, 2000, 8 * 30 * 1e6, 4, 1),
    }
    rows = []
    for name, (work, messages, size, collectives, busy) in steps.items():
        talk = messages * latency + size / bandwidth + collectives * collective
        figures = (f"{1e3 * work:.0f}", f"{1e3 * talk:.1f}", f"{1 - busy:.0%}")
        rows.append([name, *figures, f"{busy * work / (work + talk):.0%}"])
    print_table(["Step", "Work, ms", "Messages, ms", "Pipeline idle", "Efficiency"], rows)


if __name__ == "__main__":
    run_parts(__doc__, None, {"counts": counts, "projection": projection})
