"""The pressure of gas whose heat is dwarfed by its motion or its field."""

import numpy as np

import cases
import harness
from cases import MhdCase, read_fields

JET = """
physics: mhd
define: {n: 20, beam: abs(x) < 0.05}
mesh:
  x: {edges: [0, 0.25], cells: n}
  y: {edges: [0, 0.75], cells: 3 * n}
boundaries:
  x: [reflect, outflow]
  y_low: {type: inflow, density: "beam ? 1.4 : 0.14", velocity: [0, "beam ? 800 : 0", 0]}
time: {end: 0.001}
mhd:
  gamma: 1.4
  initial: {density: 0.14, pressure: 1, magnetic_field: [0, sqrt(20000), 0]}
"""


class ColdGas(MhdCase):
    def pressure_error(self, run, exact):
        self.assertEqual(run.results["floored_cells"], 0)
        self.assert_conserved(run)
        fields = read_fields(run)
        error = abs(fields["pressure"] / exact(fields) - 1).max()
        print(f"\n{self.id()}: the largest error in the pressure is {error:.2g}")
        return error

    def test_the_mach_800_jet(self):
        run = self.run_deck(JET)
        fields = read_fields(run)
        x, y, _ = fields.centres
        beam = fields["pressure"][(x < 0.025) & (y < 0.2)]
        print("\nbeam:", beam.min(), beam.max(), "least:", fields["pressure"].min())
        self.assertEqual(run.results["floored_cells"], 0)
        np.testing.assert_allclose(beam, 1, rtol=0.1)

    def test_a_hypersonic_flow_is_adiabatic(self):
        initial = {"density": 1, "pressure": 1e-8, "velocity": ["1 + 0.1 * sin(2 * pi * x)", 0, 0]}
        run = self.run_deck(cases.box_deck({"x": 128}, initial, end=1))
        self.assertLess(self.pressure_error(run, lambda f: 1e-8 * f["density"] ** (5 / 3)), 0.05)

    def test_a_hypersonic_contact_keeps_its_pressure(self):
        initial = {"density": "abs(x) < 0.2 ? 100 : 1", "pressure": 1e-6, "velocity": [1, 0, 0]}
        run = self.run_deck(cases.box_deck({"x": 64}, initial, end=1))
        self.assertLess(self.pressure_error(run, lambda _: 1e-6), 1e-5)

    def test_a_hypersonic_shear_flow_stays_cold(self):
        initial = {"density": 1, "pressure": 1e-8, "velocity": ["sin(2 * pi * y)", 0.5, 0]}
        run = self.run_deck(cases.box_deck({"x": 32, "y": 32}, initial, end=1))
        self.assertLess(self.pressure_error(run, lambda _: 1e-8), 1e-3)

    def test_a_force_free_field_stays_cold(self):
        field = ["cos(2 * pi * y)", "sin(2 * pi * x)", "sin(2 * pi * y) + cos(2 * pi * x)"]
        initial = {"density": 1, "pressure": 5e-7, "velocity": [0.3, 0.2, 0]}
        deck = cases.box_deck({"x": 32, "y": 32}, initial | {"magnetic_field": field}, end=1)
        run = self.run_deck(deck)
        self.assertLess(self.pressure_error(run, lambda f: 5e-7 * f["density"] ** (5 / 3)), 1e-2)
        self.assertEqual(run.results["fallback_cells"], 0)

    def test_a_sound_wave_in_a_stream_at_mach_100(self):
        wave = "1e-3 * sin(2 * pi * x)"
        initial = {
            "density": f"1 + {wave}",
            "pressure": f"0.6 + {wave}",
            "velocity": [f"100 + {wave}", 0, 0],
        }
        run = self.run_deck(cases.box_deck({"x": 64}, initial, end=1))
        error = self.pressure_error(run, lambda f: 0.6 + 1e-3 * np.sin(2 * np.pi * f.centres[0]))
        self.assertLess(error, 2e-5)

    def test_a_shock_tube_that_moves_at_mach_100(self):
        initial = {"density": "abs(x) < 0.25 ? 1 : 0.125", "pressure": "abs(x) < 0.25 ? 1 : 0.1"}
        deck = cases.box_deck({"x": 256}, initial | {"velocity": [125, 0, 0]}, end=0.08, gamma=1.4)
        fields = read_fields(self.run_deck(deck))
        # Sod's solution has this pressure and velocity on both sides of the contact.
        x = fields.centres[0]
        plateau = abs(x - 0.32) < 0.03
        np.testing.assert_allclose(fields["pressure"][plateau].mean(), 0.30313, rtol=0.015)
        np.testing.assert_allclose(fields["velocity_x"][plateau].mean() - 125, 0.92745, rtol=0.05)
        shock = x[fields["pressure"] > 0.2].max()
        self.assertAlmostEqual(shock, 0.25 + 1.75216 * 0.08, delta=2 / 256)

    def test_cold_streams_stop_in_the_right_shock(self):
        sides = [(1, 1e-10, (u, 0, 0)) for u in (1, -1)]
        profile = self.run_deck(cases.tube_deck(*sides, gamma=5 / 3, end=1, cells=200)).profile
        self.assertAlmostEqual(np.mean(profile["pressure"][110:160]), 4 / 3, delta=0.01)

    def test_an_alfven_wave_at_very_low_beta(self):
        phase = "2 * pi * x"
        across = [f"0.1 * sin({phase})", f"0.1 * cos({phase})"]
        initial = {
            "density": 1,
            "pressure": 1e-8,
            "velocity": [0, *across],
            "magnetic_field": [1, *across],
        }
        deck = cases.box_deck({"x": 32}, initial, end=1)
        moving = "mesh.refine={levels: 1, where: abs(x - t + 0.5) < 0.1}", "mesh.block=8"
        for overrides in ((), moving):
            run = self.run_deck(deck, *overrides)
            self.assertLess(self.pressure_error(run, lambda _: 1e-8), 0.05)


