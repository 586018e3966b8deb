"""The closed-form problems that take longer, and the examples at full length."""

import numpy as np
from clouds import Clouds
from problems import Problems

import harness
from cases import INPUTS, PicCase, column, last
from harness import show


class Validation(Problems, Clouds, PicCase):
    def test_kelvin_helmholtz(self):
        # The sharp interface makes the error first order.
        extrapolated = 2 * self.shear_rate(64) - self.shear_rate(32)
        self.assert_near("Extrapolated", extrapolated, 0.342702, 0.01)

    def test_landau(self):
        self.landau()

    def test_gaussian_beam(self):
        self.gaussian_beam()

    def test_nitrogen(self):
        self.nitrogen()

    def test_relaxation(self):
        self.relaxation(per_cell=200000)

    def test_sheath(self):
        self.sheath()

    def test_the_fields_of_a_cloud(self):
        for momentum in ((0, 0, 0), (0, 1e4, 0), (6e3, -5e3, 6e3)):
            self.check_cloud("xyz", momentum)

    def test_a_bunch_drifts_as_in_warpx(self):
        bunch = last(self.run_deck(INPUTS / "bunch.yaml")).species["bunch"]
        energy = 510.99895 * (np.sqrt(1 + (bunch["u"] ** 2).sum(0)) - 1)
        weights = bunch["weighting"]
        self.assert_near("Energy, keV", np.average(energy, weights=weights), 9721.7, 1e-3)
        for label, values, expected, tolerance in (
            ("Energy spread, keV", energy, 15, 0.04),
            ("rms ux", bunch["u"][0], 0.0027, 0.02),
            ("rms x", bunch["position"][0], 2.946e-6, 3e-4),
        ):
            self.assert_near(
                label, np.cov(values, aweights=weights, ddof=0) ** 0.5, expected, tolerance
            )

    def test_the_published_shear_flow_conserves_charge_and_energy(self):
        run = self.run_deck(INPUTS / "kelvin_helmholtz.yaml", ranks=2)
        total, magnetic = column(run, "total_energy"), column(run, "magnetic_energy")
        change = total[-1] / total[0] - 1
        show(f"Gauss {run.results['gauss_error']:.2g}; energy change {change:.2g}")
        self.assertLess(run.results["gauss_error"], 1e-11)
        self.assertLess(abs(change), 1e-3)
        self.assertGreater(magnetic[-1], 100 * magnetic[20])


if __name__ == "__main__":
    harness.main()
