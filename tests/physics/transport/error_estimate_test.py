"""The estimate of the discretisation error, beside exact answers."""

import json

import h5py
import numpy as np

import harness
from cases import FUEL, axis, filled, table
from error_cases import (
    PLUTONIUM,
    SOOD,
    ErrorCase,
    box_mean,
    errors_of,
    glowing_box,
    quadrant,
    slab_means,
)

S4 = "transport.quadrature={order: 4}"
QR = "transport.quadrature={type: quadruple_range, polar: 3, azimuthal: 4}"
DIAMOND = "transport.scheme=diamond"
MESH_TALLY = {"mesh": dict.fromkeys("xy", axis(4, 7)), "score": "flux"}


def large_square():
    """Large enough for its companions to be coarser, with an odd count and a thin region."""
    deck = quadrant(FUEL, "xy", 4, 61) | {"tallies": {"map": MESH_TALLY}}
    deck["regions"].append({"material": "void", "box": {"x": [1, 1.1]}})
    return deck


def lit_duct():
    """The default quadrature does not resolve the streaming through this duct."""
    deck = filled({"total": [2], "scatter": [[0.2]]}, {"x": axis(10, 100), "y": axis(1, 20)})
    deck["regions"].append({"material": "void", "box": {"y": [0, 0.05]}})
    deck["boundaries"] = {"x_low": {"type": "incoming", "flux": [1]}, "y_low": "reflect"}
    deck["tallies"] = {"exit": {"box": {"x": [9, 10], "y": [0, 0.05]}, "score": "flux"}}
    deck["transport"] = {"first_collision": False, "scheme": "nodal"}
    return deck


class Accuracy(ErrorCase):
    def test_sood_slabs(self):
        for name, problem in SOOD["problems"].items():
            if "half_thickness" not in problem:
                continue
            material = SOOD["materials"][problem["material"]]
            deck = quadrant(material, "x", problem["half_thickness"], 7)
            for overrides in ((), (S4, "mesh.x.cells=200")):
                # The thicknesses have five or six digits.
                self.assert_k_estimate(name, self.solve(deck, *overrides), 1, uncertainty=3e-5)

    def test_shapes_smeared_onto_cells(self):
        cases = (("PUb-1-0-CY", "xy", 13), ("PUb-1-0-CY", "xy", 101), ("PUb-1-0-SP", "xyz", 21))
        for name, names, cells in cases:
            problem = SOOD["curved"][name]
            deck = quadrant(PLUTONIUM, names, problem["radius"], cells)
            shape = {"radius": problem["radius"]} | ({"axis": "z"} if names == "xy" else {})
            deck["regions"][0][problem["shape"]] = shape
            self.assert_k_estimate(f"{name}, {cells} cells", self.solve(deck), 1)

    def test_a_shape_that_cuts_elements(self):
        radius = SOOD["curved"]["PUb-1-0-CY"]["radius"]
        deck = quadrant(PLUTONIUM, "xy", radius, 9)
        deck["regions"][0]["cylinder"] = {"radius": radius, "axis": "z"}
        for kind, order in (("triangles", 1), ("quadrilaterals", 2)):
            run = self.solve(deck, QR, f"mesh.elements={kind}", f"transport.element_order={order}")
            self.assert_k_estimate(f"A cylinder in {kind}", run, 1)

    def test_takeda(self):
        # The reference is extrapolated from 25 and 50 cells a side, with 64 directions an octant.
        for channel, k in (("rod", 0.96238), ("empty_channel", 0.97727)):
            run = self.solve("takeda1", f"regions.channel.material={channel}")
            self.assert_k_estimate(f"Takeda 1, {channel}", run, k, uncertainty=2e-5)
        run = self.solve("takeda1_hexahedra", "transport.element_order=1")
        self.assert_k_estimate("Takeda 1, order 1", run, 0.96238, uncertainty=2e-5)

    def test_reed(self):
        exact = table("reed.csv")["converged"]
        run = self.solve("reed")
        self.assert_tally_estimate("Reed", run, "profile", exact, uncertainty=5e-6)
        run = self.solve("reed", "transport.quadrature={type: product, order: 8}")
        self.assert_tally_estimate("Reed, S8", run, "profile", exact, tolerance=1e-4)

    def test_a_foil_of_one_cell_and_bins_that_cut_cells(self):
        edges = [0, 1, 1.01, 2]
        deck = filled({"total": [1]}, {"x": {"edges": edges, "cells": [0, 1, 0]}})
        deck["materials"]["foil"] = {"total": [30]}
        deck["regions"].append({"material": "foil", "box": {"x": edges[1:3]}})
        deck["boundaries"] = {"x_low": {"type": "incoming", "flux": [1]}}
        bins = {"x": {"edges": [1.2, 1.9], "cells": 3}}
        deck["tallies"] = {"behind": {"mesh": bins, "average": True, "score": "flux"}}
        exact = slab_means(np.linspace(1.2, 1.9, 4) + 0.29)
        for cells in (11, 20001):
            run = self.solve(deck, f"mesh.x.cells=[{cells}, 1, {cells}]", DIAMOND)
            self.assert_tally_estimate(f"Foil, {cells}", run, "behind", exact, tolerance=1e-3)

    def test_a_source_in_a_box(self):
        decks = {
            "square": glowing_box(1, 2, 9),
            "cube": glowing_box(1, 3, 23),
            "triangles": glowing_box(1, 2, 4, elements="triangles"),
            "hexahedra": glowing_box(1, 3, 5, elements="hexahedra"),
        }
        for name, deck in decks.items():
            exact = box_mean(1, 2, 2 if name in ("square", "triangles") else 3)
            for overrides in ((), (S4,)):
                self.assert_tally_estimate(name, self.solve(deck, *overrides), "all", exact)
        adjoint = ("transport.adjoint=true", "transport.response=all")
        results = self.solve(decks["cube"], *adjoint).results
        self.assert_estimate("Adjoint", results["response"], results["response_error"], exact)


