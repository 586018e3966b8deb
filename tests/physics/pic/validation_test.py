"""The closed-form problems that take longer, and the examples at full length."""

from problems import Problems

import harness
from cases import INPUTS, PicCase, column
from harness import show


class Validation(Problems, PicCase):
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
