"""OpenMC's models: their import, and the statepoints of their runs."""

import re

import h5py
import numpy as np
from library import write_library

import harness
from cases import EXAMPLES, QuickCase, scored
from harness import needs_library

ASSEMBLY = EXAMPLES / "openmc_assembly"
SHORT = ("mc.particles=300", "mc.batches.inactive=3", "mc.batches.active=6")
NEUTRON_MASS = 1.67492749804  # in g, times the barn-cm in a cm3

ABSORBER = '<material id="1"><density units="sum"/><nuclide name="Aa1" ao="1"/></material>'
BALL = """<surface id="1" type="sphere" coeffs="0 0 0 2" boundary="reflective"/>
<cell id="1" material="1" region="-1"/>"""
POINT = '<source><space type="point" parameters="0 0 0"/></source>'
FIXED = f"<run_mode>fixed source</run_mode><particles>500</particles><batches>20</batches>{POINT}"
EIGENVALUE = FIXED.replace("fixed source", "eigenvalue") + "<inactive>5</inactive>"
FLUX = '<tally id="1"><scores>flux</scores></tally>'


def model(materials=ABSORBER, geometry=BALL, settings=FIXED, tallies=FLUX):
    """Each section starts on a line of its own: 2, 3, 5 and 6."""
    return f"""<model>
<materials>{materials}</materials>
<geometry>{geometry}</geometry>
<settings>{settings}</settings>
<tallies>{tallies}</tallies>
</model>"""


def moments(sums, squares, count):
    """The mean and the sigma that a reader of a statepoint computes."""
    return sums / count, np.sqrt((squares / count - (sums / count) ** 2) / (count - 1))


def stored_tally(file, number):
    group = file[f"tallies/tally {number}"]
    return moments(*np.moveaxis(group["results"][()], -1, 0), group["n_realizations"][()])


class Case(QuickCase):
    def setUp(self):
        """Aa1 captures with 1 b at 294 K and 2 b at 600 K. Ff1 alone has a k of 1.25."""
        super().setUp()
        self.library = write_library(
            self.folder,
            Aa1={"reactions": {102: (1,)}, "mass": 10, "kelvins": (294, 600)},
            Bb1={"reactions": {102: (3,)}, "mass": 30},
            Ff1={"reactions": {102: (1,), 18: (1, {"yield": 2.5, "energy": 1e6})}},
            Hh1={"reactions": {2: (1, {})}, "mass": 1},
        )

    def run_model(self, *overrides, status=0, **sections):
        file = self.write("model.xml", model(**sections))
        return self.solve(file, self.library, *overrides, status=status)

    def statepoint(self, run, batch):
        file = h5py.File(run.folder / f"statepoint.{batch}.h5")
        self.addCleanup(file.close)
        return file


