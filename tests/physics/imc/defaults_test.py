"""Thermal photons are right with a long step or none, and with thick cells."""

import json
import math

import harness
from cases import A, C, PhotonCase, axis, one_material_deck

FOAM = one_material_deck(
    {"density": 0.05, "specific_heat": 1e15, "absorption": 300},
    {"x": axis(0.1, 100)},
    sources={"face": "x_low", "temperature": "200 eV"},
    time={"end": 1e-9, "step": 0.38e-9},
    imc={"initial_temperature": "1 eV", "photons": 1500},
)


class Steps(PhotonCase):
    def test_a_long_step_or_none_keeps_the_maximum_principle(self):
        for overrides in ((), ("time.step=null",), ("imc.groups=[0, 0.3, 0.8, 3]",)):
            run = self.solve(FOAM, *overrides)
            self.assertLess(max(run.history["max_temperature"]), 1.05 * 0.2)
            self.assertEqual((run.results["overheated_steps"], run.stderr), (0, ""))
            # Steps of 2 ps give this energy.
            self.assertAlmostEqual(run.results["material_energy"] / 3.42e11, 1, delta=0.03)

    def test_heat_elsewhere_does_not_lift_the_bound(self):
        probes = "tallies.lit={points: [0.0005, 0.0025, 0.01], score: temperature}"
        heater = {"box": {"x": [0.099, 0.1]}, "power": 1e10, "into": "material"}
        hot = {"density": 1, "specific_heat": 1e15, "temperature": "5 keV"}
        regions = [{"material": "stuff"}, {"material": "hot", "box": heater["box"]}]
        for change in (
            {"sources": [FOAM["sources"], heater]},
            {"materials": FOAM["materials"] | {"hot": hot}, "regions": regions},
        ):
            history = self.solve(
                FOAM | change, probes, "imc.initial_radiation_temperature=1 eV"
            ).history
            for i in range(3):
                self.assertAlmostEqual(max(history[f"lit.temperature[{i}]"]), 0.19, delta=0.02)

    def test_noise_in_small_cells_does_not_shorten_every_step(self):
        results = self.solve("crooked_pipe_500", "imc.photons=2000", "time.end=30 ns").results
        self.assertLess(results["extra_steps"], 2 * results["steps"])

    def test_noise_in_a_thin_sliver_shortens_no_step(self):
        """In equilibrium no step is too long, but one photon's end heats the sliver by a half."""
        deck = {
            "physics": "imc",
            "mesh": {"x": {"edges": [0, 1, 1.01], "cells": [1, 20]}},
            "boundaries": {"x": "reflect"},
            "materials": {
                "wall": {"density": 1, "specific_heat": 1e15, "absorption": 1},
                "thin": {"density": 1, "specific_heat": 1e12, "absorption": 0.1},
                "far": {"density": 1, "specific_heat": 1e15, "temperature": "3 keV"},
            },
            "regions": [
                {"material": "wall"},
                {"material": "thin", "box": {"x": [1, 1.01]}},
                {"material": "far", "box": {"x": [1.0095, 1.01]}},
            ],
            "time": {"steps": 100, "step": 1e-9},
            "imc": {
                "initial_temperature": "0.3 keV",
                "initial_radiation_temperature": "0.3 keV",
                "photons": 1000,
            },
        }
        self.assertEqual(self.solve(deck).results["extra_steps"], 0)

    def test_a_large_cell_does_not_overheat_a_small_neighbour(self):
        """A large cell emits a fifth of its heat in a step, which is 20 times a small one's."""
        edges = [0.101 * (i // 2) + 0.1 * (i % 2) for i in range(41)]
        deck = one_material_deck(
            {"specific_heat": 1e16, "absorption": 2000},
            {"x": {"edges": edges, "cells": [1] * 40}},
            {"initial_temperature": "50 eV", "photons": 40, "subcells": False},
            sources={"face": "x_high", "temperature": "500 eV", "time": [0, 1e-18]},
            time={"steps": 100, "step": 1e-8},
        )
        results = self.solve(deck).results
        self.assertEqual((results["extra_steps"], results["overheated_steps"]), (0, 0))

    def test_a_heated_foil_radiates_what_it_is_given(self):
        """Of the emission of a slab 0.03 mean free paths thick, (1 - 2 E3) / 0.06 escapes."""
        exact = 0.3 / 0.9333**0.25
        power = f"{30 * C * A * 0.3**4} erg/cm3/s"
        foil = one_material_deck(
            {"specific_heat": 5e13, "absorption": 30},
            {"x": axis(1e-3, 8)},
            {"initial_temperature": "1 eV", "photons": 500},
            sources={"power_density": power, "into": "material"},
            time={"end": 2e-10},
        )
        for overrides in ((), ("time.step=1e-10",), ("time.end=2e-8",)):
            hottest = self.solve(foil, *overrides).history["max_temperature"]
            self.assertAlmostEqual(hottest[-1] / exact, 1, delta=0.01)
            self.assertLess(max(hottest), 1.05 * exact)
        gas = {key: foil[key] for key in ("mesh", "sources")} | {
            "physics": ["mhd", "imc"],
            "materials": {"gas": {"specific_heat": "1e11 erg/g/keV", "absorption": 30}},
            "time": {"end": 0.2},
            "mhd": {
                "units": {"length": "1 cm", "time": "1 ns", "density": "500 g/cm3"},
                "initial": {"density": 1, "pressure": "3e10 erg/cm3"},
            },
            "imc": {"photons": 500},
        }
        heated = gas | {"sources": [], "mhd": gas["mhd"] | {"heating": power}}
        for deck, overrides in ((gas, ()), (heated, ()), (heated, ("time.step=0.05",))):
            history = self.run_deck(self.write("gas.json", json.dumps(deck)), *overrides).history
            hottest = history["imc.max_temperature"]
            self.assertAlmostEqual(hottest[-1] / exact, 1, delta=0.01)
            self.assertLess(max(hottest), 1.05 * exact)
            self.assertLess(history["imc.energy_error"][-1], 1e-10)
            # The gas's own heat, 5e13 erg/cm3 for each keV, in code units of 5e20 erg/cm3.
            energy = history["mhd.total_energy"][-1]
            self.assertAlmostEqual(energy / (1e-10 * exact), 1, delta=0.01)

    def test_a_gas_takes_the_steps_that_its_heating_needs(self):
        """Steps of 2 ps give the peak density and the energy."""
        deck = {key: FOAM[key] for key in ("mesh", "sources")} | {
            "physics": ["mhd", "imc"],
            "boundaries": {"x": "outflow"},
            "materials": {
                "foam": {"specific_heat": "1e15 erg/g/keV", "absorption": "6000 cm2/g * density"}
            },
            "mhd": {
                "units": {"length": "1 cm", "time": "10 ns", "density": "0.05 g/cm3"},
                "initial": {"density": 1, "pressure": 2e-4 / 3},
            },
            "imc": {"photons": 2000},
        }
        for start in (0, 1):
            drive = deck["sources"] | {"time": [start, 2]}
            late = deck | {"sources": drive, "time": {"end": start + 0.1}}
            run = self.run_deck(self.write("gas.json", json.dumps(late)))
            self.assertLess(max(run.history["imc.max_temperature"]), 1.05 * 0.2)
            self.assertAlmostEqual(max(run.profile["density"]), 1.115, delta=0.03)
            self.assertAlmostEqual(run.history["mhd.total_energy"][-1] / 7.08e-4, 1, delta=0.03)

    def test_a_pulse_within_a_step_gives_its_energy(self):
        pulse = "exp(-((t - 0.3 ns) / 10 ps)^2)"
        for source, peak, power in (
            ({"face": "x_low", "temperature": f"1 keV * {pulse}"}, A * C / 4, 4),
            ({"power": f"1e20 erg/s * {pulse}"}, 1e20, 1),
        ):
            deck = one_material_deck(
                {"specific_heat": 1e12},
                {"x": axis(1, 2)},
                sources=source,
                time={"steps": 1, "step": 1e-9},
                imc={"photons": 10},
            )
            exact = peak * 1e-11 * math.sqrt(math.pi / power)
            self.assertAlmostEqual(self.solve(deck).results["source_energy"] / exact, 1, delta=0.01)


WALL = one_material_deck(
    {"specific_heat": 3e15, "absorption": 1e4},
    {"x": axis(0.1, 10)},
    sources={"face": "x_low", "temperature": "1 keV"},
    time={"end": 3e-10, "step": 1e-11},
    imc={"initial_temperature": "1 eV", "photons": 1000},
)
# Equilibrium diffusion gives the wall 4.57e13 erg/cm2 in 3 ns, in proportion to the root of time.
WALL_HEAT = 4.57e13 * math.sqrt(0.1)


class ThickCells(PhotonCase):
    def assert_heat(self, history, area=1, prefix=""):
        energies = history[f"{prefix}material_energy"]
        gained = history[f"{prefix}source_energy"][-1] - history[f"{prefix}leaked_energy"][-1]
        gained -= history[f"{prefix}radiation_energy"][-1]
        self.assertAlmostEqual(gained / (area * WALL_HEAT), 1, delta=0.05)
        self.assertGreater(energies[-1], 0.99 * gained)
        self.assertLess(max(history[f"{prefix}max_temperature"]), 1.05)

    def test_a_wall_takes_the_heat_of_diffusion(self):
        run = self.solve(WALL, "tallies.back={score: leakage, box: {x: [0, 0.01]}}")
        self.assert_heat(run.history)
        self.assertAlmostEqual(
            sum(run.profile["temperature"]) * 3e13 / run.results["material_energy"], 1, 5
        )
        self.assertAlmostEqual(run.tally("back", "leakage")[0] / run.results["leaked_energy"], 1, 6)

    def test_in_groups_on_a_cylinder(self):
        mesh = {"coordinates": "cylindrical", "r": axis(5, 10, start=4.9)}
        deck = WALL | {"mesh": mesh, "sources": WALL["sources"] | {"face": "r_high"}}
        self.assert_heat(self.solve(deck, "imc.groups=[0, 2, 5, 20]").history, 10 * math.pi)

    def test_a_surface_within_a_cell_in_2d(self):
        deck = WALL | {
            "mesh": {"x": axis(0.1, 10), "y": axis(1, 2)},
            "boundaries": {"y": "periodic"},
            "regions": [{"material": "void"}, {"material": "stuff", "box": {"x": [0.019, 1]}}],
        }
        self.assert_heat(self.solve(deck).history)

    def test_gold_under_a_drive_that_is_not_the_hottest(self):
        """Equilibrium diffusion gives 2.76e11 erg/cm2 with the fits of Hammer and Rosen."""
        gold = {"density": 19.3, "specific_heat": "3.594e14 * (10 * T)^0.6"}
        deck = one_material_deck(
            gold | {"absorption": "7200 * density^1.2 * (10 * T)^-1.5"},
            {"x": axis(5e-3, 10)},
            {"initial_temperature": "300 K", "photons": 3000},
            sources=[
                {"face": "x_low", "temperature": "200 eV"},
                {"face": "x_high", "temperature": "2 keV", "time": [1.9999e-9, 2e-9]},
            ],
            time={"end": 2e-9},
            tallies={"heat": {"box": {"x": [0, 2e-3]}, "score": "material_energy"}},
        )
        heat = self.solve(deck).tally("heat", "material_energy")[0]
        self.assertAlmostEqual(heat / 2.76e11, 1, delta=0.05)

    def test_a_curved_wall_that_no_subcells_resolve_fails(self):
        deck = WALL | {
            "mesh": {"x": axis(1, 4), "y": axis(1, 4)},
            "regions": [{"material": "void"}, {"material": "stuff", "cylinder": {"radius": 0.8}}],
            "sources": WALL["sources"] | {"face": "x_high"},
            "boundaries": {"x_low": "reflect", "y_low": "reflect"},
            "time": {"end": 5e-11, "step": 1e-11},
        }
        run = self.solve(deck, status=3)
        self.assertIn("surface cells that are too thick", run.stderr)
        self.assertNotIn("converge", run.stderr)
        self.solve(deck, "time.steps=3", status=3)
        self.assertGreater(self.solve(deck, "imc.subcells=false").results["unresolved_heat"], 0.9)
        # Only the void beside this wall is lit, and not its uncut ends.
        pipe = deck | {
            "mesh": {"coordinates": "cylindrical", "r": axis(0.12, 12), "z": axis(0.1, 2)},
            "regions": [{"material": "stuff"}, {"material": "void", "cylinder": {"radius": 0.1}}],
            "sources": WALL["sources"] | {"face": "z_low", "box": {"r": [0, 0.1]}},
            "boundaries": {},
        }
        self.assertLess(self.solve(pipe).results["unresolved_heat"], 0.05)

    def test_in_a_gas_too_heavy_to_move(self):
        deck = {key: WALL[key] for key in ("mesh", "sources")} | {
            "physics": ["mhd", "imc"],
            "boundaries": {"x": "outflow"},
            "materials": {"gas": {"specific_heat": "3e11 erg/g/keV", "absorption": 1e4}},
            "time": {"end": 0.3},
            "mhd": {
                "units": {"length": "1 cm", "time": "1 ns", "density": "1e4 g/cm3"},
                "initial": {"density": 1, "pressure": "2e12 erg/cm3"},
            },
            "imc": {"photons": 2000},
        }
        run = self.run_deck(self.write("gas.json", json.dumps(deck)))
        self.assert_heat(run.history, prefix="imc.")
        energies = run.history["mhd.total_energy"]
        self.assertAlmostEqual(energies[-1] * 1e22 / (WALL_HEAT + 3e11), 1, delta=0.05)


if __name__ == "__main__":
    harness.main()
