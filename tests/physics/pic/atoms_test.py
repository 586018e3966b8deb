"""Ionization, kinetics and collisions against their rate equations."""

import numpy as np
from problems import Problems

import harness
from cases import EPSILON_0, FS, INPUTS, M_E, Q_E, UM, C, PicCase, axis, column, deck, last
from harness import show

HELIUM = [24.5873888, 54.417765]
HYDROGEN = 13.59843449


def exponential(matrix):
    values, vectors = np.linalg.eig(matrix)
    return ((vectors * np.exp(values)) @ np.linalg.inv(vectors)).real


def populations(transitions, time, count):
    """Solves the rate equations from level 0, given {(from, to): rate}."""
    matrix = np.zeros((count, count))
    for (start, end), rate in transitions.items():
        matrix[end, start] += rate
        matrix[start, start] -= rate
    return exponential(matrix * time)[:, 0]


def thermal_rate(cross_section, temperature):
    energy = temperature * np.geomspace(1e-7, 60, 20001)
    weights = energy**1.5 * np.exp(-energy / temperature)
    return np.average(cross_section(energy) * np.sqrt(2 * Q_E * energy / M_E), weights=weights)


def lotz(potential, electrons):
    return lambda e: 4.5e-18 * electrons * np.log(np.maximum(e / potential, 1)) / (e * potential)


def saha(potential, ratio, temperature):
    """The Saha ratio n_e n_upper / n_lower, for this ratio of statistical weights."""
    states = (2 * np.pi * M_E * Q_E * temperature / 6.62607015e-34**2) ** 1.5
    return 2 * ratio * states * np.exp(-potential / temperature)


def bath(density, temperature, time, steps, ions):
    """A deck with immobile species, whose ions are too few to change the electron bath."""
    electrons = {"number_density": density, "temperature": f"{temperature} eV", "per_cell": 4000}
    trace = {"number_density": 1e-9 * density, "per_cell": 2000, "electrons": "e", "mobile": False}
    return deck(
        {"x": axis(0, 8 * C * time, 8)},
        {"step": time / steps, "steps": steps},
        self_fields=False,
        species={"e": electrons | {"particle": "electron", "mobile": False}, "ions": trace | ions},
    )


class Atoms(PicCase):
    def assert_shares(self, label, measured, expected, count):
        """Allows 4 sigma of the ions' sampling noise, and 1% for that of the electrons."""
        show(f"{label}: {np.round(measured, 4)} against {np.round(expected, 4)}")
        sigma = np.sqrt(expected * (1 - expected) / count)
        np.testing.assert_array_less(
            np.abs(measured - expected), 4 * sigma + 0.01 * expected + 1e-9
        )


class Tunnelling(Atoms):
    def test_a_static_field_ionizes_at_the_known_rate_of_hydrogen(self):
        field = 0.04
        rate = 4 / field * np.exp(-2 / (3 * field)) * 4.134137e16
        atoms = {"ionization_energies": [13.605693], "mass": "m_p", "number_density": 1}
        atoms |= {"per_cell": 4000, "field_ionization": True, "electrons": "e", "mobile": False}
        text = deck(
            {"x": axis(0, 8 * C / rate, 8)},
            {"step": 0.25 / rate, "steps": 4},
            self_fields=False,
            external={"electric_field": [0, 0, field * 5.14220675e11]},
            species={"h": atoms, "e": {"particle": "electron", "mobile": False}},
        )
        shares = self.run_deck(text).results["species"]["h"]["charge_states"]
        self.assert_shares("Hydrogen", shares, np.array([np.exp(-1), 1 - np.exp(-1)]), 32000)

    def test_charge_is_conserved_through_several_stages_in_a_step(self):
        smaller = ("mesh.x.cells=160", "mesh.y.cells=24", "time.end=42 fs", "pic.precision=double")
        run = self.run_deck(INPUTS / "foil.yaml", *smaller, "pic.gauss_every_steps=10")
        carbon, electrons = run.results["species"].values()
        mean = np.dot(carbon["charge_states"], range(7))
        self.assertGreater(mean, 2)
        self.assertLessEqual(electrons["particles"], round(mean * carbon["particles"]))
        self.assertLess(run.results["gauss_error"], 1e-11)