class Materials(Case):
    def test_every_unit_gives_the_same_atoms(self):
        grams = (0.02 * 10 + 0.01 * 30) * NEUTRON_MASS
        by_atoms, by_weight = ("ao", 2, 1), ("wo", 2, 3)
        forms = [
            ("sum", "", ("ao", 0.02, 0.01)),
            ("sum", "", ("wo", 0.4 * grams, 0.6 * grams)),
            ("g/cc", grams, by_atoms),
            ("kg/m3", 1000 * grams, by_weight),
            ("atom/b-cm", 0.03, by_weight),
            ("atom/cm3", 3e22, by_atoms),
        ]
        materials = "".join(
            f'<material id="{i}"><density units="{unit}" value="{value}"/>'
            f'<nuclide name="Aa1" {kind}="{first / 2}"/><nuclide name="Bb1" {kind}="{second}"/>'
            f"<nuclide><name>Aa1</name><{kind}>{first / 2}</{kind}></nuclide></material>"
            for i, (unit, value, (kind, first, second)) in enumerate(forms, 1)
        )
        tally = '<filter id="1" type="material" bins="1 2 3 4 5 6"/>' + FLUX.replace(
            "<scores>", "<filters>1</filters><scores>"
        )
        found = self.run_model(materials=materials, tallies=tally).results["materials"]
        self.assertEqual(len(found), len(forms))
        for material in found.values():
            atoms = [one["atoms_per_barn_cm"] for one in material["nuclides"].values()]
            np.testing.assert_allclose(atoms, [0.02, 0.01], 1e-8)

    @needs_library
    def test_a_model_without_materials(self):
        hollow = BALL.replace('material="1"', 'material="void"').replace("reflective", "vacuum")
        run = self.solve(self.write("model.xml", model("", hollow)))
        self.assertAlmostEqual(stored_tally(self.statepoint(run, 20), 1)[0].item(), 2)

    def cross_section(self, kelvin, settings=""):
        run = self.run_model(
            settings=f"{FIXED}<temperature_default>{kelvin}</temperature_default>{settings}",
            tallies=FLUX.replace("flux", "flux total"),
        )
        return run.tally("1", "total")[0] / run.tally("1")[0]

    def test_the_temperature_method_is_the_models(self):
        self.assertAlmostEqual(self.cross_section(595), 2)
        wide = "<temperature_tolerance>200</temperature_tolerance>"
        self.assertAlmostEqual(self.cross_section(400, wide), 1)
        mixed = "<temperature_method>interpolation</temperature_method>"
        self.assertAlmostEqual(self.cross_section(447, mixed), 1.5)
        hot = ABSORBER.replace('id="1"', 'id="1" temperature="400"')
        self.assertRegex(
            self.run_model(materials=hot, status=2).stderr, r"model.xml:2: .*not within 10 K"
        )

    def test_cells_give_one_material_several_states(self):
        geometry = f"""<surface id="1" type="sphere" coeffs="0 0 0 0.2"/>
        <surface id="2" type="sphere" coeffs="0 0 0 0.5" boundary="vacuum"/>
        <cell id="1" material="1" region="-1" temperature="600"/>
        <cell id="2" material="1" region="+1-2" density="{30 * NEUTRON_MASS}"/>"""
        tallies = """<filter id="1" type="material" bins="1"/>
        <tally id="1"><filters>1</filters><scores>absorption</scores></tally>"""
        run = self.run_model(geometry=geometry, tallies=tallies)
        file = self.statepoint(run, 20)
        self.assertEqual(list(file["tallies/filters/filter 1/bins"]), [1])
        self.assert_agrees(stored_tally(file, 1), 1 - np.exp(-2 * 0.2 - 3 * 0.3))

    @needs_library
    def test_a_thermal_table_binds_its_fraction(self):
        def total(table):
            text = model(
                ABSORBER.replace("Aa1", "H1").replace("</material>", f"{table}</material>"),
                BALL.replace('2" boundary="reflective', '1e-9" boundary="vacuum'),
                tallies=FLUX.replace("flux", "flux total"),
            )
            source = "sources={point: [0, 0, 0], rate: 1, energy: 0.01}"
            run = self.solve(self.write("model.xml", text), source)
            return run.tally("1", "total")[0] / run.tally("1")[0]

        free, bound = total(""), total('<sab name="c_H_in_H2O"/>')
        self.assertGreater(bound, 1.3 * free)
        part = total('<sab name="c_H_in_H2O" fraction="0.25"/>')
        self.assertAlmostEqual(part, 0.25 * bound + 0.75 * free, 6)

    def test_multigroup_data_by_material_and_by_nuclide(self):
        with h5py.File(self.folder / "mgxs.h5", "w") as file:
            file.attrs.update(filetype="mgxs", version=[1, 0], energy_groups=1, delayed_groups=0)
            file.attrs["group structure"] = [0, 2e7]
            for name in ("fuel", "Ff1"):
                file.create_group(name).attrs.update(order=0, fissionable=True)
                values = {"total": 1, "absorption": 0.5, "nu-fission": 0.25, "chi": 1}
                scatter = {"g_min": 1, "g_max": 1, "scatter_matrix": 0.5}
                values |= {f"scatter_data/{key}": value for key, value in scatter.items()}
                for key, value in values.items():
                    file[f"{name}/294K/{key}"] = [value]
            file["Ff1"].attrs["atomic_weight_ratio"] = 10.0
        for contents, total in (
            ('<density units="macro" value="2"/><macroscopic name="fuel"/>', 2),
            (
                f'<density units="g/cc" value="{5 * NEUTRON_MASS}"/><nuclide name="Ff1" wo="1"/>',
                0.5,
            ),
        ):
            materials = (
                f'<cross_sections>mgxs.h5</cross_sections><material id="1">{contents}</material>'
            )
            settings = EIGENVALUE + "<energy_mode>multi-group</energy_mode>"
            run = self.solve(self.write("model.xml", model(materials, settings=settings)))
            self.assertAlmostEqual(run.results["k_eff"], 0.5, delta=0.02)
            self.assert_agrees(scored(run, "1"), 2 / total)


