"""Hydrostatic atmospheres, energy with the potential, and the boundaries that they need."""

import json

import numpy as np

import harness
from cases import MhdCase, box_deck, read_fields

# The density and the pressure under g = -1. Each has a scale height of one or more for 0 < x < 4.
ATMOSPHERES = {
    "isothermal": ("exp(-x)", "exp(-x)"),
    "adiabatic": ("(2.6 - 0.4 * x)^1.5", "(2.6 - 0.4 * x)^2.5"),
    "inversion": ("(1 + x / 2)^-3", "(1 + x / 2)^-2"),
}
REFINED = {"levels": 1, "regions": {"box": {"x": [0, 0.7], "y": [0, 0.7]}, "level": 1}}


def column_deck(density, pressure, boundary, end=100):
    deck = json.loads(box_deck({"x": 32}, {"density": density, "pressure": pressure}, end=end))
    deck["mesh"]["x"]["edges"] = [0, 4]
    deck["boundaries"]["x"] = boundary
    deck["mhd"]["gravity"] = [-1, 0, 0]
    return json.dumps(deck)


def square_deck(initial, gravity, end):
    """Walls all round, with a refined corner."""
    deck = json.loads(box_deck({"x": 12, "y": 12}, initial, end=end, boundary="reflect"))
    for axis in "xy":
        deck["mesh"][axis]["edges"] = [0, 1.5]
    deck["mesh"].update(block=6, refine=REFINED)
    deck["mhd"]["gravity"] = gravity
    return json.dumps(deck)


class AtRest(MhdCase):
    def assert_at_rest(self, run, temperature, tolerance):
        fields = read_fields(run)
        exact = temperature(*fields.centres[:2])
        np.testing.assert_allclose(fields["pressure"] / fields["density"], exact, rtol=tolerance)
        self.assertLess(abs(fields.vector("velocity")).max(), tolerance)

    def test_columns(self):
        for name, temperature in (
            ("isothermal", lambda x, _: 1),
            ("adiabatic", lambda x, _: 2.6 - 0.4 * x),
            ("inversion", lambda x, _: 1 + x / 2),
        ):
            for boundary in ("reflect", ["reflect", "outflow"], "outflow"):
                with self.subTest(name=name, boundary=boundary):
                    run = self.run_deck(column_deck(*ATMOSPHERES[name], boundary))
                    self.assert_at_rest(run, temperature, 1e-3)

    def test_a_field_bears_part_of_the_weight(self):
        deck = column_deck("exp(-x)", "0.8 * exp(-x)", ["reflect", "outflow"])
        run = self.run_deck(deck, "mhd.initial.magnetic_field=[0, sqrt(0.4 * exp(-x)), 0]")
        self.assert_at_rest(run, lambda x, _: 0.8, 3e-3)

    def test_oblique_gravity_across_levels_with_a_field(self):
        profile = "exp(-0.6 * x - 0.8 * y)"
        initial = {"density": profile, "pressure": profile, "magnetic_field": [0, 0, 0.3]}
        run = self.run_deck(square_deck(initial, {"potential": "0.6 * x + 0.8 * y"}, end=5))
        self.assert_at_rest(run, lambda x, y: 1, 3e-3)

    def test_a_uniform_gas_falls_through_open_faces(self):
        run = self.run_deck(column_deck(1, 1, "outflow", end=1))
        np.testing.assert_allclose(run.profile["velocity_x"], -1, rtol=1e-12)

    def test_a_plane_of_symmetry_stays_a_mirror(self):
        initial = {"density": "1 + exp(-20 * x^2)", "pressure": 1}
        deck = box_deck({"x": 32}, initial, end=0.5, boundary="reflect", gravity=["-4 * x", 0, 0])
        whole = self.run_deck(deck).profile["density"]
        half = self.run_deck(deck, "mesh.x={edges: [0, 0.5], cells: 16}").profile["density"]
        np.testing.assert_allclose(half, whole[16:], rtol=1e-11)