class IonizationEnergy(Atoms):
    def ionize(self, mesh, field, density):
        """Freed electrons are held still, so that they take no energy."""
        gas = {"element": "He", "number_density": density, "per_cell": 20, "electrons": "e"}
        text = deck(
            mesh,
            {"steps": 40},
            initial=field,
            gauss_every_steps=10,
            species={
                "gas": gas | {"field_ionization": True},
                "e": {"particle": "electron", "mobile": False},
            },
        )
        run = self.run_deck(text)
        self.assertLess(run.results["gauss_error"], 1e-11)
        return run

    def test_a_static_field_pays_along_and_across_the_mesh(self):
        mesh = {"x": axis(0, 320e-9, 16), "y": axis(0, 320e-9, 16)}
        for field, density in (
            ([1e11, -1e11, 0], 1e26),
            ([0, 0, 1.5e11], 1e26),
            ([2e11, 0, 2e11], 2e28),
        ):
            run = self.ionize(mesh, {"electric_field": field}, density)
            start = EPSILON_0 / 2 * np.dot(field, field) * 320e-9**2
            internal = column(run, "internal_energy")[-1]
            lost = start - column(run, "total_energy")[-1] + internal
            self.assert_near("Paid", lost, internal, 0.01)

    def test_a_field_cannot_pay_more_than_it_holds(self):
        run = self.ionize({"x": axis(0, 6.4 * UM, 64)}, {"electric_field": [3e11, 0, 0]}, 2e29)
        start = EPSILON_0 / 2 * 9e22 * 6.4 * UM
        self.assertTrue(0.5 < column(run, "internal_energy")[-1] / start < 1)
        self.assert_near("Total", column(run, "total_energy")[-1], start, 0.1)

    def test_a_pulse_keeps_the_total_energy(self):
        gas = {"element": "He", "number_density": "x > 9 um ? 1e26 : 0", "per_cell": [2]}
        text = deck(
            {"x": axis(0, 18 * UM, 540)},
            {"end": 58 * FS},
            "absorb",
            lasers={"face": "x_low", "wavelength": 0.8 * UM, "a0": 0.04, "duration_fwhm": 4 * FS},
            species={
                "gas": gas | {"field_ionization": True, "electrons": "e"},
                "e": {"particle": "electron"},
            },
        )
        run = self.run_deck(text)
        total = column(run, "total_energy")[column(run, "time") > 25 * FS]
        self.assertGreater(column(run, "internal_energy")[-1], 0.01 * total[0])
        self.assert_near("Total", total[-1], total[0], 0.005)


def moving(energy):
    """The momentum u at which an electron has this kinetic energy, in eV."""
    return np.sqrt((1 + energy * Q_E / (M_E * C**2)) ** 2 - 1)