class SpoiltHeat(MhdCase):
    """Smooth flows, in which the total energy is given up before its error is 5% of the heat."""

    def assert_adiabatic(self, deck, pressure, tolerance=0.05):
        run = self.run_deck(deck)
        self.assert_conserved(run)
        fields = read_fields(run)
        np.testing.assert_allclose(
            fields["pressure"], pressure * fields["density"] ** (5 / 3), rtol=tolerance
        )

    def test_shear_from_mach_10_to_60(self):
        for mach in (10, 30, 60):
            pressure = 0.6 / mach**2
            initial = {"density": 1, "pressure": pressure, "velocity": ["sin(2 * pi * y)", 0.5, 0]}
            self.assert_adiabatic(cases.box_deck({"x": 8, "y": 32}, initial, end=1), pressure)

    def test_ordinary_flows_keep_the_total_energy(self):
        for name, size in (("orszag_tang", 32), ("blast", 50)):
            self.assertEqual(self.example(name, f"define.n={size}").results["floor_energy"], 0)

    def test_compression_at_a_stagnation_point(self):
        for mach in (30, 200):
            pressure = 0.6 / mach**2
            initial = {"density": 1, "pressure": pressure, "velocity": ["sin(2 * pi * x)", 0, 0]}
            self.assert_adiabatic(cases.box_deck({"x": 64}, initial, end=0.1), pressure)

    def test_an_oblique_alfven_wave(self):
        along, up = "0.2 * sin(2 * pi * (x + y)) / sqrt(2)", "0.2 * cos(2 * pi * (x + y))"
        for beta in (1e-2, 1e-3, 3e-4):
            initial = {
                "density": 1,
                "pressure": beta / 2,
                "velocity": [f"-{along}", along, up],
                "magnetic_field": [f"sqrt(0.5) - {along}", f"sqrt(0.5) + {along}", up],
            }
            self.assert_adiabatic(cases.box_deck({"x": 16, "y": 16}, initial, end=3), beta / 2)

    def test_free_fall_to_mach_10000(self):
        initial = {"density": "1 + 0.9 * sin(2 * pi * x)", "pressure": 6e-9}
        run = self.run_deck(cases.box_deck({"x": 64}, initial, end=1, gravity=[-1, 0, 0]))
        np.testing.assert_allclose(run.profile["pressure"], 6e-9, rtol=0.05)

    def test_a_ring_orbits_at_mach_10000(self):
        softened = "(x^2 + y^2 + 0.075^2)"
        initial = {
            "density": "0.01 + exp(-((sqrt(x^2 + y^2) - 0.25) / 0.075)^2)",
            "pressure": 6e-9,
            "velocity": [f"-0.5 * y / {softened}^0.75", f"0.5 * x / {softened}^0.75", 0],
        }
        gravity = {"potential": f"-0.25 / sqrt({softened})"}
        faces = {"type": "inflow"}
        deck = cases.box_deck({"x": 64, "y": 64}, initial, end=0.4, boundary=faces, gravity=gravity)
        fields = read_fields(self.run_deck(deck))
        ring = fields["pressure"][fields["density"] > 0.5]
        np.testing.assert_allclose(ring, 6e-9, rtol=0.05)

    def test_a_weak_fast_shock_at_very_low_beta(self):
        # The jump conditions for a compression r, with rho = B = 1 and no pressure ahead.
        r = 1.1
        pressure = (r - 1) ** 3 / (2 * (4 - r))
        speed = np.sqrt((pressure + (r**2 - 1) / 2) * (1 - 1 / r))
        sides = [(1, 1e-7, (u, 0, 0), (0, 1, 0)) for u in (speed, -speed)]
        run = self.run_deck(cases.tube_deck(*sides, gamma=5 / 3, end=0.4, cells=800))
        # The start from a step leaves an error in the heat, which falls off with the distance.
        behind = np.mean(run.profile["pressure"][500:650])
        self.assertAlmostEqual(behind / pressure, 1, delta=0.1)


if __name__ == "__main__":
    harness.main()
