"""Tallies at points: the next-event estimator against exact fluxes and track lengths."""

import numpy as np
from scipy.integrate import quad
from scipy.optimize import brentq
from scipy.special import k0

import harness
from cases import TRANSPORT, MonteCarloCase, axis, filled, reference, scored, sized
from harness import needs_library

SCATTERER = {"total": [1], "scatter": [[0.8]]}
LEAN = "mc.fields=false"


def infinite_medium(kernel, ratio=0.8):
    """Case's solution for a unit source, given the shape of each mode with the length nu."""
    root = brentq(lambda nu: ratio * nu * np.arctanh(1 / nu) - 1, 1.0001, 100)
    discrete = 0.5 * ratio * root**3 * (ratio / (root**2 - 1) - 1 / root**2)

    def norm(nu):
        return nu * ((1 - ratio * nu * np.arctanh(nu)) ** 2 + (np.pi * ratio * nu / 2) ** 2)

    return kernel(root) / discrete + quad(lambda nu: kernel(nu) / norm(nu), 0, 1, limit=200)[0]


def around_a_point(r):
    return infinite_medium(lambda nu: np.exp(-r / nu) / (4 * np.pi * r * nu))


def around_a_line(r):
    return infinite_medium(lambda nu: k0(r / nu) / (2 * np.pi * nu))