class ExactBalance(MhdCase):
    # The temperature rises tenfold within a cell.
    PRESSURE = "x < 2.03 ? exp(-x) : exp(-2.03 - (x - 2.03) / 10)"
    LAYERS = f"({PRESSURE}) / (x < 2.03 ? 1 : 10)", PRESSURE

    def assert_unchanged(self, deck, *overrides):
        first = read_fields(self.run_deck(deck, *overrides, "time.end=1e-12"))
        last = read_fields(self.run_deck(deck, *overrides))
        for name in ("density", "pressure"):
            np.testing.assert_allclose(last[name], first[name], rtol=1e-7)

    def test_a_jump_in_temperature(self):
        closed_top = {"type": "outflow", "backflow": False}
        for boundary in ("reflect", "outflow", ["reflect", closed_top]):
            with self.subTest(boundary):
                self.assert_unchanged(column_deck(*self.LAYERS, boundary))

    def test_each_reconstruction(self):
        for scheme in ("plm", "ppm"):
            deck = column_deck(*self.LAYERS, "reflect")
            self.assert_unchanged(deck, f"mhd.reconstruction={scheme}")

    def test_thirty_five_scale_heights(self):
        deck = column_deck("exp(-x)", "exp(-x)", "reflect")
        self.assert_unchanged(deck, "mesh.x={edges: [0, 35], cells: 280}")

    def test_a_field_bears_most_of_the_weight(self):
        deck = column_deck("exp(-x)", "0.1 * exp(-x)", "reflect")
        self.assert_unchanged(deck, "mhd.initial.magnetic_field=[0, sqrt(1.8 * exp(-x)), 0]")

    def test_levels_in_a_curved_potential_across_a_restart(self):
        potential = "-2 / sqrt(1 + x^2 + y^2)"
        initial = dict.fromkeys(("density", "pressure"), f"exp(-({potential}))")
        deck = square_deck(initial, {"potential": potential}, end=5)
        self.assert_unchanged(deck)
        stirred = "mhd.initial.velocity=[0.01 * sin(4 * y), 0, 0]"
        whole = self.run_deck(deck, stirred, "time.steps=20")
        folder = self.run_deck(deck, stirred, "time.steps=7", threads=2).folder
        self.assert_same_fields(
            whole,
            self.run_deck(deck, stirred, "time.steps=20", "--restart", ranks=3, output=folder),
        )

    def test_regrids_that_sweep_over_a_jump_across_a_restart(self):
        deck = column_deck(*self.LAYERS, "reflect", end=20)
        moving = "mesh.block=8", "mesh.refine={levels: 1, where: abs(x - 2 - 2 * sin(t)) < 0.2}"
        run = self.run_deck(deck, *moving)
        self.assertGreater(np.ptp(run.history["cells"]), 0)
        self.assertLess(abs(read_fields(run)["velocity_x"]).max(), 1e-10)
        self.assertLess(abs(run.results["relative_mass_change"]), 1e-13)
        folder = self.run_deck(deck, *moving, "time.steps=900").folder
        self.assert_same_fields(
            run, self.run_deck(deck, *moving, "--restart", ranks=2, output=folder)
        )

    def test_a_jump_from_a_table(self):
        # The jump is midway between two rows, so the table is in balance to (0.02)^2 / 8 of the
        # pressure. That moves the jump by 4e-4 of a cell, which the waves do about 20 times.
        heights = np.linspace(0, 4, 201)
        hot = heights > 2.03
        pressure = np.exp(-np.where(hot, 2.03 + (heights - 2.03) / 10, heights))
        deck = json.loads(column_deck("rho(x)", "p(x)", "reflect", end=30))
        deck["tables"] = {
            name: {"arguments": list(heights), "values": list(values)}
            for name, values in (("p", pressure), ("rho", pressure / np.where(hot, 10, 1)))
        }
        fields = read_fields(self.run_deck(json.dumps(deck)))
        exact = np.where(fields.centres[0] > 2.03, 10, 1)
        np.testing.assert_allclose(fields["pressure"] / fields["density"], exact, rtol=9 * 8e-3)

    def test_an_open_top_at_one_cell_for_each_scale_height(self):
        deck = column_deck("(1 - x / 4.2)^1.5", "1.68 * (1 - x / 4.2)^2.5", ["reflect", "outflow"])
        self.assert_unchanged(deck)

    def test_a_small_excess_of_pressure_is_not_held(self):
        # The waves that it sets off are in proportion to it.
        density, pressure = "(1 + x / 2)^-3", "(1 + x / 2)^-2"
        speeds = []
        for excess in (1e-3, 1e-8):
            runs = [
                self.run_deck(
                    column_deck(
                        density, f"{pressure} + {size} * exp(-4 * (x - 2)^2)", "reflect", 0.5
                    ),
                    "mhd.reconstruction=plm",
                )
                for size in (excess, -excess)
            ]
            up, down = (np.array(run.profile["velocity_x"]) for run in runs)
            speeds.append(abs(up - down).max() / excess)
        self.assertAlmostEqual(speeds[1] / speeds[0], 1, delta=0.05)


