"""Continuous energy on libraries that the tests write, in infinite media with exact answers."""

import math

import h5py
import numpy as np
from library import BOLTZMANN, write_library

import harness
from cases import QuickCase, filled, result, scored, sized

FAST = [0, 0, 0, 0, 1, 1]  # open above 1 MeV, and closed below 10 keV
ABSORBER = {"reactions": {102: (1,)}}


def medium(nuclides, energy, **tallies):
    source = {"point": [0, 0, 0], "rate": 1, "energy": energy}
    return filled({"nuclides": nuclides}, sources=source, tallies=tallies)


class Case(QuickCase):
    def library(self, **nuclides):
        return write_library(self.folder, **nuclides)


class Reactions(Case):
    def test_each_is_picked_by_its_share_and_emits_its_yield(self):
        reactions = {
            102: (1,),
            16: (np.multiply(2, FAST), {"yield": 2, "energy": 10}),
            5: (FAST, {"yield": 0.25, "energy": 100}, {"yield": 0.5, "energy": 2000}),
            51: ([0, 0, 0, 0, 0, 19], {"energy": 5000}),
            601: (np.multiply(3, FAST),),
            301: (1e6,),
        }
        library = self.library(Aa1={"reactions": reactions})
        edges = [1, 50, 500, 3000, 1e4, 2e7]
        deck = medium(
            {"Aa1": 1},
            2e6,
            all={"energy": edges},
            rates={"reactions": [16, 4, 103, 27, 301], "energy": edges[-2:]},
        )
        for implicit in ("false", "true"):
            run = self.solve(deck, library, f"mc.implicit_capture={implicit}", *sized(4000, 30))
            self.assert_agrees(scored(run, "all"), np.array([[4, 0.25, 0.5, 1, 1]]) / 8)
            for mt, barns in {16: 2, 4: 1, 103: 3, 27: 4, 301: 1e6}.items():
                self.assert_agrees(scored(run, "rates", f"mt{mt}"), barns / 8)
        self.assertEqual(run.results["tallies"]["rates"]["mt301"]["unit"], "eV/s")

    def test_each_of_many_nuclides_is_hit_by_its_share(self):
        for count in (11, 15):  # looked up one by one, and in a macroscopic table
            self.hit_by_share(np.arange(1, count + 1))

    def hit_by_share(self, shares):
        nuclides = {
            f"Aa{i}": {"reactions": {51: (FAST, {"energy": i + 0.5}), 102: (0.01,)}} for i in shares
        }
        edges = list(range(1, len(shares) + 2))
        deck = medium({f"Aa{i}": int(i) for i in shares}, 2e6, all={"energy": edges})
        run = self.solve(deck, self.library(**nuclides), *sized(5000, 30))
        self.assert_agrees(scored(run, "all"), [shares / 1.01 / (0.01 * shares.sum() ** 2)])

    def test_prompt_and_delayed_fission(self):
        delayed = [
            {"yield": 0.2, "energy": 100, "decay": 2},
            {"yield": 0.3, "energy": 10, "decay": 0.5},
        ]
        fissions = {
            19: (FAST, {"yield": 2, "energy": 2000}, *delayed),
            20: (np.multiply(3, FAST), {"yield": 2, "energy": 5000}, *delayed),
        }
        library = self.library(Aa1={"reactions": fissions | {102: (1,)}})
        bins = {"energy": [1, 50, 500, 3000, 1e4], "time": [0, 1e-3, 1, 1e3]}
        run = self.solve(medium({"Aa1": 1}, 2e6, all=bins), library, *sized(4000, 30))
        late = [-np.diff(np.exp(-decay * np.array(bins["time"]))) for decay in (0.5, 2)]
        expected = 0.8 * np.array([0.3 * late[0], 0.2 * late[1], [0.5, 0, 0], [1.5, 0, 0]])
        mean, sigma = scored(run, "all")
        self.assert_agrees((mean[0, :2, 1:], sigma[0, :2, 1:]), expected[:2, 1:])
        self.assert_agrees((mean[0, 2:], sigma[0, 2:]), expected[2:])

    def test_k_and_power(self):
        fuel = {"reactions": {2: (3, {}), 18: (1, {"yield": 2.5, "energy": 2e6}), 102: (0.25,)}}
        library = self.library(Aa1=fuel, Bb1=ABSORBER)
        deck = filled({"nuclides": {"Aa1": 1, "Bb1": 0.75}}, tallies={"all": {"score": "fission"}})
        run = self.solve(deck, library, "mc.power=1 MW", *sized(2000, 30, 1))
        self.assert_agrees(result(run, "k_eff"), 1.25, precision=0.005)
        for estimator in run.results["k_estimators"].values():
            self.assert_agrees((estimator["mean"], estimator["sigma"]), 1.25, precision=0.01)
        self.assertAlmostEqual(run.tally("all", "fission")[0] * 2e8 * 1.602176634e-19 / 1e6, 1, 6)

    def test_a_free_gas_comes_to_its_temperature(self):
        gas = {"reactions": {2: (1, {}), 102: (1e-3,)}, "mass": 2, "kelvins": (294, 900)}
        edges = np.array([0, 0.5, 1, 2, 4, 8])
        bins = {"energy": (edges * 900 * BOLTZMANN).tolist()}
        deck = medium({"Aa1": 1}, 0.1, all=bins)
        nearest = "materials.stuff.temperature=700 K", "mc.nearest_temperature=all"
        run = self.solve(deck, self.library(Aa1=gas), *nearest, *sized(50, 30))
        self.assertAlmostEqual(
            run.results["materials"]["stuff"]["nuclides"]["Aa1"]["temperature_K"], 900
        )
        # The table is constant, whereas a gas broadens it; the collisions still follow the gas.
        x = np.linspace(0, 30, 300001)[1:]
        y = np.sqrt(2 * x)
        broadening = (1 + 0.5 / y**2) * np.vectorize(math.erf)(y) + np.exp(-(y**2)) / (
            y * np.sqrt(np.pi)
        )
        collisions = x * np.exp(-x) * broadening
        expected = np.histogram(x, edges, weights=collisions / collisions.sum())[0] / 2e-3
        self.assert_agrees(scored(run, "all"), [expected])

    def test_a_broadened_gas_has_maxwells_spectrum(self):
        gas = {"reactions": {2: (1, {}), 102: (1e-3,)}, "mass": 2, "kelvins": (0,)}
        edges = np.array([0, 0.5, 1, 2, 4, 8])
        bins = {"energy": (edges * 900 * BOLTZMANN).tolist()}
        hot = "materials.stuff.temperature=900 K"
        run = self.solve(
            medium({"Aa1": 1}, 0.1, all=bins), self.library(Aa1=gas), hot, *sized(50, 30)
        )
        mean, sigma = scored(run, "all")
        maxwell = -np.diff((1 + edges) * np.exp(-edges))
        self.assert_agrees((mean, sigma), [maxwell * mean.sum() / maxwell.sum()])