class Settings(Case):
    fuel = ABSORBER.replace("Aa1", "Ff1")

    def test_exactly_the_models_batches_and_statepoints(self):
        more = "<generations_per_batch>2</generations_per_batch><state_point batches='3 8'/>"
        run = self.run_model(materials=self.fuel, settings=EIGENVALUE + more)
        self.assertEqual(run.history["active"], [0] * 10 + [1] * 30)
        names = sorted(file.name for file in run.folder.glob("statepoint*"))
        self.assertEqual(names, [f"statepoint.{batch}.h5" for batch in ("03", "08", "20")])
        self.assertEqual(self.statepoint(run, "08")["n_realizations"][()], 3)
        file = self.statepoint(run, 20)
        self.assertEqual(
            list(file["k_combined"]), [run.results[k] for k in ("k_eff", "k_eff_sigma")]
        )
        self.assertEqual(list(file["entropy"]), run.history["entropy"])
        mean, sigma = moments(*file["global_tallies"][2, 1:], 15)
        self.assert_agrees((mean, sigma), 1.25)
        np.testing.assert_allclose(
            [mean, sigma], list(run.results["k_estimators"]["track_length"].values()), 1e-8
        )

    def test_a_source_that_cannot_converge_only_gets_a_warning(self):
        slab = """<surface id="1" type="sphere" coeffs="0 0 0 200" boundary="vacuum"/>
        <cell id="1" material="1" region="-1"/>"""
        spread = EIGENVALUE.replace('"point" parameters="0 0 0"', '"box" parameters="0 0 0 90 9 9"')
        run = self.run_model(materials=self.fuel, geometry=slab, settings=spread)
        self.assertEqual(len(run.history["active"]), 20)
        self.assertIn("may not have converged in the 5 inactive batches", run.stderr)

    def test_triggers(self):
        def batches(threshold):
            trigger = f'<trigger type="rel_err" threshold="{threshold}" scores="flux"/></tally>'
            options = '<trigger active="true" max_batches="90" batch_interval="7"/>'
            self.last = self.run_model(
                settings=FIXED + options, tallies=FLUX.replace("</tally>", trigger)
            )
            return self.last.results["active_batches"]

        self.assertEqual(batches(0.5), 20)
        self.assertIn(batches(0.007), range(27, 90, 7))
        self.assertLess(scored(self.last, "1")[1][0], 0.007 * self.last.tally("1")[0])
        self.assertEqual(batches(1e-4), 90)
        self.assertIn("short of mc.target", self.last.stderr)

    def test_cutoffs_and_fission_neutrons(self):
        def flux(nuclide, setting):
            source = "sources={point: [0, 0, 0], rate: 1, energy: 1 MeV}"
            materials = ABSORBER.replace("Aa1", nuclide)
            return scored(
                self.run_model(source, materials=materials, settings=FIXED + setting), "1"
            )

        no_fission = "<create_fission_neutrons>false</create_fission_neutrons>"
        self.assert_agrees(flux("Ff1", no_fission), 0.5)
        # A neutron of 1 MeV flies 1.382 cm in a nanosecond.
        self.assert_agrees(flux("Aa1", '<cutoff time_neutron="1e-9"/>'), 1 - np.exp(-1.382))
        # Hydrogen slows a neutron through a lethargy of u in 1 + u flights.
        self.assert_agrees(flux("Hh1", '<cutoff energy_neutron="1e4"/>'), 1 + np.log(100))


