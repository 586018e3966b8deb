#!/usr/bin/env python3
"""Times decks whose expressions are evaluated in every cell and step, beside the same without them.

    benchmarks/expressions.py [--before PATH] [--repeats N] [gas] [others]

`--before` gives another build to time too. Run it on an idle machine. Each figure is the best of
the repeats on one core, and the decks take turns.
"""

import json
import math
import random
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from bench import Bench, print_table, run_parts, seconds

Deck = dict[str, Any]
NO_FILES: Deck = {"output": [], "checkpoint": {"at_end": False}}


def gas_deck(cells: int, sources: Mapping[str, Any], **sections: Any) -> Deck:
    """Vortices in a periodic cube, with a field and a contrast of ten in the temperature."""
    initial = {
        "density": "10^(0.5 * sin(pi * x) * sin(pi * y) * sin(pi * z))",
        "pressure": 1,
        "velocity": ["sin(pi * y)", "-sin(pi * x)", "0.1 * sin(pi * z)"],
        "magnetic_field": ["0.3 * sin(pi * y)", "0.3 * sin(2 * pi * x)", 0],
    }
    return {
        "physics": "mhd",
        "mesh": {axis: {"edges": [-1, 1], "cells": cells} for axis in "xyz"},
        "boundaries": dict.fromkeys("xyz", "periodic"),
        "time": {"steps": max(4, 4_000_000 // cells**3)},
        "mhd": {"initial": initial, **sources},
        **sections,
    }


def orbiting_masses() -> Deck:
    terms = (
        f"{mass} / sqrt((x - {radius} * cos(t))^2 + (y - {radius} * sin(t))^2 + z^2 + 0.01)"
        for mass, radius in ((-0.1, 0.2), (-0.05, -0.4))
    )
    return {"gravity": {"potential": " + ".join(terms)}}


def stirring(cells: int) -> Deck:
    """Thirty modes, each with its own wave vector, phase and frequency."""
    draw = random.Random(1)
    modes = {}
    for i in range(30):
        wave = " + ".join(f"{draw.randint(-2, 2)} * {axis}" for axis in "xyz")
        modes[f"m{i}"] = f"cos(pi * ({wave}) + {draw.uniform(0, 6)} + {draw.gauss(0, 2)} * t)"
    force = [" + ".join(f"{draw.gauss(0, 0.3)} * {mode}" for mode in modes) for _ in "xyz"]
    return gas_deck(cells, {"gravity": force}, define=modes)


def cooling(cells: int, strength: float) -> Deck:
    """A made-up curve of 500 rows. A `strength` of one cools in about a crossing time."""
    kelvins = [10 ** (4 + 4 * row / 499) for row in range(500)]
    rates = [0.03 + math.exp(-(((math.log10(kelvin) - 5.3) / 0.7) ** 2)) for kelvin in kelvins]
    table = {"arguments": kelvins, "values": rates, "interpolation": "log"}
    rate = f"kelvin > 1.5e4 ? {strength} * density^2 * curve(kelvin) : 0"
    return gas_deck(
        cells, {"cooling": rate}, tables={"curve": table}, define={"kelvin": "3e5 * temperature"}
    )


def compare(bench: Bench, cases: Mapping[str, tuple[Deck, Deck]]) -> None:
    """Each case is a deck without the expressions, and the deck with them."""

    def write(name: str, deck: Deck) -> Path:
        path = bench.folder / f"{name}.json"
        path.write_text(json.dumps(deck | NO_FILES), encoding="utf-8")
        return path

    rows = []
    for name, (plain, full) in cases.items():
        runs = [(bench, write("plain", plain)), (bench, write("full", full))]
        if bench.peer and "tables" not in full:
            runs.append((replace(bench, quintet=bench.peer), runs[1][1]))
        turns = [[seconds(each.run(deck)) for each, deck in runs] for _ in range(bench.repeats)]
        without, own, *before = (min(times) for times in zip(*turns, strict=True))
        gain = f"{before[0] / own:.1f}" if before else ""
        rows.append([name, f"{without:.2f}", f"{own:.2f}", f"{without / own:.0%}", gain])
    print_table(["Problem", "Without, s", "With, s", "Share of the speed", "Gain"], rows)


def gas(bench: Bench) -> None:
    cases: dict[str, tuple[Deck, Deck]] = {}
    for cells in (32, 96):
        plain = gas_deck(cells, {})
        cases |= {
            f"Two orbiting masses, {cells}³": (plain, gas_deck(cells, orbiting_masses())),
            f"Cooling table, {cells}³": (plain, cooling(cells, 1)),
            f"The same, 100 times stronger, {cells}³": (plain, cooling(cells, 100)),
        }
    cases["30 stirring modes, 32³"] = (gas_deck(32, {}), stirring(32))
    compare(bench, cases)


def others(bench: Bench) -> None:
    def plasma(time: str) -> Deck:
        wave = f"1e9 * exp(-(y / 3 um)^2) * sin((x - c * {time}) / 1 um)"
        electrons = {"particle": "electron", "number_density": 1e22, "per_cell": [2, 2]}
        return {
            "physics": "pic",
            "mesh": {axis: {"edges": ["-8 um", "8 um"], "cells": 256} for axis in "xy"},
            "boundaries": dict.fromkeys("xy", "periodic"),
            "time": {"steps": 100},
            "pic": {
                "species": {"electrons": electrons},
                "external": {
                    "electric_field": [0, 0, wave],
                    "magnetic_field": [0, f"-{wave} / 3e8", 0],
                },
            },
        }

    def neutrons(time: str) -> Deck:
        return {
            "physics": "transport",
            "mesh": {axis: {"edges": [-5, 5], "cells": 32} for axis in "xyz"},
            "materials": {"absorber": {"total": [1], "scatter": [[0.5]], "speed": [1]}},
            "sources": {"rate_density": f"exp(-(x - {time})^2 - y^2 - z^2)"},
            "time": {"end": 1, "steps": 10},
        }

    def inflow(time: str) -> Deck:
        jet = {"type": "inflow", "velocity": [f"1 + exp(-9 * (y^2 + z^2)) * cos({time})", 0, 0]}
        faces = {"x_low": jet, "x_high": "outflow", "y": "periodic", "z": "periodic"}
        return gas_deck(48, {}, boundaries=faces)

    compare(
        bench,
        {
            "PIC in a travelling external wave": (plasma("1 fs"), plasma("t")),
            "S_N with a moving source": (neutrons("0.5"), neutrons("t")),
            "MHD with a pulsed inflow": (inflow("0"), inflow("t")),
        },
    )


if __name__ == "__main__":
    run_parts(__doc__, "before", {"gas": gas, "others": others})