class Unresolved(Case):
    def flux(self, captures, *overrides, **attributes):
        """The flux of a line source in a pure absorber whose probability table has two bands.

        `captures` gives the bands' capture cross sections at the table's two energies.
        """
        bands = [[[0.25, 1], [0, 0], [0, 0], [0, 0], end, [0, 0]] for end in captures]
        attributes = {"interpolation": 2, "multiply_smooth": 0} | attributes
        nuclide = {"reactions": {102: (2,)}, "tables": (bands, attributes)}
        deck = medium(
            {"Aa1": 1}, math.sqrt(1e7), all={"score": "flux", "reactions": [102, 27, 101]}
        )
        run = self.solve(deck, self.library(Aa1=nuclide), *sized(3000, 30), *overrides)
        for score in ("mt102", "mt27", "mt101"):
            self.assert_agrees(scored(run, "all", score), 1)
        return scored(run, "all")

    def test_bands_are_absolute_or_factors_and_linear_or_logarithmic(self):
        ends = np.array([[0.1, 4], [0.4, 16]])
        straight = ends[0] + (math.sqrt(1e7) - 1e3) / 9e3 * (ends[1] - ends[0])
        self.assert_agrees(self.flux(ends), np.sum([0.25, 0.75] / straight))
        self.assert_agrees(self.flux(ends, multiply_smooth=1), np.sum([0.25, 0.75] / straight) / 2)
        self.assert_agrees(self.flux(ends, interpolation=5), 0.25 / 0.2 + 0.75 / 8)

    def test_the_factor_on_capture_shields_other_absorption_too(self):
        bands = [[[0.25, 1], [0, 0], [0, 0], [0, 0], [0.1, 1.3], [0, 0]]] * 2
        attributes = {"interpolation": 2, "multiply_smooth": 1}
        nuclide = {"reactions": {102: (2,), 107: (6,)}, "tables": (bands, attributes)}
        deck = medium({"Aa1": 1}, math.sqrt(1e7), all={"score": "flux", "reactions": [102, 107]})
        run = self.solve(deck, self.library(Aa1=nuclide), *sized(3000, 30))
        self.assert_agrees(scored(run, "all"), (0.25 / 0.1 + 0.75 / 1.3) / 8)
        self.assert_agrees(scored(run, "all", "mt102"), 0.25)
        self.assert_agrees(scored(run, "all", "mt107"), 0.75)

    def test_a_probability_table_band_outlasts_surfaces_and_censuses(self):
        shells = [{"material": "ab"[i % 2], "sphere": {"radius": 20 - i}} for i in range(20)]
        material = {"nuclides": {"Aa1": 1}}
        layers = (
            "materials=null",
            f"materials={{a: {material}, b: {material}}}",
            f"regions={[{'material': 'a'}, *shells]}",
        )
        steps = ("sources.time=[0, 1e-9]", "sources.rate=1e9", "time={end: 2e-6, step: 2e-8}")
        for overrides in (layers, (*steps, "mc.particles=500")):
            self.assert_agrees(self.flux([[0.1, 4]] * 2, *overrides), 0.25 / 0.1 + 0.75 / 4)