class LocalKinetics(Atoms):
    def test_a_thin_layer_ionizes_at_its_own_density_and_nothing_beside_it(self):
        def ionized(electrons_from, helium_from):
            def layer(first):
                return f"(x > {first} um && x < {first + 2} um)"

            text = bath(1e27, 100, 10 * FS, 2, {"element": "He", "kinetics": True})
            run = self.run_deck(
                text,
                "mesh.x={edges: [0, 64 um], cells: 64}",
                f'pic.species.e.number_density="1e27 * {layer(electrons_from)}"',
                f'pic.species.ions.number_density="1e18 * {layer(helium_from)}"',
                "time={step: 2.5 fs, steps: 4}",
            )
            return 1 - run.results["species"]["ions"]["charge_states"][0]

        expected = np.array(1 - np.exp(-1e27 * thermal_rate(lotz(HELIUM[0], 2), 100) * 10 * FS))
        self.assert_shares("Layer", ionized(31, 31), expected, 4000)
        self.assertEqual(ionized(4, 6), 0)

    def neutral_share(self, electrons, ions, depth):
        """Returns the helium that is left after a column of `depth` electrons per m2 at speed c."""
        time = depth / (1e26 * C)
        run = self.run_deck(
            bath(1e26, 0, time, 2, {"element": "He", "kinetics": True} | ions),
            f"pic.species.e.momentum=[{electrons}, 0, 0]",
            "pic.species.e.per_cell=10",
        )
        return run.results["species"]["ions"]["charge_states"][0]

    def test_only_the_relative_velocity_counts(self):
        """The cross section at 1 MeV is from Kim, Santos and Parente, Phys. Rev. A 62, 052710."""
        u = moving(1e6)
        depth = np.hypot(1, u) / (u * 1.45e-23)
        ions = {"momentum": [u, 0, 0]}
        self.assert_shares("Fast electrons", self.neutral_share(u, {}, depth), np.exp(-1), 16000)
        self.assert_shares("Fast ions", self.neutral_share(0, ions, depth), np.exp(-1), 16000)
        self.assertEqual(self.neutral_share(u, ions, depth), 1)

    def test_a_drifting_plasma_has_the_kinetics_of_one_at_rest(self):
        """With gamma = 2, the lab's density and time are both twice those of the plasma's frame."""
        helium = {"element": "He", "kinetics": {"radiative_recombination": False}}
        drift = [f"pic.species.{name}.momentum=[0, sqrt(3), 0]" for name in ("e", "ions")]
        run = self.run_deck(bath(2e29, 25, 8 * FS, 2, helium), *drift)
        shares = run.results["species"]["ions"]["charge_states"]
        self.assert_shares(
            "Drifting", shares, populations(helium_rates(1e29, 25), 4 * FS, 3), 16000
        )

    def test_fast_ions_pay_for_what_they_ionize(self):
        both = {"number_density": 1e28, "per_cell": 50}
        ions = {"element": "Fe", "electrons": "e", "kinetics": True, "temperature": "1 MeV"}
        text = deck(
            {"x": axis(0, 8 * UM, 8)},
            {"step": 0.2 * FS, "steps": 20},
            self_fields=False,
            species={
                "e": both | {"particle": "electron", "temperature": "1 eV"},
                "iron": both | ions | {"momentum": [0.03, 0, 0]},
            },
        )
        run = self.run_deck(text)
        self.assertGreater(column(run, "iron_mean_charge")[-1], 1)
        total = column(run, "total_energy") + column(run, "radiated_energy")
        self.assertLess(np.ptp(total), 1e-7 * column(run, "internal_energy")[-1])

    def test_electrons_of_small_weight_share_the_cost(self):
        """A heavy atom that weighs 20 times its cell's beam, and then one that costs too much."""
        u, cross_section = moving(1e4), 2.15e-22
        gas = {"element": "He", "kinetics": True, "number_density": 2e21, "per_cell": 1}
        time = 0.2 * np.hypot(1, u) / (1e20 * C * u * cross_section)
        beam = [f"pic.species.e.momentum=[{u}, 0, 0]", "pic.species.e.per_cell=3"]
        beam += [f"mesh.x={{edges: [0, {4000 * C * time}], cells: 4000}}"]
        run = self.run_deck(bath(1e20, 0, time, 1, gas), *beam)
        left = run.results["species"]["ions"]["charge_states"][0]
        self.assert_shares("Heavy atoms", left, np.array(np.exp(-0.2)), 4000)
        self.assertNotIn("are missed", str(run.summary["warnings"]))
        run = self.run_deck(bath(1e20, 0, time, 1, gas | {"number_density": 1e23}), *beam)
        self.assertIn("are missed", str(run.summary["warnings"]))


def helium_rates(density, temperature):
    rates = {}
    for charge, (potential, ratio) in enumerate(zip(HELIUM, (2, 0.5), strict=True)):
        up = density * thermal_rate(lotz(potential, 2 - charge), temperature)
        rates[charge, charge + 1] = up
        rates[charge + 1, charge] = up * density / saha(potential, ratio, temperature)
    return rates


