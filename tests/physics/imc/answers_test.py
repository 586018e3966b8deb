"""Thermal photons against exact answers, and random walks against plain tracking."""

import math

import numpy as np

import harness
from cases import (
    BRANSON,
    A,
    C,
    PhotonCase,
    axis,
    front_position,
    one_material_deck,
    planck_fractions,
)


def black_body(face, **place):
    return {"face": face, "temperature": "1 keV"} | place


def leakage(**box):
    return {"box": box, "score": "leakage"}


def transmitted_fraction(run, name="far"):
    return run.tally(name, "leakage")[0] / run.results["source_energy"]


class Streaming(PhotonCase):
    def test_an_absorber_transmits_twice_e3_along_any_axis(self):
        for name, side, far in (("x", "low", [1, 2]), ("y", "high", [0, 1]), ("z", "low", [1, 2])):
            deck = one_material_deck(
                {"absorption": 0.5},
                {name: axis(2, 4)},
                sources=black_body(f"{name}_{side}"),
                tallies={"far": leakage(**{name: far})},
            )
            run = self.solve(deck)
            self.assertAlmostEqual(run.results["source_energy"] / (A * C / 4 * 1e-3), 1, 6)
            self.assertAlmostEqual(transmitted_fraction(run), 2 * 0.109691967, delta=1e-3)

    def test_coaxial_discs_have_their_view_factor(self):
        x = 1 + (1 + 0.5**2) / 0.7**2
        exact = (x - math.sqrt(x**2 - 4 * (0.5 / 0.7) ** 2)) / 2
        deck = one_material_deck(
            {},
            {"r": axis(1, 4), "z": axis(1, 3)},
            sources=black_body("z_low", cylinder={"radius": 0.7}),
            tallies={"far": leakage(r=[0, 0.5], z=[2 / 3, 1])},
        )
        run = self.solve(deck)
        self.assertAlmostEqual(transmitted_fraction(run), exact, delta=1e-3)
        # The same source as a disc on the face of a Cartesian mesh.
        side = axis(1, 3, start=-1)
        cartesian = self.solve(deck | {"mesh": {"x": side, "y": side, "z": axis(1)}, "tallies": {}})
        self.assertAlmostEqual(
            cartesian.results["source_energy"] / run.results["source_energy"], 1, 5
        )

    def test_radiation_streams_at_the_speed_of_light(self):
        """Until light can cross the slab, it holds all that the face emitted: c a T^4 t / 4."""
        deck = one_material_deck(
            {},
            {"x": axis(1, 10)},
            sources=black_body("x_low"),
            time={"end": 0.5 / C, "step": 0.1 / C},
            imc={"photons": 2e4},
        )
        profile = self.solve(deck).profile
        exact = A / 2 * np.maximum(1 - np.array(profile["x"]) / 0.5, 0)
        np.testing.assert_allclose(profile["radiation_energy"], exact, atol=0.01 * A)

    def test_a_periodic_box_keeps_what_a_point_emits_in_its_groups(self):
        deck = one_material_deck(
            {"scattering": [1, 2, 3]},
            {"x": axis(1, 2), "y": axis(2, 3)},
            boundaries={"x": "periodic", "y": "reflect"},
            sources={
                "point": [0.3, 1],
                "power": "2e9 * t",
                "energy": {"lines": [0.5, 5], "weights": [1, 3]},
            },
            time={"end": 1e-9, "step": 4e-10},
            tallies={"all": {"energy": [0, 2, 9], "score": ["radiation_energy", "flux"]}},
            imc={"groups": [0, 1, 2, 9], "photons": 4000, "initial_radiation_temperature": "0 K"},
        )
        run = self.solve(deck)
        np.testing.assert_allclose(
            run.tally("all", "radiation_energy")[0], [0.25e-9, 0.75e-9], 0.02
        )
        self.assertAlmostEqual(sum(run.tally("all")[0]) / (C * 1e-18 / 3), 1, delta=0.1)
        self.assertEqual(run.results["leaked_energy"], 0)
        self.assertEqual(run.results["tallies"]["all"]["flux"]["axes"][1]["unit"], "keV")