class Groups(MonteCarloCase):
    def at(self, deck, points, *overrides, **options):
        run = self.solve(deck, f"tallies={{p: {{points: {points}}}}}", LEAN, *overrides, **options)
        return scored(run, "p")

    def test_a_slab_of_four_cells(self):
        # The references here and below are from 800 and 2000 cells of double-Gauss S32 and S64.
        deck = filled(
            {"total": [1], "scatter": [[0.9]]},
            mesh={"x": axis(20, 4)},
            boundaries={"x": ["reflect", "vacuum"]},
            sources={"box": {"x": [0, 1]}, "rate": 1},
        )
        self.assert_agrees(self.at(deck, [5.1, 9.9], *sized(3000, 30)), [0.345, 0.0277], 2e-4)

    def test_the_faces_of_a_slab_lit_from_one_side(self):
        deck = filled(
            {"total": [1], "scatter": [[0.9]]},
            domain={"box": {"x": [0, 10]}},
            boundaries={"x_low": {"type": "incoming", "flux": [1]}},
        )
        measured = self.at(deck, [[0, 0, 0], [10, 0, 0]], *sized(3000, 30))
        self.assert_agrees(measured, [0.7598, 0.00160], [1e-3, 1e-5])

    def test_a_point_source_seen_through_three_mirrors(self):
        deck = filled(
            SCATTERER,
            domain={"box": {name: [0, 30] for name in "xyz"}},
            boundaries={name: ["reflect", "vacuum"] for name in "xyz"},
            sources={"point": [0, 0, 0], "rate": 0.125},
        )
        points = [[0.05, 0, 0], [0.3, 0.4, 0], [1, 2, 2]]
        exact = [around_a_point(r) for r in (0.05, 0.5, 3)]
        self.assert_agrees(self.at(deck, points, *sized(2000, 30)), exact, precision=0.01)

    def test_a_point_in_2d_is_a_line(self):
        edges = {"edges": [-30, 30], "cells": 1}
        deck = filled(
            SCATTERER, mesh={"x": edges, "y": edges}, sources={"point": [0, 0], "rate": 1}
        )
        exact = [around_a_line(r) for r in (0.1, 2.5)]
        measured = self.at(deck, [[0.1, 0], [1.5, -2]], *sized(2000, 30))
        self.assert_agrees(measured, exact, precision=0.015)

    def test_a_closed_box_has_the_flux_of_an_infinite_medium(self):
        deck = filled(
            SCATTERER | {"anisotropy": [[[0.2]]]},
            mesh={"x": axis(1, 2), "y": axis(3, 2), "z": axis(0.5, 1)},
            boundaries={"x": "reflect", "y": "reflect", "z": "periodic"},
            sources={"rate_density": 1},
        )
        points = [[0, 0, 0], [0.4, 1.7, 0.2], [1, 1.5, 0.5]]
        self.assert_agrees(self.at(deck, points, *sized(1500, 30)), 5, precision=0.015)
        self.assert_agrees(self.at(filled(SCATTERER, sources=deck["sources"]), [[0, 0, 0]]), 5)

    def test_scatterers_in_a_uniform_bath_have_its_flux_at_every_interface(self):
        deck = {
            "mesh": {name: axis(2, 3) for name in "xyz"},
            "boundaries": {name: {"type": "incoming", "flux": [3]} for name in "xyz"},
            "materials": {
                "thin": {"total": [0.3], "scatter": [[0.3]]},
                "thick": {"total": [3], "scatter": [[3]]},
            },
            "regions": [
                {"material": "thin"},
                {"material": "thick", "sphere": {"center": [1, 1, 1], "radius": 0.7}},
                {"material": "void", "box": {"x": [0, 0.5]}},
            ],
        }
        points = [[1, 1, 1], [1.7, 1, 1], [0.5, 1, 1], [2, 1, 1], [1.99, 0.3, 0.01]]
        for geometry in ("exact", "mesh"):
            measured = self.at(deck, points, f"mc.geometry={geometry}", *sized(3000, 30))
            self.assert_agrees(measured, 3, precision=0.03)

    def test_a_point_that_few_tracks_pass_has_a_true_sigma(self):
        # Each point is passed within a mean free path by about one history in 3000.
        deck = filled(
            {"total": [1], "scatter": [[0.95]]},
            domain={"sphere": {"radius": 40}},
            sources={"point": [0, 0, 0], "rate": 1},
        )
        points = (14 * np.concatenate([np.eye(3), -np.eye(3)])).tolist()
        exact = infinite_medium(lambda nu: np.exp(-14 / nu) / (4 * np.pi * 14 * nu), ratio=0.95)
        for seed in (1, 2, 3):
            mean, sigma = self.at(deck, points, *sized(100, 10), f"mc.seed={seed}")
            np.testing.assert_array_less(np.abs(mean - exact), 3 * sigma)

    def test_points_in_a_lattice_have_the_flux_around_them(self):
        # The points are in a ball, between balls on a face of their cells, and in an empty cell.
        lattice = {"corner": [0] * 3, "pitch": [1] * 3, "key": {"B": "ball", "E": "empty"}}
        points = [[0.5, 0.5, 0.5], [1, 1.1, 0.9], [1.5, 1.5, 1.5]]
        deck = {
            "domain": {"box": {name: [0, 2] for name in "xyz"}},
            "boundaries": {"x": "reflect", "y": "periodic", "z": ["reflect", "vacuum"]},
            "materials": {"water": SCATTERER, "fuel": {"total": [3], "scatter": [[0.6]]}},
            "parts": {
                "ball": [{"material": "water"}, {"material": "fuel", "sphere": {"radius": 0.45}}],
                "empty": [{"material": "water"}],
            },
            "regions": [{"lattice": lattice | {"map": [["BB", "BB"], ["EB", "BB"]]}}],
            "sources": {"box": {name: [0, 2] for name in "xyz"}, "rate": 1},
        }
        balls = {
            f"ball{i}": {"sphere": {"center": point, "radius": 0.06}, "average": True}
            for i, point in enumerate(points)
        }
        run = self.solve(deck | {"tallies": balls}, LEAN, *sized(20000, 30), "mc.seed=2")
        mean, sigma = np.reshape([scored(run, name) for name in balls], (3, 2)).T
        self.assert_agrees(self.at(deck, points, *sized(2000, 30)), mean, sigma, precision=0.04)

    def test_the_critical_sphere_of_sood(self):
        # Sood, Forster and Parsons (2003), problem 8: the flux over that at the centre.
        material = {"total": [0.3264], "scatter": [[0.225216]], "nu_fission": [0.231744]}
        radius = 6.082547
        deck = filled(material, domain={"sphere": {"radius": radius}})
        points = [[0, 0, 0], [0, radius / 2, 0], [0, 0, radius * (1 - 1e-9)]]
        mean, sigma = self.at(deck, points, *sized(4000, 40, inactive=10))
        ratios = mean[1:] / mean[0]
        errors = ratios * np.hypot(sigma[1:] / mean[1:], sigma[0] / mean[0])
        self.assert_agrees((ratios, errors), [0.75575352, 0.19222603])

    def test_the_pulse_of_azurv1(self):
        rows = reference("azurv1.csv", "transport")
        rows = rows[(rows["ratio"] == 1) & (rows["t"] == 2) & (rows["x"] < 1.7)]
        tally = {"p": {"points": rows["x"].tolist(), "time": [1.96, 2.04]}}
        overrides = ("time={end: 2.04, step: 0.51}", f"tallies={tally}", "output=null", LEAN)
        run = self.solve(TRANSPORT / "azurv1.yaml", *overrides, *sized(4000, 30))
        self.assert_agrees([np.ravel(each) / 0.08 for each in scored(run, "p")], rows["flux"])

    def test_a_transient_ends_before_its_neutrons_arrive(self):
        deck = filled(
            {"total": [0.1], "speed": [1]},
            domain={"sphere": {"radius": 10}},
            sources={"point": [0, 0, 0], "rate": 1},
            time={"end": 5, "step": 1},
            tallies={"p": {"points": [[3, 0, 0], [0, 6, 0]]}},
            checkpoint={"every_steps": 2, "keep": 9},
        )
        run = self.solve(deck, *sized(100, 2))
        np.testing.assert_allclose(run.tally("p"), [2 * np.exp(-0.3) / (36 * np.pi), 0], 0.02)
        start = ("--restart-from", run.folder / "checkpoint_000002.h5", *sized(100, 2))
        np.testing.assert_allclose(self.solve(deck, *start).tally("p"), run.tally("p"), 1e-12)
        self.assertIn("move the end", self.solve(deck, "time.end=9", *start, status=2).stderr)

    def test_points_change_no_history_and_depend_on_no_rank(self):
        deck = (TRANSPORT / "kobayashi3.yaml", "define.albedo=0.5", LEAN, *sized(500, 4))
        alone = self.solve(*deck)
        plain = self.solve(*deck, "tallies=null")
        self.assertEqual(alone.results["segments"], plain.results["segments"])
        for other in (
            self.solve(*deck, ranks=3),
            self.solve(*deck, "mc.tracking=event", threads=2),
        ):
            for name in alone.results["tallies"]:
                np.testing.assert_allclose(other.tally(name), alone.tally(name), 1e-10)
                np.testing.assert_allclose(scored(other, name)[1], scored(alone, name)[1], 1e-8)

    def test_a_restart_keeps_the_sigma_of_a_point(self):
        deck = (TRANSPORT / "kobayashi3.yaml", LEAN, *sized(100, 6), "checkpoint.every_steps=3")
        whole = self.solve(*deck, "checkpoint.keep=9")
        resumed = self.solve(*deck, "--restart-from", whole.folder / "checkpoint_000003.h5")
        np.testing.assert_allclose(scored(resumed, "detectors"), scored(whole, "detectors"), 1e-10)


