"""Time-dependent runs against exact answers."""

import numpy as np

import harness
from cases import TRANSPORT, QuickCase, filled, reference, result, scored, sized
from harness import show

PULSE = {"point": [0, 0, 0], "rate": 1e9, "time": [0, 1e-9]}


def population(run):
    return np.array(run.history["population"]), np.array(run.history["population_sigma"])


class Transient(QuickCase):
    def test_flight_through_a_void_is_binned_exactly(self):
        bins = {"time": [0, 0.4, 1.2, 1.7, 3], "score": ["flux", "leakage"]}
        deck = filled(
            {"total": [0], "speed": [2]},
            domain={"sphere": {"radius": 3}},
            sources=PULSE,
            time={"end": 2, "step": 0.35},
            tallies={"all": bins, "ball": bins | {"sphere": {"radius": 1}}},
        )
        run = self.solve(deck, *sized(50, 3))
        np.testing.assert_allclose(run.tally("all"), [[0.8, 1.6, 0.6, 0]], atol=1e-8)
        np.testing.assert_allclose(run.tally("ball"), [[0.8, 0.2, 0, 0]], atol=1e-8)
        np.testing.assert_allclose(run.tally("all", "leakage"), [[0, 0, 1, 0]], atol=1e-8)
        np.testing.assert_allclose(run.tally("ball", "leakage"), [[0, 1, 0, 0]], atol=1e-8)
        np.testing.assert_allclose(run.history["population"], [1, 1, 1, 1, 0, 0], atol=1e-8)
        self.assertAlmostEqual(run.results["leakage"], 1)
        self.assertEqual(run.results["tallies"]["all"]["flux"]["unit"], "cm")

    def test_a_population_that_no_census_sees_is_not_called_exact(self):
        # A neutron lives a nanosecond, so 1e-9 are in flight.
        deck = filled(
            {"total": [1], "speed": [1e9]},
            sources={"point": [0, 0, 0], "rate": 1},
            time={"end": 1, "step": 0.5},
        )
        run = self.solve(deck, *sized(100, 5))
        mean, sigma = result(run, "population")
        self.assertEqual(mean, 0)
        self.assertAlmostEqual(sigma, 0.5 / (100 * 5))
        np.testing.assert_allclose(run.history["population_sigma"], sigma)

    def test_the_population_is_held_through_growth_and_decay(self):
        for nu_fission in (0, 2):
            material = {
                "total": [1.5],
                "scatter": [[0.5]],
                "nu_fission": [nu_fission],
                "speed": [1],
            }
            deck = filled(material, sources=PULSE, time={"end": 20, "step": 0.5})
            run = self.solve(deck, *sized(2000, 30))
            expected = np.exp((nu_fission - 1) * np.array(run.history["time"]))
            self.assert_agrees(population(run), expected)
            self.assertLess(run.results["histories"], 1.5 * 2000 * 30 * 40)

    def test_each_material_has_its_own_speed(self):
        deck = {
            "materials": {
                "slow": {"total": [0], "speed": [1]},
                "fast": {"total": [0], "speed": [4]},
            },
            "regions": [
                {"material": "fast", "sphere": {"radius": 3}},
                {"material": "slow", "sphere": {"radius": 1}},
            ],
            "sources": PULSE,
            "time": {"end": 2, "step": 1.1},
            "tallies": {"all": {"by": "material", "time": [0, 0.9, 1.25, 2]}},
        }
        run = self.solve(deck, *sized(50, 2))
        np.testing.assert_allclose(run.tally("all"), [[0.9, 0.1, 0], [0, 1, 1]], atol=1e-8)

    def test_waiting_neutrons_do_not_crowd_out_a_prompt_decay(self):
        delayed = [{"fraction": 0.1, "decay_constant": 1e-20}]
        material = {"total": [1], "nu_fission": [0.5], "speed": [1], "delayed": delayed}
        run = self.solve(
            filled(material, sources=PULSE, time={"end": 40, "step": 1}), *sized(1000, 30)
        )
        self.assert_agrees(population(run), np.exp(-0.55 * np.array(run.history["time"])))

    def test_a_pulse_too_brief_to_be_seen_is_reported(self):
        source = {"rate_density": "t > 0.3 && t < 0.30001 ? 1e5 : 0"}
        deck = filled({"total": [0], "speed": [1]}, mesh={}, sources=source, time={"end": 1})
        self.assertIn("emitted nothing", self.solve(deck, *sized(10, 2)).stderr)
        run = self.solve(deck, "sources.time=[0.3, 0.30001]", *sized(10, 2))
        self.assertAlmostEqual(run.results["population"], 1, delta=0.01)

    def test_a_narrow_pulse_is_followed(self):
        source = {"rate_density": "exp(-((t - 0.3) / 0.001)^2)"}
        deck = filled(
            {"total": [0], "speed": [1]}, mesh={}, sources=source, time={"end": 1, "step": 1}
        )
        run = self.solve(deck, *sized(500, 30))
        for name in ("emitted", "population"):
            self.assert_agrees(result(run, name), 0.001 * np.sqrt(np.pi), precision=0.005)

    def test_a_source_that_varies(self):
        source = {"rate_density": "t^2", "time": [1, 3]}
        deck = filled(
            {"total": [0.5], "speed": [2]}, mesh={}, sources=source, time={"end": 4, "step": 0.8}
        )
        run = self.solve(deck, *sized(2000, 30))
        times = np.array(run.history["time"])
        on = np.clip(times, 1, 3)
        expected = ((on**2 - 2 * on + 2) * np.exp(on) - np.e) * np.exp(-times)
        self.assert_agrees(population(run), expected)

    def test_delayed_neutrons_follow_point_kinetics(self):
        beta, decay, reactivity = 0.2, 0.3, 0.1
        delayed = [{"fraction": beta, "decay_constant": decay}]
        deck = filled(
            {"total": [1], "nu_fission": [1], "speed": [5], "delayed": delayed},
            mesh={},
            time={"end": 6, "step": 0.5},
            mc={"initial": {"flux": 5}, "reactivity": reactivity},
        )
        run = self.solve(deck, *sized(2000, 30))
        made = 5 / (1 - reactivity)
        rates, modes = np.linalg.eig([[made * (1 - beta) - 5, decay], [made * beta, -decay]])
        amounts = modes[0] * np.linalg.solve(modes, [1, 0])
        exact = np.exp(np.outer(run.history["time"], rates)) @ amounts
        self.assert_agrees(population(run), exact.real)

    def test_azurv1_from_the_transport_deck(self):
        rows = reference("azurv1.csv", "transport")
        rows = rows[(rows["ratio"] == 1) & (rows["t"] == 2) & (rows["x"] > 0) & (rows["x"] < 1.7)]
        boxes = {
            f"at{i}": {"box": {"x": [x - 0.05, x + 0.05]}, "time": [1.98, 2.02], "average": True}
            for i, x in enumerate(rows["x"].tolist())
        }
        overrides = ("time={end: 2.02, step: 0.505}", f"tallies={boxes}", "output=null")
        run = self.solve(TRANSPORT / "azurv1.yaml", *overrides, *sized(10000, 30))
        measured = np.array([scored(run, name) for name in boxes]).reshape(-1, 2).T / 0.04
        worst = self.assert_agrees(measured, rows["flux"])
        show(f"AZURV1: worst of {len(rows)} points {worst:.1f} sigma")

    def test_weight_windows_hold_in_time_too(self):
        deck = filled(
            {"total": [1], "scatter": [[0.5]], "speed": [1]},
            mesh={"x": {"edges": [0, 5], "cells": 10}},
            sources={"point": [0.1], "rate": 1},
            time={"end": 12, "step": 1},
        )
        analog = result(self.solve(deck, *sized(2000, 30)), "leakage")
        run = self.solve(deck, "mc.weight_windows.lower=0.3 * exp(-x)", *sized(2000, 30))
        self.assert_agrees(result(run, "leakage"), *analog, precision=0.01)

    def test_a_steady_run_bins_the_time_since_emission(self):
        edges = np.array([0, 0.5, 1, 3])
        deck = filled(
            {"total": [1], "speed": [2]},
            sources={"point": [0, 0, 0], "rate": 1},
            tallies={"age": {"time": edges.tolist()}},
        )
        run = self.solve(deck, *sized(3000, 30))
        self.assert_agrees(scored(run, "age"), [-np.diff(np.exp(-2 * edges))])


if __name__ == "__main__":
    harness.main()
