"""Published benchmarks that take a few seconds at most."""

import unittest

import numpy as np
import yaml

import harness
from cases import REFERENCE, TransportCase, axis, filled, table
from harness import DATA, show


class Benchmarks(TransportCase):
    def test_sood(self):
        reference = yaml.safe_load((REFERENCE / "sood.yaml").read_text(encoding="utf-8"))
        for name, problem in reference["problems"].items():
            with self.subTest(name):
                deck = filled(reference["materials"][problem["material"]], {})
                deck["transport"] = {"quadrature": {"type": "double_gauss", "order": 32}}
                if "half_thickness" in problem:
                    deck["mesh"] = {"x": axis(problem["half_thickness"], 400)}
                    deck["boundaries"] = {"x": ["reflect", "vacuum"]}
                k = self.solve(deck, "transport.tolerance=1e-8").results["k_eff"]
                show(f"Sood {name}: {k:.6f} against {problem['k']}")
                self.assertAlmostEqual(k, problem["k"], delta=5e-5)

    def test_takeda(self):
        for channel, expected in (("rod", 0.9624), ("empty_channel", 0.978)):
            results = self.solve("takeda1", f"regions.channel.material={channel}").results
            show(f"Takeda 1, {channel}: {results['k_eff']:.5f} in {results['sweeps']} sweeps")
            self.assertAlmostEqual(results["k_eff"], expected, delta=1e-3)

    def test_reed(self):
        rules = {"s8": "{type: product, order: 8}", "converged": "{type: double_gauss, order: 32}"}
        for column, rule in rules.items():
            flux = np.array(self.solve("reed", f"transport.quadrature={rule}").tally("profile"))
            error = np.abs(flux / table("reed.csv")[column] - 1).max()
            show(f"Reed, {column}: worst {error:.3%}")
            self.assertLess(error, 0.005)

    def test_azurv1(self):
        self.assertLess(self.azurv1_error(1, 1, 0.005), 0.01)

    def test_kobayashi_without_scattering(self):
        # Rays are exact on any mesh that follows the boxes.
        coarse = {1: (10, 10, 10), 3: (6, 10, 6)}
        for problem, cells in coarse.items():
            mesh = [f"mesh.{name}.cells={count}" for name, count in zip("xyz", cells, strict=True)]
            self.assertLess(self.kobayashi_errors(problem, "i", *mesh).max(), 0.01)

    def test_kobayashi_on_a_coarse_mesh(self):
        mesh = ("mesh.x.cells=12", "mesh.y.cells=20", "mesh.z.cells=12")
        self.assertLess(self.kobayashi_errors(3, "ii", *mesh).max(), 0.1)

    @unittest.skipUnless((DATA / "multigroup").is_dir(), "the multigroup libraries are absent")
    def test_libraries(self):
        # k-infinity as the tests of Open-Sn/opensn give it.
        for name, expected in (("uo2", 1.5029618), ("u235_84g", 2.280431)):
            library = f"materials.fuel.library={DATA}/multigroup/{name}.h5"
            k = self.solve("library", library).results["k_eff"]
            show(f"{name}.h5: {k:.7f} against {expected}")
            self.assertAlmostEqual(k, expected, delta=1e-5)


if __name__ == "__main__":
    harness.main()
