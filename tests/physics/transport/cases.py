"""What the transport tests share: decks written as dictionaries, and the reference tables."""

import csv
import json
from pathlib import Path

import numpy as np
import yaml

import harness

EXAMPLES = harness.INPUTS / "transport"
REFERENCE = Path(__file__).parent / "reference"

# Three groups with upscatter and P2 scattering.
FUEL = {
    "total": [0.5, 0.8, 1.2],
    "scatter": [[0.3, 0.1, 0.02], [0, 0.5, 0.2], [0, 0.15, 0.8]],
    "anisotropy": [
        [[0.1, 0.02, 0], [0, 0.15, 0.03], [0, 0.01, 0.2]],
        [[0.04, 0.01, 0], [0, 0.05, 0], [0, 0, 0.03]],
    ],
    "nu_fission": [0.02, 0.05, 0.3],
    "chi": [0.8, 0.2, 0],
}
REMOVAL = np.diag(FUEL["total"]) - np.array(FUEL["scatter"]).T
PRODUCTION = np.outer(FUEL["chi"], FUEL["nu_fission"])
ALONE = "transport.error_estimate=false"
TIGHT = "transport.tolerance=1e-10"


def table(name):
    """A reference table, as an array with a field for each column."""
    with (REFERENCE / name).open(encoding="utf-8") as file:
        header, *rows = csv.reader(line for line in file if not line.startswith("#"))
    return np.array([tuple(map(float, row)) for row in rows], [(key, float) for key in header])


def axis(length, cells):
    return {"edges": [0, length], "cells": cells}


def filled(material, mesh, **sections):
    """A deck with one material everywhere."""
    return {
        "physics": "transport",
        "mesh": mesh,
        "materials": {"stuff": material},
        "regions": [{"material": "stuff"}],
        **sections,
    }


class TransportCase(harness.TestCase):
    def solve(self, deck, *overrides, **options):
        """Runs an example, by name, or a dictionary. A run that converges must balance."""
        source = EXAMPLES / f"{deck}.yaml" if isinstance(deck, str) else json.dumps(deck)
        run = self.run_deck(source, *overrides, **options)
        if options.get("status", 0) == 0:
            self.assertLessEqual(run.results["balance_error"], tolerance_of(run))
        return run

    def assert_close(self, actual, expected, tolerance):
        np.testing.assert_allclose(actual, expected, rtol=tolerance)

    def kobayashi_errors(self, problem, case, *overrides):
        """The relative error at each of the benchmark's points."""
        rows = table("kobayashi.csv")
        rows = rows[rows["problem"] == problem]
        run = self.solve(
            f"kobayashi{problem}",
            f"define.albedo={0 if case == 'i' else 0.5}",
            f"tallies.detectors.points={json.dumps(rows[['x', 'y', 'z']].tolist())}",
            *overrides,
        )
        errors = np.abs(np.array(run.tally("detectors")) / rows[f"case_{case}"] - 1)
        show(f"Kobayashi {problem}{case}: worst {errors.max():.2%}, median {np.median(errors):.2%}")
        return errors

    def azurv1_error(self, ratio, time, dx):
        """The worst relative error at the reference's points."""
        rows = table("azurv1.csv")
        rows = rows[(rows["ratio"] == ratio) & (rows["t"] == time)]
        profile = self.solve(
            "azurv1",
            f"define={{ratio: {ratio}, dx: {dx}}}",
            f"mesh.x={{edges: [0, {1.25 * time}], cells: {round(1.25 * time / dx)}}}",
            f"time.end={time}",
            # Neighbouring directions must not drift apart by more than the pulse's width.
            f"transport.quadrature.order={2 * round(0.64 * time / dx)}",
            "tallies=null",
            "output=null",
        ).profile
        error = np.abs(np.interp(rows["x"], profile["x"], profile["flux"]) / rows["flux"] - 1).max()
        show(f"AZURV1, c = {ratio}, t = {time}: worst {error:.2%}")
        return error


def tolerance_of(run):
    deck = yaml.safe_load((run.folder / "deck.yaml").read_text(encoding="utf-8"))
    return float(deck["transport"]["tolerance"])


def show(text):
    """Prints a figure that docs/verification.md quotes."""
    print(f"\n    {text}", flush=True)