class Kinetics(Atoms):
    def test_charge_states_follow_the_matrix_exponential(self):
        density, temperature = 1e29, 25
        rates = helium_rates(density, temperature)
        helium = {"element": "He", "kinetics": {"radiative_recombination": False}}
        for time, steps in ((2 * FS, 1), (30 * FS, 5)):
            run = self.run_deck(bath(density, temperature, time, steps, helium))
            shares = run.results["species"]["ions"]["charge_states"]
            self.assert_shares("Helium", shares, populations(rates, time, 3), 16000)

    def test_inner_subshells_are_ionized_too(self):
        """Sodium's 2p and 2s electrons add 70% at 1 keV. Their binding energies here are measured
        ones, and an error of a quarter in those would move the sum by 10%."""
        subshells = ((5.139, 1), (38.1, 6), (71, 2))
        rate = sum(lotz(*one)(1000) for one in subshells) * C * moving(1000) * 1e26
        text = bath(1e26, 0, 1 / rate, 2, {"element": "Na", "kinetics": True})
        beam = (f"pic.species.e.momentum=[{moving(1000)}, 0, 0]", "pic.species.e.per_cell=10")
        left = self.run_deck(text, *beam).results["species"]["ions"]["charge_states"][0]
        self.assert_near("Lifetimes", -np.log(left), 1, 0.1)

    def test_radiative_capture_has_the_rate_of_hydrogen(self):
        """The rate is 4.18e-19 m3/s at 1e4 K. Kramers leaves out Gaunt factors near 0.85."""
        protons = {"element": "H", "charge": 1, "kinetics": {"three_body_recombination": False}}
        run = self.run_deck(bath(1e20, 0.8617, 0.02, 4, protons))
        left = run.results["species"]["ions"]["charge_states"][1]
        self.assert_near("Capture", -np.log(left) / (1e20 * 0.02), 4.18e-19 / 0.85, 0.1)
        self.assertGreater(column(run, "radiated_energy")[-1], 0)

    def test_a_file_adds_levels_and_replaces_lotz(self):
        file = self.write(
            "levels.yaml",
            """
            levels: {up: {charge: 0, energy: 6 eV, weight: 6}}
            transitions:
              - {from: 0, to: up, energies: [6, 8, 200], cross_sections: [1e-20, 3e-20, 0]}
              - {from: up, to: 0, rate: 2e9}
              - {from: 0, to: 1, energies: [20, 300], cross_sections: [0, 1e-15 cm2]}
            """,
        )
        density, temperature, time = 1e23, 10, 1e-9
        excite = thermal_rate(lambda e: np.interp(e, [6, 8, 200], [1e-20, 3e-20, 0], 0), 10)
        ionize = thermal_rate(lambda e: np.interp(e, [20, 300], [0, 1e-19], 0, 0), 10)
        rates = {
            (0, 1): density * ionize,
            (0, 2): density * excite,
            (2, 0): density * excite * 2 / 6 * np.exp(6 / temperature) + 2e9,
        }
        ions = {"element": "H", "kinetics": {"file": str(file)}}
        run = self.run_deck(bath(density, temperature, time, 3, ions))
        levels = run.results["species"]["ions"]["levels"]
        self.assert_shares("Levels", list(levels.values()), populations(rates, time, 3), 16000)
        self.assertIn("levels.yaml", str(run.summary["provenance"]["data_files"]))

    def test_a_closed_plasma_relaxes_to_saha(self):
        density = 2e28
        still = {"number_density": density, "per_cell": 1000, "mobile": False}
        hydrogen = {
            "element": "H",
            "electrons": "e",
            "kinetics": {"radiative_recombination": False},
        }
        for charge, temperature in ((0, 20), (1, 2)):
            electrons = {"particle": "electron", "temperature": f"{temperature} eV"}
            text = deck(
                {"x": axis(0, 8 * UM, 8)},
                {"step": 0.25 * FS, "steps": 120},
                self_fields=False,
                species={"e": still | electrons, "h": still | hydrogen | {"charge": charge}},
                collisions=[{"species": "e", "coulomb_log": 10}],
            )
            run = self.run_deck(text)
            share = column(run, "h_mean_charge")[-40:].mean()
            free = density * (1 - charge + share)
            heat = column(run, "kinetic_energy")[-40:].mean() / (1.5 * Q_E * free * 8 * UM)
            ratio = saha(HYDROGEN, 0.5, heat) / free
            self.assert_shares(f"Saha at {heat:.3g} eV", share, np.array(ratio / (1 + ratio)), 8000)
            total = column(run, "total_energy")
            self.assertLess(np.ptp(total) / total[0], 1e-12)

    def test_charge_and_energy_are_kept_with_unequal_weights(self):
        ramp = "3e28 * (1.3 + sin(2 * pi * x / 40 nm))"
        ions = {"element": "He", "charge": 1, "per_cell": 7, "electrons": "e", "kinetics": True}
        electrons = {"particle": "electron", "per_cell": 10, "temperature": "30 eV"}
        text = deck(
            {"x": axis(0, 40e-9, 8), "y": axis(0, 30e-9, 6)},
            {"steps": 300},
            species={
                "e": electrons | {"number_density": ramp},
                "he": ions | {"number_density": ramp},
            },
        )
        run = self.run_deck(text)
        self.assertLess(run.results["gauss_error"], 1e-11)
        self.assertGreater(min(run.results["species"]["he"]["charge_states"]), 0.02)
        run = self.run_deck(text, "pic.self_fields=false")
        total = column(run, "total_energy") + column(run, "radiated_energy")
        self.assertLess(np.ptp(total) / total[0], 1e-12)