class Equilibrium(PhotonCase):
    def test_an_infinite_medium_follows_the_exact_relaxation(self):
        """With the energy a T^4, the two energies meet as exp(-2 c opacity t)."""
        deck = one_material_deck(
            {"absorption": 2, "specific_heat": f"4 * {A} * T^3"},
            {},
            time={"end": 1 / C, "step": 0.01 / C},
            imc={
                "initial_temperature": "1 keV",
                "initial_radiation_temperature": "0 keV",
                "implicitness": 0.5,
                "photons": 2000,
            },
        )
        history = self.solve(deck).history
        exact = A / 2 * -np.expm1(-4 * C * np.array(history["time"]))
        np.testing.assert_allclose(history["radiation_energy"], exact, 2e-3)

    def test_groups_relax_to_a_planck_spectrum(self):
        roots = np.roots([A, 0, 0, 1e14, -1e14])
        exact = max(root.real for root in roots if abs(root.imag) < 1e-9)
        run = self.solve(
            "relaxation",
            "imc.photons=1500",
            "imc.groups.to=4",  # harder photons are too few and live too long to measure here
            "tallies.mean={energy: groups, score: flux, time: [20 ns, 30 ns]}",
        )
        self.assertAlmostEqual(
            np.mean(run.history["max_temperature"][-100:]) / exact, 1, delta=2e-3
        )
        flux = run.results["tallies"]["mean"]["flux"]
        shares = planck_fractions(flux["axes"][1]["edges"], exact)
        np.testing.assert_allclose(
            np.ravel(flux["mean"]) / (C * 1e-8 * A * exact**4), shares, 0.04, 2e-4
        )

    def test_black_walls_keep_any_mesh_at_their_temperature(self):
        meshes = (
            {"r": axis(1, 3, 0.5), "z": axis(1, 3, 2)},
            {"r": axis(2, 3, 2, start=1)},
            {"x": axis(1, 2, 2), "y": axis(1, 2), "z": axis(1, 2, 0.5)},
        )
        for mesh in meshes:
            faces = [f"{name}_{side}" for name in mesh for side in ("low", "high")]
            if "z" in mesh and "r" in mesh:
                faces.remove("r_low")
            first = next(iter(mesh))
            deck = one_material_deck(
                {"absorption": "30 / E", "scattering": 10, "specific_heat": 1e14},
                mesh,
                sources=[black_body(face) for face in faces],
                tallies={
                    "cells": {
                        "mesh": {first: mesh[first]},
                        "average": True,
                        "score": ["temperature", "flux"],
                        "time": [0, 3e-10],
                    }
                },
                time={"end": 3e-10, "step": 5e-11},
                imc={"initial_temperature": "1 keV", "groups": [0, 1, 3, 9], "photons": 2e4},
            )
            run = self.solve(deck)
            np.testing.assert_allclose(run.tally("cells", "temperature"), 1, 0.015)
            np.testing.assert_allclose(run.tally("cells"), A * C * 3e-10, 0.05)


