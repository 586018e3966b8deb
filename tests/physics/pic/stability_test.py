"""The step that a plasma needs, and the end of a run whose energy explodes."""

import json

import numpy as np

import harness
from cases import FS, M_E, N0, Q_E, SKIN, WP, PicCase, axis, column, deck, laser, last

ELECTRONS = {"particle": "electron", "number_density": N0, "per_cell": 16, "temperature": "12 keV"}


def plasma(width, time, boundaries="periodic", electrons=None, **pic):
    """64 cells of `width` skin depths."""
    species = {"e": ELECTRONS | (electrons or {})}
    mesh = {"x": axis(0, 64 * width * SKIN, 64)}
    return deck(mesh, time, boundaries, **{"species": species} | pic)


class Step(PicCase):
    def check(self, text, *overrides):
        done = self.quintet("check", self.write("deck.json", text), *overrides, "--json")
        return json.loads(done.stdout)

    def angle(self, text, *overrides):
        """omega_p dt, for the density N0."""
        return 1000 / self.check(text, f"time.end={1000 / WP}", *overrides)["sizes"]["steps"]

    def test_a_plasma_near_the_courant_limit_keeps_its_energy(self):
        for width, time in ((0.45, {"cfl": 0.999}), (0.2, {"cfl": 1}), (0.2, {"step": 0.2 / WP})):
            run = self.run_deck(plasma(width, time | {"steps": 1000}))
            self.assertLess(abs(run.results["relative_energy_change"]), 0.01)
            self.assertIn("the step is shortened", run.stdout + run.stderr)

    def test_the_default_step_resolves_gyration(self):
        thin = {"number_density": 1, "temperature": "1 eV"}
        field = {"magnetic_field": [0, 0, 10 * WP * M_E / Q_E]}
        for key in ("initial", "external"):
            text = plasma(1, {"end": 1}, electrons=thin, **{key: field})
            self.assert_near("omega_c dt", 10 * self.angle(text), 0.35, 1e-3)

    def test_a_window_waits_for_the_laser(self):
        pulse = laser(1, 5 * FS, 20 * FS, face="x_low")
        mesh = {"x": axis(0, 16e-6, 640)}
        text = deck(mesh, {"end": 100 * FS}, "absorb", lasers=pulse, window={})
        energy = column(self.run_deck(text), "total_energy")
        self.assert_near("Energy", energy[-1], energy.max(), 1e-3)

    def test_a_restart_with_another_laser_keeps_the_start_of_the_window(self):
        pulse = laser(1, 5 * FS, 20 * FS, face="x_low")
        mesh = {"x": axis(0, 16e-6, 640)}
        text = deck(mesh, {"end": 100 * FS}, "absorb", lasers=pulse, window={})
        whole = self.run_deck(text)
        begun = self.run_deck(text, "time.end=70 fs")
        continued = self.run_deck(
            text, "pic.lasers.peak_time=60 fs", "--restart", output=begun.folder
        )
        self.assertEqual(last(continued).nodes("x")[0], last(whole).nodes("x")[0])

    def test_the_default_step_resolves_the_period(self):
        gas = {"particle": None, "element": "He", "number_density": N0 / 2, "mobile": False}
        gas |= {"field_ionization": True, "electrons": "freed"}
        ionized = [f"pic.species.e.{key}={json.dumps(value)}" for key, value in gas.items()]
        foil = f"(abs(x - {1500 * SKIN}) < {SKIN}) * {N0}"
        cases = {
            "plasma": [],
            "atoms": [*ionized, "pic.species.freed={particle: electron}"],
            "a foil far ahead": [
                f"pic.species.e.number_density={foil}",
                "pic.species.e.momentum=[-1e-3, 0, 0]",
                "pic.window={}",
                f"mesh.x.edges=[{500 * SKIN}, {628 * SKIN}]",
            ],
        }
        for name, overrides in cases.items():
            with self.subTest(name):
                self.assert_near(name, self.angle(plasma(2, {}, "absorb"), *overrides), 0.5, 1e-3)

    def test_a_drift_lengthens_the_period_and_warns_of_cherenkov_radiation(self):
        text = plasma(8, {}, electrons={"momentum": [1000, 0, 0]})
        self.assert_near("A stream", self.angle(text), 0.95 * 8, 0.01)
        flat = (f"mesh.y={json.dumps(axis(0, 64 * SKIN, 8))}", "boundaries.y=periodic")
        warnings = str(self.check(text, *flat, "time.steps=600")["warnings"])
        self.assertIn("numerical Cherenkov", warnings)
        self.assertNotIn("plasma period", warnings)


class Explosion(PicCase):
    def test_it_ends_the_run_in_a_closed_box_and_an_open_one(self):
        heating = {"temperature": "50 eV", "per_cell": 4, "quiet": False, "neutralised": True}
        light = laser(1e-4, 5 * FS, 20 * FS, face="x_low")
        walls = {"x": {"fields": "absorb", "particles": "reflect"}}
        for boundaries, more in (("periodic", {}), (walls, {"lasers": light})):
            text = plasma(
                0.45, {"steps": 20000}, boundaries, heating, gather="trilinear", shape=1, **more
            )
            run = self.run_deck(text, status=3)
            self.assertIn("times what they have been given", run.stderr)
            self.assertTrue((run.folder / "report.html").exists())

    def test_energy_that_is_given_is_no_explosion(self):
        cold = {"temperature": "0 eV", "per_cell": [2], "neutralised": True}
        ahead = {"number_density": f"x > {20 * SKIN} ? {N0} : 0", "temperature": "100 keV"}
        decks = {
            "external": plasma(0.2, {}, electrons=cold, external={"electric_field": [0, 1e9, 0]}),
            "laser": plasma(0.02, {}, "absorb", cold, lasers=laser(1, FS, 5 * FS, face="x_high")),
            "window": plasma(0.2, {}, "absorb", ahead, window={}),
        }
        for name, text in decks.items():
            with self.subTest(name):
                total = column(self.run_deck(text, "time.steps=300"), "total_energy")
                self.assertGreater(np.max(total), 100 * total[0])


if __name__ == "__main__":
    harness.main()