class Sources(Case):
    def spectrum(self, energy, edges):
        deck = medium({"Aa1": 1}, energy, all={"energy": edges})
        return scored(self.solve(deck, self.library(Aa1=ABSORBER), *sized(4000, 30)), "all")

    def test_lines_bins_points_and_watt(self):
        edges = [0, 1, 2, 4]
        self.assert_agrees(
            self.spectrum({"lines": [1, 3], "weights": [1, 3]}, edges), [[0.25, 0, 0.75]]
        )
        self.assert_agrees(
            self.spectrum({"edges": [0, 2, 4], "weights": [3, 1]}, edges), [[0.375, 0.375, 0.25]]
        )
        self.assert_agrees(
            self.spectrum({"points": [0, 4], "weights": [0, 5]}, edges), np.array([[1, 3, 12]]) / 16
        )
        x = np.linspace(0, 20, 200001)
        density = np.exp(-x / 0.988) * np.sinh(np.sqrt(2.249 * x))
        expected = np.histogram(x, edges, weights=density / density.sum())[0]
        watt = {"watt": {"a": "0.988 MeV", "b": "2.249 / MeV"}}
        self.assert_agrees(self.spectrum(watt, [1e6 * edge for edge in edges]), [expected])

    def test_a_response_follows_its_table(self):
        curve = {"energies": [1, 100, 1e4], "values": [1, 4, 8]}
        tallies = {
            "flux": {},
            "log": {"response": curve},
            "linear": {"response": curve | {"interpolation": "linear"}},
            "histogram": {"response": curve | {"values": [7, 9], "interpolation": "histogram"}},
        }
        run = self.solve(
            medium({"Aa1": 1}, 10, **tallies), self.library(Aa1=ABSORBER), *sized(10, 2)
        )
        for name, factor in {"log": 2, "linear": 1 + 3 / 11, "histogram": 7}.items():
            self.assertAlmostEqual(run.tally(name, "response")[0] / run.tally("flux")[0], factor)


