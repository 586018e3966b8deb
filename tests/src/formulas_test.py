"""Formulas and definitions in decks: derived fields, units, NaN, and names that nothing uses."""

import h5py
import numpy as np

import harness
from small_runs import SMALL_RUNS

GAS = """physics: mhd
define: {rho: 100 * m_p / (1 cm)^3}
mesh: {x: {edges: [0, 3000 au], cells: 16}}
time: {steps: 1}
mhd:
  units: {length: 100 au, time: 10 yr, density: rho}
  initial: {density: rho, pressure: rho / m_p * k_B * 5000 K, magnetic_field: [1 ugauss, 0, 0]}
"""
SLAB = """physics: transport
define: {half: 2}
mesh: {x: {edges: [0, half], cells: 8}}
materials: {m: {total: [1, 1], scatter: [[0.2, 0.2], [0, 0.5]]}}
sources: {rate_density: [1, 0]}
"""
WAVE = """physics: pic
mesh: {x: {edges: [0, 1], cells: 32}, y: {edges: [0, 1], cells: 32}}
boundaries: {x: periodic, y: periodic}
time: {steps: 1}
pic:
  species: {e: {particle: electron, number_density: 1, per_cell: [1, 1]}}
  initial: {electric_field: [0, 0, sin(2 * pi * (x + y))]}
"""


def meshes(run, file="fields.h5"):
    with h5py.File(run.folder / file) as data:
        (step,) = data["data"].values()
        found = {}
        step["meshes"].visititems(
            lambda name, item: found.update({name: item[()]}) if hasattr(item, "shape") else None
        )
        return found


class DerivedFields(harness.TestCase):
    def test_gas(self):
        output = "output={fields: [temperature], derived: {kelvin: temperature * m_p / k_B}}"
        found = meshes(self.run_deck(GAS, output))
        self.assertEqual(sorted(found), ["kelvin", "temperature"])
        np.testing.assert_allclose(found["kelvin"], 5000, rtol=1e-12)
        self.assertNotIn("temperature", meshes(self.run_deck(GAS)))
        np.testing.assert_array_equal(
            self.run_deck(GAS, output).profile["kelvin"], found["kelvin"].ravel()
        )

    def test_dimensions_are_recorded(self):
        formulas = {
            "energy": ("0.5 * density * velocity_x^2 + magnetic_field_x^2 / 2", "pressure"),
            "alfven": ("magnetic_field_x / sqrt(density)", "velocity"),
            "exact": ("10 km/s * sin(x / 1 au)", "velocity"),
        }
        run = self.run_deck(
            GAS, *(f"output.derived.{name}={text}" for name, (text, _) in formulas.items())
        )
        with h5py.File(run.folder / "fields.h5") as file:
            found = file["data/1/meshes"]
            for name, (_, alike) in formulas.items():
                np.testing.assert_allclose(
                    found[name].attrs["unitDimension"],
                    found[alike].attrs["unitDimension"],
                    atol=1e-12,
                )

    def test_a_refined_series_on_two_ranks(self):
        run = self.run_deck(
            GAS,
            "mesh.block=8",
            "mesh.refine={levels: 1, where: x < 5}",
            "output={every_steps: 1, fields: level, derived: {place: x * 2^level + t * 0}}",
            ranks=2,
        )
        with h5py.File(run.folder / "fields_000001.athdf") as file:
            place = file["prim"][list(file.attrs["VariableNames"]).index(b"place"), :, 0, 0]
            np.testing.assert_allclose(place, file["x1v"][()] * 2.0 ** file["Levels"][()][:, None])

    def test_groups_of_neutrons(self):
        for physics in ([], ["physics=mc", "mc.particles=100"]):
            found = meshes(
                self.run_deck(SLAB, *physics, "output.derived.fast=flux - group_flux_g1")
            )
            np.testing.assert_allclose(found["fast"], found["group_flux/g0"], rtol=1e-9)

    def test_every_package_offers_each_row_that_it_writes(self):
        for name in ("transport", "elements", "imc", "radiating gas", "test particles", "windows"):
            with self.subTest(name):
                small = SMALL_RUNS[name]
                rows = meshes(self.run_deck(small.deck, *small.overrides, "output={}"))
                copies = ", ".join(f"c{i}: {row.replace('/', '_')}" for i, row in enumerate(rows))
                output = f"output={{derived: {{{copies}}}}}"
                found = meshes(self.run_deck(small.deck, *small.overrides, output))
                for i, row in enumerate(rows):
                    np.testing.assert_array_equal(found[f"c{i}"], found[row])

    def test_staggered_fields_meet_at_the_centre(self):
        formula = "electric_field_z - sin(2 * pi * (x + y))"
        for ranks in (1, 2):
            run = self.run_deck(
                WAVE, f"output={{every_steps: 1, derived: {{error: '{formula}'}}}}", ranks=ranks
            )
            # Averaging leaves 1 - cos(pi / 32)^2, and the value at the corner would leave 0.2.
            error = meshes(run, "fields_000000.h5")["error"]
            self.assertAlmostEqual(abs(error).max(), np.sin(np.pi / 32) ** 2, delta=1e-9)

    def test_mistakes(self):
        deck = self.write("slab.yaml", SLAB)
        for override, phrase in (
            ("f=flx", "did you mean 'flux'"),
            ("flux=1", "has a field of this name"),
            ("rho=1", "another use"),
            ("f=flux * y", "no y axis"),
            ("f=random()", "cannot use random"),
        ):
            done = self.quintet("check", deck, f"output.derived.{override}", status=2)
            self.assertIn(phrase, done.stderr)
        self.assertIn(
            "'f' is not finite", self.run_deck(SLAB, "output.derived.f=log(x - 1)").stderr
        )