class Material(PhotonCase):
    def test_heating_follows_a_table_of_specific_heats(self):
        """The table is c = 1e14 T, so 4e14 erg/g take 1 keV to 3."""
        table = {"temperatures": ["0.1 keV", "10 keV"], "values": [1e13, 1e15]}
        deck = one_material_deck(
            {"specific_heat": table, "density": 2, "temperature": "1 keV"},
            {"r": axis(1, 2), "z": axis(1)},
            sources={
                "power_density": "8e17 * (r < 0.5 ? 1 : 3)",
                "into": "material",
                "time": [0, 1e-3],
            },
            time={"end": 2e-3, "step": 3e-4},
            tallies={"at": {"points": [[0, 0], [1, 1]], "score": ["temperature", "density"]}},
            imc={"density_factor": "r < 0.5 ? 1 : 3", "photons": 10},
        )
        run = self.solve(deck)
        np.testing.assert_allclose(run.tally("at", "temperature"), 3, 1e-9)
        np.testing.assert_allclose(run.tally("at", "density"), [2, 6])

    def test_a_table_and_units_give_what_a_formula_does(self):
        def opacity(temperature, density, energy):
            return 3 * density**0.5 / (temperature**2 * energy)

        points = ([0.01, 0.3, 10], [0.1, 10], [0.01, 100])
        table = {
            "temperatures": [f"{value} keV" for value in points[0]],
            "densities": points[1],
            "energies": points[2],
            "values": [opacity(t, d, e) for t in points[0] for d in points[1] for e in points[2]],
            "per_mass": True,
        }
        forms = (
            {"absorption": "3 * density^1.5 / (T^2 * E)", "specific_heat": 1e15},
            {"absorption": table, "specific_heat": "1e8 J/kg/eV"},
            {
                "absorption": "300 / m * (density / (1000 kg/m3))^1.5"
                " * (1 keV / T)^2 * (1000 eV / E)",
                "specific_heat": "1e15 erg/g/keV",
            },
        )
        profiles = []
        for material in forms:
            deck = one_material_deck(
                material | {"density": 2},
                {"x": axis(1, 3)},
                sources=black_body("x_low"),
                time={"steps": 1, "step": 1e-10},
                imc={"initial_temperature": "500 eV", "groups": [0.1, 1, 4, 20], "photons": 300},
            )
            profiles.append(self.solve(deck).profile["temperature"])
        self.assertGreater(profiles[0][0], 0.505)
        np.testing.assert_allclose(profiles[1:], [profiles[0]] * 2, 1e-9)

    def test_a_sphere_has_its_volume_on_a_cylindrical_mesh(self):
        deck = one_material_deck(
            {},
            {"r": axis(1, 3), "z": axis(2, 5)},
            regions=[
                {"material": "void"},
                {"material": "stuff", "sphere": {"center": [0, 1], "radius": 0.9}},
            ],
            tallies={"mass": {"score": "density"}},
            imc={"photons": 10},
        )
        run = self.solve(deck)
        self.assertAlmostEqual(run.tally("mass", "density")[0] / (4 / 3 * math.pi * 0.9**3), 1, 3)
        self.assertEqual(run.results["tallies"]["mass"]["density"]["unit"], "g")

    def test_cylindrical_sources_are_weighted_by_radius(self):
        for source, exact in (
            ({"power_density": "1e3 * (1 - r^2)"}, math.pi / 2),
            ({"power_density": 1e3, "cylinder": {"radius": 0.01}}, math.pi * 1e-4),
            (
                {"power_density": 1e3, "sphere": {"radius": 0.02, "center": [0, 0.5]}},
                math.pi * 4 / 3 * 8e-6,
            ),
            ({"face": "z_low", "temperature": "1 keV * sqrt(r / 1 cm)"}, A * C / 4e3 * math.pi / 2),
        ):
            deck = one_material_deck(
                {}, {"r": axis(1), "z": axis(1)}, sources=source, imc={"photons": 10}
            )
            self.assertAlmostEqual(self.solve(deck).results["source_energy"] / exact, 1, 3)

    def test_a_point_on_a_surface_has_the_temperature_of_the_material(self):
        deck = one_material_deck(
            {"temperature": "2 keV"},
            {"x": axis(2, 2)},
            regions=[{"material": "void"}, {"material": "stuff", "box": {"x": [1, 2]}}],
            tallies={"at": {"points": [0.9, 1], "score": "temperature"}},
            imc={"photons": 10},
        )
        np.testing.assert_allclose(self.solve(deck).tally("at", "temperature"), [0, 2])


class Waves(PhotonCase):
    def test_su_olson(self):
        for absorbing in (1, 0.5):
            self.assertLess(
                max(
                    self.su_olson_errors(
                        absorbing, 0.31623, "imc.photons=2e5", "time.step=0.02 * tau"
                    )
                ),
                0.03,
            )

    def test_the_coarse_marshak_wave_is_that_of_branson(self):
        temperatures = self.solve("marshak_coarse").profile["temperature"]
        np.testing.assert_allclose(temperatures[:13], BRANSON[:13], 0.03)

    def test_tilt_holds_back_a_front_on_a_coarse_mesh(self):
        coarse = ("mesh.x.cells=30", "imc.photons=1000", "time.step.max=20 ps")
        self.assertAlmostEqual(
            front_position(self.solve("marshak", *coarse).profile) / 0.1436, 1, delta=0.03
        )
        self.assertGreater(
            front_position(self.solve("marshak", *coarse, "imc.tilt=false").profile), 1.05 * 0.1436
        )