class Materials(Case):
    MASSES = (("Li6", 6), ("Li7", 7), ("O16", 16), ("O17", 17), ("C0", 12), ("Fe56", 56))

    def setUp(self):
        super().setUp()
        self.named = self.library(**{name: ABSORBER | {"mass": mass} for name, mass in self.MASSES})

    def check(self, material, status=0):
        deck = medium({}, 1) | {"materials": {"stuff": material}}
        return self.solve(deck, self.named, *sized(1, 2), status=status)

    def atoms(self, material):
        nuclides = self.check(material).results["materials"]["stuff"]["nuclides"]
        return {name: entry["atoms_per_barn_cm"] for name, entry in nuclides.items()}

    def assert_atoms(self, material, expected):
        atoms = self.atoms(material)
        self.assertEqual(atoms.keys(), expected.keys())
        np.testing.assert_allclose(
            [atoms[name] for name in expected], list(expected.values()), 1e-7
        )

    def test_densities_fractions_elements_and_enrichment(self):
        unit = {"density": 1.67492749804}  # one neutron mass per barn-cm
        self.assert_atoms(
            {"nuclides": {"Li": 2, "C": "1e24 / cm3"}}, {"Li6": 0.15178, "Li7": 1.84822, "C0": 1}
        )
        self.assert_atoms(
            unit | {"atom_fractions": {"Li6": 2, "O16": 1}}, {"Li6": 2 / 28, "O16": 1 / 28}
        )
        self.assert_atoms(
            unit | {"weight_fractions": {"Li6": 3, "O16": 1}}, {"Li6": 0.75 / 6, "O16": 0.25 / 16}
        )
        enriched = unit | {"atom_fractions": {"Li": 1}, "enrichment": {"Li6": 0.9}}
        self.assert_atoms(enriched, {"Li6": 0.9 / 6, "Li7": 0.1 / 7})
        self.assert_atoms(
            enriched | {"enrichment_by": "atom"}, {"Li6": 0.9 / 6.1, "Li7": 0.1 / 6.1}
        )

    def test_only_a_trace_isotope_may_be_missing(self):
        self.assertIn(
            "lacks O18 (0.2% of this element)", self.check({"nuclides": {"O": 0.1}}).stderr
        )
        self.assertAlmostEqual(sum(self.atoms({"nuclides": {"O": 0.1}}).values()), 0.1)
        for name, phrase in (
            ("Fe", "lacks Fe54, Fe57, Fe58"),
            ("Fe57", "no nuclide Fe57, only Fe56"),
        ):
            message = self.check({"nuclides": {name: 1}}, status=2).stderr
            self.assertIn(phrase, message)
            self.assertIn("openmc.org", message)
        self.assertIn(
            "write this nuclide as Fe56", self.check({"nuclides": {"fe-56": 1}}, 2).stderr
        )


class BadData(Case):
    def refusal(self, library):
        return self.solve(medium({"Aa1": 1}, 1), library, status=2).stderr

    def test_what_cannot_be_used_is_refused_by_name(self):
        for reactions, phrase in (
            (
                {16: (1, {"law": "laboratory"})},
                "reaction_016/product_0/distribution_0: the angle-energy law 'laboratory'",
            ),
            ({16: (1,)}, "reaction_016: it emits neutrons, but has no data"),
            ({51: (1, {})}, "it has no energy law"),
            ({102: (math.nan,)}, "reaction_102/294K/xs: a value is not finite"),
        ):
            self.assertIn(phrase, self.refusal(self.library(Aa1={"reactions": reactions})))

    def test_files_that_are_old_broken_or_gone(self):
        library = self.library(Aa1=ABSORBER)
        path = self.folder / "data" / "Aa1.h5"
        with h5py.File(path, "r+") as file:
            file["Aa1/reactions/reaction_102/294K/xs"].attrs["threshold_idx"] = 3
        self.assertIn("does not fit the nuclide's energies", self.refusal(library))
        with h5py.File(path, "r+") as file:
            file.attrs["version"] = [2, 0]
        self.assertIn("only version 3", self.refusal(library))
        path.write_bytes(path.read_bytes()[:500])
        self.assertIn("cannot open", self.refusal(library))
        path.unlink()
        self.assertIn("which is not there", self.refusal(library))
        self.write("cross_sections.xml", "<cross_sections><library")
        self.assertIn("not the index of a library", self.refusal(library))
        self.assertIn("openmc.org", self.refusal("mc.library=absent.xml"))

    def test_an_index_that_is_a_link(self):
        library = self.library(Aa1=ABSORBER)
        index, elsewhere = self.folder / "cross_sections.xml", self.folder / "elsewhere"
        elsewhere.mkdir()
        (elsewhere / "link.xml").symlink_to(index)

        def files_read(override):
            run = self.solve(medium({"Aa1": 1}, 1), override, *sized(10, 2))
            return run.summary["provenance"]["data_files"]

        nuclide = str((self.folder / "data" / "Aa1.h5").resolve())
        self.assertIn(nuclide, files_read(f"mc.library={elsewhere / 'link.xml'}"))
        index.symlink_to(index.rename(elsewhere / "blob"))
        self.assertIn(nuclide, files_read(library))

    def test_a_restart_notices_other_data(self):
        deck = medium({"Aa1": 1}, 1)
        run = self.solve(deck, self.library(Aa1=ABSORBER), *sized(10, 2))
        library = self.library(Aa1={"reactions": {102: (2,)}})
        again = self.solve(deck, library, *sized(10, 3), "--restart", output=run.folder, status=2)
        self.assertIn("Aa1.h5 has changed", again.stderr)


if __name__ == "__main__":
    harness.main()
