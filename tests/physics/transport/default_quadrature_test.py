"""A deck that names no quadrature gets one that suits its geometry."""

import numpy as np
import yaml

import harness
from cases import ALONE, EXAMPLES, FUEL, TransportCase, axis, filled
from error_cases import PLUTONIUM, SOOD, box_mean, glowing_box, quadrant, slab_means
from harness import show


def fine(polar, azimuthal):
    """A set of another type than the default, with far more directions."""
    return f"transport.quadrature={{type: double_gauss, polar: {polar}, azimuthal: {azimuthal}}}"


class DefaultQuadrature(TransportCase):
    def assert_k_is_converged(self, label, deck, reference):
        k, exact = (self.solve(deck, ALONE, *more).results["k_eff"] for more in ((), (reference,)))
        show(f"{label}: {k / exact - 1:.1e}")
        self.assert_close(k, exact, 3e-4)

    def test_sood_slabs(self):
        for name, problem in SOOD["problems"].items():
            if "half_thickness" not in problem:
                continue
            material = SOOD["materials"][problem["material"]]
            k = self.solve(quadrant(material, "x", problem["half_thickness"], 200)).results["k_eff"]
            show(f"Sood {name}: {k:.6f}")
            self.assertAlmostEqual(k, 1, delta=5e-5)

    def test_small_bare_systems(self):
        self.assert_k_is_converged("Square", quadrant(PLUTONIUM, "xy", 3.8, 12), fine(12, 48))
        self.assert_k_is_converged("Cube", quadrant(PLUTONIUM, "xyz", 5, 8), fine(12, 24))
        deck = quadrant(PLUTONIUM, "xy", 3.8, 4)
        deck["mesh"]["elements"] = "triangles"
        self.assert_k_is_converged("Triangles", deck, fine(8, 32))

    def test_pin_cell(self):
        materials = yaml.safe_load((EXAMPLES / "c5g7.yaml").read_text("utf-8"))["materials"]
        deck = filled(materials["water"], dict.fromkeys("xy", axis(0.63, 12)))
        deck["boundaries"] = dict.fromkeys("xy", "reflect")
        deck["materials"]["mox"] = materials["mox87"]
        deck["regions"].append({"material": "mox", "cylinder": {"axis": "z", "radius": 0.54}})
        k, exact = self.solve(deck, ALONE).results["k_eff"], 1.1741181  # with fine(16, 48)
        show(f"Pin cell: {k / exact - 1:.1e}")
        self.assert_close(k, exact, 3e-4)

    def test_high_legendre_order(self):
        moments = [[[0.5 * 0.7**degree]] for degree in range(1, 10)]
        material = {"total": [1], "scatter": [[0.5]], "anisotropy": moments, "nu_fission": [1]}
        deck = quadrant(material, "xy", 1.5, 8)
        self.assertEqual(self.solve(deck).summary["warnings"], [])
        self.assert_k_is_converged("P9", deck, fine(16, 32))

    def test_thin_systems(self):
        for dimensions in (2, 3):
            flux = self.solve(glowing_box(0.05, dimensions, 16), ALONE).tally("all")
            self.assert_close(flux, box_mean(0.05, 2, dimensions), 3e-3)

    def test_incoming_flux(self):
        for total in (0.01, 5):
            deck = filled({"total": [total]}, {"x": axis(1, 400)})
            deck["boundaries"] = {"x_low": {"type": "incoming", "flux": [1]}}
            deck["tallies"] = {"t": {"mesh": {"x": axis(1, 5)}, "average": True, "score": "flux"}}
            exact = slab_means(np.linspace(0, total, 6))
            self.assert_close(self.solve(deck, ALONE).tally("t"), exact, 1e-3)

    def test_a_named_set_is_kept(self):
        deck = quadrant(FUEL, "xyz", 3, 4)
        for rule, directions in (("level_symmetric", 80), ("{order: 4}", 24), ("product", 128)):
            run = self.solve(deck, f"transport.quadrature={rule}")
            self.assertEqual(run.summary["sizes"]["directions"], directions)


if __name__ == "__main__":
    harness.main()