class Energy(MhdCase):
    def test_a_fall_along_a_periodic_axis_has_no_potential(self):
        run = self.run_deck(column_deck(1, 1, "periodic", end=0.1))
        self.assertNotIn("gravitational_energy", run.history)

    def test_gas_in_free_fall_keeps_its_pressure(self):
        # It reaches Mach 60, and its scale height is a hundredth of a cell.
        initial = {"density": "1 + 0.9 * sin(2 * pi * x)", "pressure": 1.7e-4}
        run = self.run_deck(box_deck({"x": 64}, initial, end=1, gravity=[-1, 0, 0]))
        np.testing.assert_allclose(run.profile["pressure"], 1.7e-4, rtol=0.1)

    def test_it_is_conserved_across_levels_and_through_the_fallback(self):
        initial = {
            "density": "1 + 5 * (x + y > 1.5)",
            "pressure": 1,
            "velocity": ["30 * sin(9 * y)", "30 * cos(7 * x)", 0],
        }
        for gravity, potential in (
            ([-1, -2, 0], "x + 2 * y"),
            ({"potential": "sin(2 * x) * y^2"}, "sin(2 * x) * y^2"),
        ):
            with self.subTest(gravity):
                tally = f"tallies.own={{score: {{energy: density * ({potential})}}}}"
                run = self.run_deck(square_deck(initial, gravity, end=0.05), tally)
                history = {name: np.array(values) for name, values in run.history.items()}
                held = history["gravitational_energy"]
                np.testing.assert_allclose(held, history["own.energy"], rtol=1e-12)
                self.assertGreater(np.ptp(held), 0.1)
                self.assertGreater(run.results["fallback_cells"], 0)
                self.assertEqual(run.results["floored_cells"], 0)
                self.assertLess(abs(run.results["relative_mass_change"]), 1e-13)
                # Some of this gas is cold, and what its internal energy adds is counted apart.
                start = run.results["totals"]["total_energy"]["start"]
                counted = run.results["floor_energy"] / start
                change = run.results["relative_energy_with_gravity_change"]
                self.assertLess(abs(change - counted), 1e-13)
                self.assertLess(abs(counted), 1e-4)

    def test_cold_gas_lands_without_floors_paying_for_it(self):
        # The scale height is at most a thirtieth of a cell.
        initial = {"density": "x^2 + y^2 < 0.03 ? 100 : 1", "pressure": 1e-3}
        deck = box_deck({"x": 24, "y": 24}, initial, end=1, boundary="reflect", gravity=[0, -1, 0])
        results = self.run_deck(deck).results
        released = -results["totals"]["gravitational_energy"]["change"]
        self.assertLess(results["floor_energy"], 1e-3 * released)
        self.assertLess(abs(results["totals"]["energy_with_gravity"]["change"]), 0.03 * released)


class Boundaries(MhdCase):
    def test_a_face_may_forbid_inflow(self):
        initial = {"density": 1, "pressure": 1, "velocity": [0.5, 0, 0]}
        faces = {"type": "outflow", "backflow": False}
        run = self.run_deck(box_deck({"x": 64}, initial, end=0.2, boundary=faces))
        # The stream leaves through the high face, and nothing replaces it.
        self.assertLessEqual(run.results["mass_change"], -0.1)
        self.assertGreater(run.results["mass_change"], -0.103)

    def test_a_face_may_differ_along_its_length(self):
        # A supersonic jet enters through a quarter of a wall.
        deck = box_deck({"x": 16, "y": 16}, {"density": 1, "pressure": 1}, end=0.02)
        jet = "type: inflow, velocity: [20, 0, 0], where: abs(y) < 0.125, elsewhere: reflect"
        run = self.run_deck(deck, f"boundaries.x=[{{{jet}}}, reflect]")
        self.assertAlmostEqual(run.results["mass_change"], 20 * 0.25 * 0.02, delta=2e-3)
        # A stream leaves through the open half of a face.
        vent = "{type: outflow, where: y > 0, elsewhere: reflect}"
        run = self.run_deck(
            deck, f"boundaries.x=[reflect, {vent}]", "mhd.initial.velocity=[1, 0, 0]"
        )
        self.assertAlmostEqual(run.results["mass_change"], -0.5 * 0.02, delta=1e-3)

    def test_mistakes(self):
        deck = column_deck(1, 1, "outflow")
        for face, message in (
            ("{type: reflect, backflow: false}", "belongs to a face of type outflow"),
            ("{type: inflow, where: x > 0}", "needs `elsewhere"),
            ("{type: inflow, where: t > 0, elsewhere: reflect}", "cannot depend on t"),
        ):
            self.assertIn(message, self.run_deck(deck, f"boundaries.x_low={face}", status=2).stderr)


if __name__ == "__main__":
    harness.main()