class KeptTerms(harness.TestCase):
    """Terms that depend only on the place are kept between steps, until the cells move.

    Adding 0 * t to the position makes the same formula one that cannot be kept.
    """

    def assert_same(self, name, *overrides):
        small = SMALL_RUNS[name]
        kept, fresh = (
            self.run_deck(
                small.deck, *small.overrides, *(each.replace("X", x) for each in overrides)
            )
            for x in ("x", "(x + 0 * t)")
        )
        self.assertEqual(kept.history, fresh.history)
        return kept.history

    def test_across_regrids(self):
        history = self.assert_same(
            "mhd",
            "mesh.refine={levels: 1, interval: 2, where: abs(x - 8 * t + 0.3) < 0.05}",
            "mhd.cooling=pressure * exp(X)",
            "mhd.gravity=[t * sin(9 * X), 0, 0]",
            "tallies.moment.score.m=density * exp(X)",
            "boundaries={x_low: {type: inflow, density: 1 + t * exp(X + y)}}",
        )
        self.assertGreater(len(set(history["cells"])), 1)

    def test_in_a_moving_window(self):
        self.assert_same("pic", "pic.external.electric_field=[0, 1e25 * t * sin(X / 1 um), 0]")


class Units(harness.TestCase):
    def check(self, formula, status, key="tallies.t.score.s"):
        done = self.quintet(
            "check", self.write("gas.yaml", GAS), f"{key}='{formula}'", status=status
        )
        return done.stdout + done.stderr

    def test_the_temperature_of_a_gas_is_not_in_kelvin(self):
        for formula in (
            "temperature > 1000 K",
            "temperature / 1 K",
            "temperature / 1 K > 1000",
            "log10(pressure / density / 1e4 K)",
            "temperature > 0.3 keV",
            "sqrt(temperature / 1 keV)",
        ):
            with self.subTest(formula):
                self.assertIn("temperature * mu * m_p / k_B", self.check(formula, status=2))

    def test_other_wrong_dimensions(self):
        for formula in ("density > 1 Pa", "velocity_x + 1 cm", "max(pressure, 1 K)"):
            self.assertIn("cannot add or compare", self.check(formula, status=2))
        self.assertIn("but this needs", self.check("density > 1 ? 1 Pa : 0", 2, "mhd.cooling"))
        self.assertIn("but this needs", self.check("(density / m_p)^2 * 1e-22", 2, "mhd.cooling"))
        self.assertIn("by k_B", self.check("temperature * m_p / k_B > 1 keV", status=2))
        deck = self.write("wave.yaml", WAVE)
        for where in ("ux > 1e6 m/s", "kinetic_energy > 1e7 K", "charge < q_e"):
            done = self.quintet("check", deck, f"output={{species: e, where: {where}}}", status=2)
            self.assertIn("cannot add or compare", done.stderr)

    def test_a_bare_number_may_convert(self):
        for formula in (
            "2.7e5 * temperature > 1000 K",
            "density / m_p > 100",
            "log(density / m_p)",
        ):
            self.assertIn("warning", self.check(formula, status=0))
        self.assertIn("warning", self.check("density^2 * 1e-22 erg/cm3/s", 0, "mhd.cooling"))

    def test_sound_formulas_pass_in_silence(self):
        for formula in (
            "temperature * m_p / k_B > 1000 K",
            "log10(0.6 * temperature * m_p / k_B) + exp(-1e4 * k_B / m_p / temperature)",
            "temperature / 1 K * m_p / k_B",
            "temperature * m_p / 1 keV",
            "pressure / k_B",
            "magnetic_field_x^2 / 2 + pressure > 1 Pa",
            "temperature > (10 km/s)^2 && density > 2",
        ):
            self.assertNotIn("warning", self.check(formula, status=0))
        cooling = "(density / m_p)^2 * 1e-27 erg cm3/s * sqrt(temperature * m_p / k_B)"
        self.assertNotIn("warning", self.check(cooling, 0, "mhd.cooling"))