class Files(Case):
    def test_several_files_with_old_spellings(self):
        sections = {
            "materials": ABSORBER.replace("Aa1", "Ff1"),
            "geometry": """<surface id="1"><type>Sphere</type><coeffs>0 0 0 +2.</coeffs>
                <boundary>reflect</boundary></surface>
                <cell id="1" universe="7" material="1"><region> -1 </region></cell>""",
            "settings": f"""<eigenvalue particles="500" batches="20" inactive="5"/>{POINT}
                <energy_grid>union</energy_grid>""",
            "tallies": """<tally id="4" label="spectrum"><filter type="energy" bins="0 0.5 20"/>
                <scores>nu-fission</scores></tally>""",
        }
        (self.folder / "old").mkdir()
        for name, text in sections.items():
            self.write(f"old/{name}.xml", f"<{name}>{text}</{name}>")
        self.quintet("run", "old/", self.library)
        run = harness.Run(self.folder / "old.out", "", "")
        self.assert_agrees(scored(run, "4", "nu_fission"), [[0, 1.25]])
        printed = [self.quintet("import", path).stdout for path in ("old", "old/geometry.xml")]
        self.assertEqual(*printed)

    def test_what_is_wrong_or_unsupported_is_named_with_its_line(self):
        for old, new, message in (
            ('ao="1"', 'ao="1,5"', "2: nuclide/ao: '1,5' is not a number"),
            ('"Aa1"', '"Zz9"', "2: .*has no nuclide Zz9"),
            ("<density", "<isotropic>Aa1</isotropic><density", "2: .*does not support"),
            ('"sphere"', '"x-sphere"', "3: surface/type: .*'x-sphere'"),
            ('region="-1"', 'region="-2"', "4: .*'2'"),
            ('material="1"', 'material="2"', "4: .*there is no material 2"),
            ('region="-1"', 'regoin="-1"', "4: cell/regoin: is unknown"),
            ("</geometry>", '<cell id="2" universe="5" material="1"/></geometry>', "4: .*root"),
            ("<batches>", "<photon_transport>true</photon_transport><batches>", "5: .*photon"),
            ("<batches>", "<particles>5</particles><batches>", "5: .*given twice"),
            ("flux", "pulse-height", "6: .*the score 'pulse-height'"),
            ("</tally>", "</tall>", "6: this is not valid XML"),
            ("<scores>", "<a>" * 40 + "</a>" * 40 + "<scores>", "6: nesting deeper"),
        ):
            with self.subTest(new):
                self.write("model.xml", model().replace(old, new))
                done = self.quintet("check", "model.xml", self.library, status=2)
                self.assertRegex(done.stderr, f"model.xml:{message}")
        with (self.folder / "model.xml").open("ab") as file:
            file.truncate(65 << 20)
        self.assertIn("limit of 64 MiB", self.quintet("import", "model.xml", status=2).stderr)


class Tallies(Case):
    def test_every_law_of_an_energy_function(self):
        """The table is of x**3 at x = 1, 2, 4, 5 and 6, and all neutrons have x = 3."""
        expected = {
            "linear-linear": 36,
            "histogram": 8,
            "log-log": 27,
            "linear-log": 8 + 56 * np.log2(1.5),
            "log-linear": np.sqrt(8 * 64),
            "quadratic": np.polyval(np.polyfit([2, 4, 5], [8, 64, 125], 2), 3),
            "cubic": 27,
        }
        tallies = FLUX + "".join(
            f'<filter id="{i}" type="energyfunction" energy="1e6 2e6 4e6 5e6 6e6" '
            f'y="1 8 64 125 216" interpolation="{law}"/>'
            f'<tally id="{i}"><filters>{i}</filters><scores>flux</scores></tally>'
            for i, law in enumerate(expected, 2)
        )
        settings = FIXED.replace(
            "</source>", '<energy type="discrete" parameters="3e6 1"/></source>'
        )
        file = self.statepoint(self.run_model(settings=settings, tallies=tallies), 20)
        flux, *weighted = (stored_tally(file, i + 1)[0].item() for i in range(len(expected) + 1))
        np.testing.assert_allclose(np.array(weighted) / flux, list(expected.values()), 2e-5)
        short = tallies.replace(" 5e6 6e6", "").replace(" 125 216", "")
        refused = self.run_model(tallies=short, status=2)
        self.assertIn("at least 4 ascending energies for 'cubic'", refused.stderr)

    def test_a_microscopic_rate_of_a_nuclide_that_is_not_there(self):
        foil = """<filter id="1" type="cell" bins="1"/>
        <tally id="2" multiply_density="false"><filters>1</filters><nuclides>Bb1 Aa1</nuclides>
        <scores>(n,gamma)</scores></tally>"""
        file = self.statepoint(self.run_model(tallies=FLUX + foil), 20)
        flux = stored_tally(file, 1)[0].item()
        np.testing.assert_allclose(stored_tally(file, 2)[0].ravel() / flux, [3, 1], 1e-9)
        alone = self.run_model()
        self.assertAlmostEqual(alone.tally("1")[0], flux, 9)