class RandomWalk(PhotonCase):
    def test_a_thick_scatterer_has_the_transmission_of_milnes_problem(self):
        deck = one_material_deck(
            {"scattering": 30},
            {"x": axis(1)},
            sources=black_body("x_low"),
            imc={"photons": 2e5},
            tallies={"all": {"score": "flux"}},
        )
        deck["mesh"]["x"] = {"edges": [0, 0.01, 0.99, 1]}
        deck["tallies"]["far"] = leakage(x=[0.99, 1])
        run = self.solve(deck)
        self.assertAlmostEqual(transmitted_fraction(run) * (30 + 1.42089) * 3 / 4, 1, delta=0.035)
        # The mean path in any body that is lit evenly is four times its volume over its surface.
        self.assertAlmostEqual(run.tally("all")[0] / run.results["source_energy"], 2, delta=0.06)

    def assert_agrees(self, deck, keys, tolerance):
        walked = self.solve(deck).results
        plain = self.solve(deck, "imc.acceleration=none", threads=2).results
        self.assertLess(walked["segments"], 0.6 * plain["segments"])
        for key in keys:
            self.assertAlmostEqual(walked[key] / plain[key], 1, delta=tolerance, msg=key)

    def test_a_pulse_spreads_as_it_does_without_walks(self):
        for mesh, centre in (
            ({"r": axis(1), "z": axis(2)}, [0, 1]),
            ({"x": axis(2), "y": axis(2)}, [1, 1]),
        ):
            deck = one_material_deck(
                {"scattering": 25, "absorption": 0.03},
                mesh,
                sources={"point": centre, "power": 1e20, "time": [0, 1e-13]},
                time={"steps": 3, "step": 5 / C},
                imc={"photons": 2e4, "initial_radiation_temperature": "0 K"},
            )
            self.assert_agrees(deck, ("radiation_energy", "leaked_energy"), 0.035)

    def test_a_hot_slab_cools_through_its_groups_as_it_does_without_walks(self):
        for scattering in (0, 300):
            deck = one_material_deck(
                {"absorption": "4000 / E^3", "scattering": scattering, "specific_heat": 1e15},
                {"x": axis(0.5)},
                time={"steps": 1, "step": 4 / C},
                imc={"initial_temperature": "1 keV", "groups": [2, 3, 4, 6, 9, 14], "photons": 1e4},
            )
            deck["imc"]["subcells"] = False  # the walks are tested in one thick cell
            self.assert_agrees(deck, ("radiation_energy", "leaked_energy"), 0.08)


class Limits(PhotonCase):
    def test_noise_is_not_blamed_on_the_step(self):
        deck = one_material_deck(
            {"absorption": 100, "specific_heat": 1e13},
            {"x": axis(1, 100)},
            boundaries={"x": "reflect"},
            time={"steps": 3, "step": 1e-11},
            imc={"initial_temperature": "1 keV", "photons": 500},
        )
        run = self.solve(deck)
        self.assertIn("looks like noise", run.stderr)
        self.assertLess(run.results["extra_steps"], 30)

    def test_many_equal_photons_lose_no_energy_as_the_quantum_grows(self):
        deck = one_material_deck(
            {},
            {},
            sources={"power": "1e30 * t^2"},
            time={"steps": 6, "step": 1e-9},
            imc={"photons": 2e5},
        )
        self.assertLess(self.solve(deck).results["energy_error"], 5e-13)

    def test_the_census_stays_bounded_over_1000_steps(self):
        deck = one_material_deck(
            {"absorption": 0.01, "specific_heat": 1e15},
            {"x": axis(1, 5), "y": axis(1, 4)},
            boundaries={"x": "reflect", "y": "periodic"},
            sources={"point": [0.5, 0.5], "power": 1e22},
            time={"steps": 1000, "step": 0.1 / C},
            imc={"initial_temperature": "0.3 keV", "photons": 500},
        )
        census = self.solve(deck).history["census"]
        self.assertLess(max(census), 2 * 500)
        self.assertGreater(min(census), 500 / 2)


if __name__ == "__main__":
    harness.main()