class Collisions(Problems, PicCase):
    def test_temperatures_relax_at_the_known_rate(self):
        # Cold ions give no energy back to the electrons, which lowers the noise.
        self.relaxation(per_cell=6000, ions="0.01 eV")

    def long_steps(self, electrons, ions, step, steps, pairs):
        """Runs a plasma in which s is about 0.1 for 1 ns at 100 eV. It is so thin that the
        low-temperature limit plays no part."""
        both = {"number_density": 1e22, "per_cell": 5000, "mobile": False}
        text = deck(
            {"x": axis(0, 80, 8)},
            {"step": step, "steps": steps},
            output={"species": "e"},
            self_fields=False,
            species={"e": both | {"particle": "electron"} | electrons, "i": both | ions},
            collisions=[{"species": pair, "coulomb_log": 5} for pair in pairs],
        )
        return self.run_deck(text)

    def test_long_steps_exchange_energy_at_spitzers_rate(self):
        """Ions too heavy to warm up or to cool the electrons gain energy at a steady rate. The
        limit allows 2% for the slowest pairs, and 2% for noise."""
        mass, time = 1e5, 8e-9
        electric = Q_E**4 * 1e22 * 5 / (4 * np.pi * EPSILON_0**2)
        rate = 2 / 3 * (2 / np.pi) ** 0.5 * electric / (mass * M_E**0.5 * (100 * Q_E) ** 1.5)
        for steps in (8, 1):
            ions = {"mass": f"{mass} * m_e", "charge": 1}
            run = self.long_steps(
                {"temperature": "100 eV"}, ions, time / steps, steps, [["e", "i"]]
            )
            gain = column(run, "i_kinetic_energy")[-1] / column(run, "e_kinetic_energy")[-1]
            self.assert_near("Rate", gain / time, rate, 0.04)

    def test_long_steps_keep_an_equilibrium(self):
        warm = {"temperature": "100 eV"}
        ions = warm | {"mass": "4 * m_e", "charge": 1}
        run = self.long_steps(warm, ions, 1e-8, 3, [["e", "i"], "e"])
        squares = (last(run).species["e"]["u"] ** 2).sum(0)
        # These are four sigma of 40,000 particles.
        self.assert_near("Temperature", squares.mean() * M_E * C**2 / (3 * Q_E), 100, 0.016)
        self.assert_near("Kurtosis", (squares**2).mean() / squares.mean() ** 2, 5 / 3, 0.016)

    def test_a_beam_slows_as_rutherford_says_whatever_the_weights(self):
        u, density, time = 0.02, 1e27, 5 * FS
        closest = 3 * Q_E**2 / (4 * np.pi * EPSILON_0 * M_E * (u * C) ** 2)
        rate = 4 * np.pi * closest**2 * 4 * density * u * C
        beam = {"particle": "electron", "number_density": 1e24, "momentum": [u, 0, 0]}
        ions = {"mass": "1e6 * m_e", "charge": 3, "number_density": density}
        for counts, every in (((2000, 70), 1), ((2000, 3000), 5)):
            text = deck(
                {"x": axis(0, 8 * UM, 8)},
                {"step": time / 10, "steps": 10},
                output={"species": "e"},
                self_fields=False,
                species={
                    "e": beam | {"per_cell": counts[0], "mobile": False},
                    "i": ions | {"per_cell": counts[1], "mobile": False},
                },
                collisions=[{"species": ["e", "i"], "coulomb_log": 4, "every_steps": every}],
            )
            mean = last(self.run_deck(text)).species["e"]["u"][0].mean()
            self.assert_near("Slowing", -np.log(mean / u), rate * time, 0.05)

    def test_test_particles_are_slowed_but_heat_nothing(self):
        marked = ("pic.species.electrons.test=true", "pic.species.electrons.number_density=1e30")
        pair = "pic.collisions=[{species: [electrons, ions], coulomb_log: 5}]"
        run = self.run_deck(INPUTS / "relaxation.yaml", "time.end=300 fs", pair, *marked)
        self.assertEqual(np.ptp(column(run, "ions_kinetic_energy")), 0)
        cooled = column(run, "electrons_kinetic_energy")
        self.assertTrue(0.93 < cooled[-1] / cooled[0] < 0.99)

    def test_the_coulomb_logarithm_is_found_from_the_debye_length(self):
        def slope(*overrides):
            size = [f"pic.species.{name}.per_cell=3000" for name in ("electrons", "ions")]
            run = self.run_deck(INPUTS / "relaxation.yaml", "time.end=100 fs", *size, *overrides)
            return np.polyfit(column(run, "time"), column(run, "ions_kinetic_energy"), 1)[0]

        debye = (EPSILON_0 / (1.1e26 * Q_E * (1 / 102 + 1 / 51))) ** 0.5
        wavelength = 1.054571817e-34 / (2 * (2 * M_E * Q_E * 102) ** 0.5)
        ratio = slope("pic.collisions.0.coulomb_log=null") / slope()
        self.assert_near("Logarithm", 5 * ratio, np.log(debye / wavelength), 0.15)


if __name__ == "__main__":
    harness.main()
