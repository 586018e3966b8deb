"""Published benchmarks at full size."""

import json

import numpy as np

import harness
from cases import TransportCase, axis, filled
from harness import show


class Validation(TransportCase):
    def test_c5g7(self):
        run = self.solve("c5g7")
        pins = np.array(run.tally("pins", "fission"))
        fuel = np.sort(pins)[-4 * 264 :]
        power = fuel / fuel.mean()
        show(f"C5G7: {run.results['k_eff']:.5f} in {run.results['sweeps']} sweeps")
        show(f"C5G7 pin power: {power.min():.3f} to {power.max():.3f}")
        self.assertAlmostEqual(run.results["k_eff"], 1.18655, delta=0.0015)
        self.assertLessEqual(run.results["sweeps"], 150)

    def test_kobayashi(self):
        for problem in (1, 3):
            with self.subTest(problem):
                self.assertLess(self.kobayashi_errors(problem, "i").max(), 0.01)
                errors = self.kobayashi_errors(problem, "ii")
                self.assertLess(errors.max(), 0.1)
                self.assertLess(np.median(errors), 0.03)

    def test_a_round_duct_three_cells_wide(self):
        mesh = {"x": axis(20, 20), "y": axis(8, 12), "z": axis(8, 12)}
        deck = filled({"total": [0.6], "scatter": [[0.2]]}, mesh)
        duct = {"axis": "x", "center": [4, 4], "radius": 1}
        deck["regions"].append({"material": "void", "cylinder": duct})
        deck["sources"] = [{"box": {"x": [0, 1]}, "rate": 1}]
        deck["tallies"] = {"end": {"box": {"x": [19, 20]}}}
        swept = self.solve(deck).results["tallies"]["end"]["flux"]
        sampled = self.run_deck(json.dumps(deck), "physics=mc", "mc.particles=1e6").tally("end")[0]
        show(f"Round duct: {swept} against {sampled}")
        self.assert_close(swept["mean"], sampled, 0.1)
        self.assertLess(abs(swept["mean"][0] - sampled), 2 * swept["error"][0])

    def test_azurv1(self):
        for ratio in (0.5, 1, 1.1):
            for time in (1, 2, 5, 10):
                with self.subTest(ratio=ratio, time=time):
                    self.assertLess(self.azurv1_error(ratio, time, 0.004 * time**0.5), 0.01)

    def test_diffusive_cubes(self):
        for thickness in (0.1, 1, 10):
            for duct, most in (("scatterer", 40), ("void", 80)):
                with self.subTest(thickness=thickness, duct=duct):
                    overrides = (f"define.thickness={thickness}", f"regions.duct.material={duct}")
                    sweeps = self.solve("diffusive_cube", *overrides).results["sweeps"]
                    show(f"Cube of {thickness} mean free paths a cell, {duct}: {sweeps} sweeps")
                    self.assertLessEqual(sweeps, most)


if __name__ == "__main__":
    harness.main()