class Statepoints(Case):
    def test_a_model_may_leave_out_the_summary(self):
        for word in ("false", "true"):
            run = self.run_model(settings=f"{FIXED}<output><summary>{word}</summary></output>")
            self.assertEqual((run.folder / "summary.h5").exists(), word == "true")

    def test_bins_are_in_openmcs_order(self):
        materials = ABSORBER.replace("</material>", '<nuclide name="Bb1" ao="0.1"/></material>')
        tallies = """<mesh id="8" dimension="3 2" lower_left="-1 -1" width="1 1.5"/>
        <filter id="5" type="mesh" bins="8" translation="0.25 0 0"/>
        <filter id="6" type="energy" bins="0 1e6 2e7"/>
        <tally id="3" name="rates"><filters>6 5</filters><nuclides>Bb1 total</nuclides>
        <scores>102 total</scores></tally>"""
        run = self.run_model(materials=materials, tallies=tallies)
        file = self.statepoint(run, 20)
        self.assertEqual(list(file["tallies/tally 3/score_bins"]), [b"(n,gamma)", b"total"])
        self.assertEqual(list(file["tallies/meshes/mesh 8/lower_left"]), [-1, -1])
        # Quintet's axes are the score, then x, y, the nuclide and the energy.
        own = np.array([scored(run, "3", score) for score in ("(n,gamma)", "total")])
        for stored, expected in zip(stored_tally(file, 3), np.moveaxis(own, 1, 0), strict=True):
            np.testing.assert_allclose(
                stored, expected.transpose(4, 2, 1, 3, 0).reshape(12, 4), 1e-8
            )
        changed = self.run_model(
            "tallies.3.time=[0, 1e-9, 1]", materials=materials, tallies=tallies
        )
        self.assertIn("the statepoint lacks the tally '3'", changed.stderr)

    @needs_library
    def test_the_example_is_the_same_as_its_deck_on_other_ranks_and_after_a_restart(self):
        whole = self.run_deck(ASSEMBLY, *SHORT)
        deck = self.quintet("import", ASSEMBLY, *SHORT).stdout
        self.assertIsNotNone(re.search(r"map: \|\n +1 1 1\n +1 2 1\n", deck))
        printed = self.run_deck(deck, ranks=3)
        resumed = self.run_deck(ASSEMBLY, *SHORT, "mc.batches.active=2", "--restart")
        resumed = self.run_deck(ASSEMBLY, *SHORT, "--restart", output=resumed.folder, ranks=2)
        expected = self.statepoint(whole, 9)
        for run in (printed, resumed):
            file = self.statepoint(run, 9)
            self.assertEqual(list(file["k_generation"]), list(expected["k_generation"]))
            for tally in (1, 2):
                np.testing.assert_allclose(
                    stored_tally(file, tally), stored_tally(expected, tally), 1e-7
                )
        with h5py.File(whole.folder / "summary.h5") as summary:
            self.assertEqual(summary["geometry/cells/cell 3/name"][()], b"water hole")
            self.assertEqual(list(summary["geometry/universes/universe 3/cells"]), [4])
        self.run_deck(ASSEMBLY, *SHORT, "mc.batches.active=2", output=whole.folder)
        self.assertTrue((whole.folder / "previous-1" / "statepoint.9.h5").exists())


if __name__ == "__main__":
    harness.main()