@needs_library
class ContinuousEnergy(MonteCarloCase):
    def compare(self, deck, radius, energies, size):
        """In a sphere, the flux at a point is that in a thin shell through it."""
        bins = {"energy": energies, "score": ["flux", "absorption"]}
        deck["tallies"] = {"p": {"points": [[0, 0.6 * radius, 0.8 * radius]], **bins}}
        run = self.solve(deck, *size)
        deck["regions"] = [
            {"material": "stuff", "sphere": {"radius": part * radius}} for part in (9, 1.02, 0.98)
        ]
        deck["tallies"] = {"shell": {"by": "region", "average": True, **bins}}
        shell = self.solve(deck, *size, "mc.seed=2")
        for score in bins["score"]:
            mean, sigma = (each[1] for each in scored(shell, "shell", score))
            measured = [each[0] for each in scored(run, "p", score)]
            self.assert_agrees(measured, mean, sigma, precision=0.08)

    def sphere(self, material, radius, energy):
        source = {"point": [0, 0, 0], "rate": 1, "energy": energy}
        return filled(material, domain={"sphere": {"radius": radius}}, sources=source)

    def test_bound_hydrogen(self):
        water = {"nuclides": {"H1": 0.066, "O16": 0.033}, "thermal": "c_H_in_H2O"}
        energies = [0, 0.04, 0.2, 4, 50, 99]
        self.compare(self.sphere(water, 3, 100), 1.5, energies, sized(2000, 30))

    def test_bragg_scattering(self):
        graphite = {"nuclides": {"C0": 0.085}, "thermal": "c_Graphite"}
        self.compare(self.sphere(graphite, 10, 0.01), 6, [0, 0.0101, 1], sized(1000, 30))

    def test_inelastic_scattering(self):
        iron = self.sphere({"nuclides": {"Fe56": 0.085}}, 10, 14e6)
        self.compare(iron, 7, [1e5, 2e6, 1.3e7, 1.399e7], sized(3000, 30))

    def test_fission_in_an_eigenvalue_run(self):
        godiva = filled({"nuclides": {"U235": 0.048}}, domain={"sphere": {"radius": 8.5}})
        self.compare(godiva, 5, [1e4, 1e6, 2e7], sized(4000, 30, inactive=10))


if __name__ == "__main__":
    harness.main()
