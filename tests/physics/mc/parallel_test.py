"""Histories do not depend on ranks, threads, the tracking loop, the chunk or a restart."""

import numpy as np

import harness
from cases import TRANSPORT, MonteCarloCase, axis, filled, sized
from harness import needs_library

MULTIPLYING = {
    "total": [1],
    "scatter": [[0.6]],
    "anisotropy": [[[0.1]]],
    "nu_fission": [0.35],
    "speed": [1],
    "delayed": [{"fraction": 0.1, "decay_constant": 0.5}],
}
SLAB = filled(
    MULTIPLYING,
    mesh={"x": axis(8, 8)},
    boundaries={"x_low": "reflect"},
    sources={"box": {"x": [0, 1]}, "rate_density": "1 + x"},
    tallies={"cells": {"mesh": {"x": axis(8, 4)}, "score": ["flux", "leakage"], "time": [0, 2, 9]}},
    mc={"implicit_capture": True, "weight_windows": {"lower": "0.3 * exp(-x / 2)"}},
)


class SameHistories(MonteCarloCase):
    def assert_same(self, run, first):
        for key in ("segments", "histories", "k_eff", "k_eff_sigma", "entropy"):
            self.assertEqual(run.results.get(key), first.results.get(key), key)
        self.assertEqual(run.history.keys(), first.history.keys())
        for name, column in first.history.items():
            np.testing.assert_allclose(run.history[name], column, 1e-10, err_msg=name)
        for name, scores in first.results["tallies"].items():
            for score, expected in scores.items():
                slack = 1e-11 * np.max(np.abs(expected["mean"]))
                for key in ("mean", "sigma"):
                    actual = run.results["tallies"][name][score][key]
                    np.testing.assert_allclose(actual, expected[key], 1e-10, slack)

    def check(self, deck, *overrides, shorter):
        first = self.solve(deck, *overrides)
        self.assert_same(self.solve(deck, *overrides, "mc.tracking=history", threads=2), first)
        self.assert_same(self.solve(deck, *overrides, "mc.tracking=event", ranks=2), first)
        self.assert_same(
            self.solve(deck, *overrides, "mc.tracking=event", "mc.chunk=77", threads=2), first
        )
        folder = self.solve(deck, *overrides, shorter, ranks=3).folder
        self.assert_same(self.solve(deck, *overrides, "--restart", output=folder, ranks=2), first)
        other = self.solve(deck, *overrides, "mc.seed=2")
        self.assertNotEqual(other.results["segments"], first.results["segments"])

    def test_eigenvalue_in_nested_lattices(self):
        self.check(
            TRANSPORT / "c5g7.yaml",
            "define.per_pin=1",
            *sized(300, 7, 2),
            shorter="mc.batches.active=2",
        )

    def test_fixed_source_with_fission_and_windows(self):
        self.check(SLAB, *sized(301, 4), shorter="mc.batches.active=1")

    def test_transient(self):
        self.check(SLAB, "time={end: 6, step: 1}", *sized(301, 3), shorter="time.end=2")

    def test_banks_that_overflow_drop_nothing(self):
        """With k = 30, each bank starts far too small."""
        deck = filled({"total": [1], "nu_fission": [30]}, tallies={"all": {"score": "absorption"}})
        first = self.solve(deck, *sized(500, 3))
        self.assertAlmostEqual(first.results["k_eff"], 30, 6)
        self.assertEqual(first.results["segments"], first.results["histories"])
        self.assertAlmostEqual(first.tally("all", "absorption")[0], 1, delta=0.1)
        self.assert_same(self.solve(deck, *sized(500, 3), "mc.chunk=7", ranks=3), first)

    def test_more_ranks_than_particles(self):
        deck = filled({"total": [1], "scatter": [[0.9999]]}, mesh={}, sources={"rate": 1})
        first = self.solve(deck, *sized(2, 3))
        self.assertGreater(first.results["segments"], 20000)  # too long for the event loop alone
        self.assert_same(self.solve(deck, *sized(2, 3), "mc.tracking=event", ranks=3), first)

    @needs_library
    def test_continuous_energy_on_a_mesh(self):
        self.check(
            "godiva_on_mesh", "mesh.x.cells=9", *sized(200, 3, 1), shorter="mc.batches.active=1"
        )


if __name__ == "__main__":
    harness.main()