class Behaviour(ErrorCase):
    def test_outputs(self):
        run = self.solve(large_square(), S4)
        self.assertEqual(run.results["error_parts"]["k_eff"]["dominant"], "angle")
        self.assertIn(f"± {run.results['k_eff_error']:.1e}", run.stdout)
        self.assertIn("from the quadrature", (run.folder / "report.html").read_text("utf-8"))
        with h5py.File(run.folder / "tallies.h5") as file:
            np.testing.assert_array_equal(np.ravel(file["map/flux/error"]), errors_of(run, "map"))
        coarse = self.solve(quadrant(FUEL, "xy", 4, 5))
        self.assertEqual(coarse.results["error_parts"]["k_eff"]["dominant"], "space")

    def test_it_can_be_switched_off_and_is_alike_on_ranks_and_threads(self):
        on = self.solve(large_square())
        off = self.solve(large_square(), "transport.error_estimate=false")
        self.assertNotIn('error"', json.dumps(off.results).replace("balance_error", ""))
        for key in ("k_eff", "sweeps"):
            self.assertEqual(on.results[key], off.results[key])
        self.assertEqual(on.tally("map"), off.tally("map"))
        for layout in ({"threads": 2}, {"ranks": 3}):
            run = self.solve(large_square(), **layout)
            self.assert_close(run.results["k_eff_error"], on.results["k_eff_error"], 0.1)
            self.assert_close(errors_of(run, "map"), errors_of(on, "map"), 0.1)

    def test_an_infinite_medium_has_only_the_tolerance(self):
        results = self.solve(filled(FUEL, {})).results
        self.assert_close(results["k_eff_error"], 1e-6 * results["k_eff"], 1e-12)

    def test_a_stop_during_the_estimate_loses_nothing(self):
        deck = glowing_box(1, 2, 9)
        expected = self.solve(deck)
        file = self.folder / "deck.yaml"
        folder = self.folder / "stopped.out"
        # With no time, each launch makes one step of the solve or of a companion.
        stop = ("-o", folder, "--threads", 1, "--walltime", "0:00:00")
        self.quintet(file, *stop, status=75)
        for _ in range(expected.results["sweeps"] + 2):
            self.quintet(file, *stop, "--restart", status=75)
        run = self.solve(deck, "--restart", ranks=2, output=folder)
        self.assert_close(run.tally("all"), expected.tally("all"), 1e-5)
        self.assert_close(errors_of(run, "all"), errors_of(expected, "all"), 0.05)

    def test_a_default_quadrature_that_proves_coarse_is_raised(self):
        deck = lit_duct()
        many = "transport.quadrature={type: quadruple_range, polar: 6, azimuthal: 128}"
        exact = self.solve(deck, many, "transport.error_estimate=false").tally("exit")[0]
        kept = self.solve(deck, "transport.error_estimate=false").tally("exit")[0]
        run = self.solve(deck, "checkpoint={at_end: true}")
        self.assertLess(abs(run.tally("exit")[0] - exact), abs(kept - exact) / 2)
        again = self.solve(deck, "checkpoint={at_end: true}", "--restart", output=run.folder)
        self.assert_close(again.tally("exit"), run.tally("exit"), 1e-5)


if __name__ == "__main__":
    harness.main()