class NotANumber(harness.TestCase):
    def test_a_condition_that_is_not_a_number_is_refused(self):
        choice = "'sqrt(x - 1) < 0.3 ? 1 : 2'"
        for deck, override, phrase in (
            (GAS, f"mhd.initial.density={choice}", "must be finite"),
            (GAS, f"mhd.gravity=[{choice}, 0, 0]", "not finite"),
            (GAS, f"mhd.cooling={choice}", "not finite"),
            (SLAB, f"sources.rate_density=[{choice}, 0]", "not finite"),
            (WAVE, f"pic.species.e.number_density={choice}", "outside its domain"),
            (WAVE, "output={species: e, where: sqrt(x - 0.5) < 1}", "not a number"),
            (WAVE, "pic.histograms.h={species: e, x: {}, where: log(x - 0.5) < 0}", "not a number"),
        ):
            with self.subTest(override):
                self.assertIn(phrase, self.run_deck(deck, override, status=2).stderr)

    def test_a_source_that_monte_carlo_never_samples(self):
        second = "{rate_density: ['sqrt(x - 1.9999) < 1 ? 1 : 2', 0]}"
        run = self.run_deck(
            SLAB, "physics=mc", f"sources=[{{rate_density: [1, 0]}}, {second}]", status=2
        )
        self.assertIn("is not a number", run.stderr)

    def test_a_guard_protects_its_operand(self):
        run = self.run_deck(SLAB, "sources.rate_density=['x > 1 && sqrt(x - 1) < 2', 0]")
        self.assertGreater(min(run.profile["flux"]), 0)


class UnusedNames(harness.TestCase):
    def check(self, *overrides, deck=SLAB, status=0):
        done = self.quintet("check", self.write("slab.yaml", deck), *overrides, status=status)
        return done.stdout + done.stderr

    def test_an_override_of_no_definition(self):
        self.assertIn("did you mean 'half'", self.check("define.Half=1.8", status=2))
        self.assertNotIn("warning", self.check("define.n=4", "mesh.x.cells=n"))

    def test_an_idle_definition_or_table(self):
        idle = SLAB.replace(
            "{half: 2}", "{half: 2, n: 4}\ntables: {f: {arguments: [0, 1], values: [1, 1]}}"
        )
        self.assertIn("slab.yaml:2:22: define.n: nothing uses it", self.check(deck=idle))
        self.assertIn("tables.f: nothing uses it", self.check(deck=idle))
        self.write("library.yaml", "define: {inch: 2.54}")
        self.assertNotIn("warning", self.check(deck="include: library.yaml\n" + SLAB))

    def test_an_override_may_remove_the_last_use(self):
        deck = (
            GAS.replace("define: {", "define: {hot: 2 * temperature, loss: hot^2, ")
            + "  cooling: loss\n"
        )
        self.assertNotIn("warning", self.check("mhd.cooling=null", deck=deck))
        self.assertIn("nothing uses it", self.check("mhd.cooling=null", "define.hot=1", deck=deck))

    def test_an_override_that_the_run_ignores(self):
        self.assertIn("mc is not in `physics`", self.check("mc.particles=10"))
        misspelt = self.check("regions=[{material: m}]", "materials.M.total=[2, 2]")
        self.assertIn("nothing in the deck names 'M'; did you mean 'm'?", misspelt)

    def test_cooling_that_never_acts(self):
        run = self.run_deck(GAS, "mhd.cooling='temperature > 1000 ? density : 0'")
        self.assertIn("changed no cell", run.stderr)
        self.assertNotIn("changed no cell", self.run_deck(GAS, "mhd.cooling=1e-3 * density").stderr)

    def test_thousands(self):
        advice = self.check("mc={particles: 10,000}", status=2)
        self.assertIn("write 10000", advice)
        self.assertNotIn("10.000", advice)


if __name__ == "__main__":
    harness.main()
