"""Every example runs, and what cannot be solved says why."""

import json

import h5py

import harness
from cases import EXAMPLES, PhotonCase, axis, one_material_deck

SLAB = one_material_deck(
    {"absorption": 1, "specific_heat": 1e15},
    {"x": axis(1, 4)},
    sources=[{"face": "x_low", "temperature": "1 keV"}],
    time={"steps": 3, "step": 1e-11},
    imc={"photons": 100, "initial_temperature": "100 eV"},
)
CYLINDER = SLAB | {
    "mesh": {"coordinates": "cylindrical", "r": axis(1, 2), "z": axis(1, 3)},
    "sources": [{"face": "z_low", "temperature": "1 keV"}],
}


class Examples(PhotonCase):
    def test_each_runs(self):
        for path in sorted(EXAMPLES.glob("*.yaml")):
            with self.subTest(path.stem):
                run = self.solve(path, "time.steps=3", "imc.photons=300")
                self.assertIn(
                    "Energy error", (run.folder / "report.html").read_text(encoding="utf-8")
                )
                self.assertEqual(self.solve(run.folder / "deck.yaml").results, run.results)

    def test_files_name_the_radius(self):
        with h5py.File(self.solve(CYLINDER).folder / "fields.h5") as file:
            temperature = file["data/3/meshes/temperature"]
            self.assertEqual(list(file["grid/r"]), [0, 0.5, 1])
            self.assertEqual(list(temperature.attrs["axisLabels"]), [b"z", b"r"])
            self.assertAlmostEqual(temperature.attrs["unitSI"] / 1.160451812e7, 1, 8)
        self.assertIn("r", self.solve(CYLINDER, "mesh.z=null", "sources.0.face=r_high").profile)


class Refusals(PhotonCase):
    def assert_refused(self, deck, cases, command="check", status=2):
        path = self.write("deck.json", json.dumps(deck))
        for *overrides, phrase in cases:
            with self.subTest(phrase):
                self.assertIn(phrase, self.quintet(command, path, *overrides, status=status).stderr)

    def test_models(self):
        self.assert_refused(
            SLAB,
            [
                ("mesh=null", "sources=null", "needs a `mesh`"),
                ("mesh.refine={levels: 1}", "refine"),
                ("time.step=null", "add `end` or `step`"),
                ("time.cfl=0.5", "no Courant limit"),
                ("boundaries.x_high=inflow", "add a source with a `face`"),
                ("boundaries.r=reflect", "not cylindrical"),
                ("mesh.r={edges: [0, 1]}", "add coordinates: cylindrical"),
                ("imc.initial_temperature=null", "add imc.initial_temperature"),
                ("imc.initial_temperature=0.1", "needs a unit"),
                ("imc.initial_temperature=1 keV * (1 + t / 1 s)", "cannot use t"),
                ("physics=mc", "is for imc, not for mc"),
            ],
        )

    def test_cylindrical_meshes(self):
        self.assert_refused(
            CYLINDER,
            [
                ("mesh.r.edges=[-1, 1]", "not negative"),
                ("mesh.y={edges: [0, 1]}", "cannot go with 'r'"),
                ("boundaries.r=periodic", "not periodic"),
                ("boundaries.x_low=reflect", "use r and z"),
                ("sources.0.box={x: [0, 1]}", "use r and z"),
                ("sources.0.cylinder={radius: 1, axis: x}", "about the z axis"),
                ("sources.0.face=r_low", "has no area"),
                ("sources.0.face=x_high", "no x axis"),
                ("tallies.a={points: [[0, 1, 0]], score: temperature}", "write [r, z]"),
                ("define.r=0.5", "is the radius"),
                ("physics=transport", "is for imc, not for transport"),
            ],
        )

    def test_materials(self):
        self.assert_refused(
            SLAB,
            [
                ("materials.stuff.scatter=[[1]]", "is for transport and mc, not for imc"),
                ("materials.stuff.specific_heat=null", "needs a `specific_heat`"),
                ("materials.stuff.specific_heat=1 J/kg", "has dimension"),
                ("materials.stuff.specific_heat=E", "remove E and t"),
                ("materials.stuff.absorption=1 / (k_B * T / 1 keV)^3", "with no k_B"),
                ("materials.stuff.density=null", "has no `density`"),
                ("materials.stuff.absorption=1 / E", "add imc.groups"),
                ("materials.stuff.absorption=densty", "did you mean 'density'"),
                ("materials.stuff.absorption=[1, 2]", "imc.groups=[0, 1, 2, 3]", "3 group(s)"),
                ("materials.stuff.absorption={densities: [1, 2], values: [1]}", "need 2"),
            ],
        )

    def test_sources_and_tallies(self):
        self.assert_refused(
            SLAB,
            [
                ("sources.0.temperature=null", "needs a `temperature`"),
                ("sources.0.power=1", "cannot go with 'face'"),
                ("boundaries.x=reflect", "set boundaries.x_low to vacuum"),
                ("sources=[{rate: 1}]", "is for transport and mc, not for imc"),
                ("sources=[{power: x}]", "only on t"),
                ("sources=[{power: 1}]", "imc.groups=[0, 1, 2]", "has no spectrum"),
                ("tallies.a={by: material}", "has no `score`"),
                ("tallies.a={score: fission}", "unknown name 'fission'"),
                ("tallies.a={score: temprature}", "did you mean 'temperature'"),
                ("tallies.a={score: flux, energy: groups}", "the run is gray"),
                (
                    "tallies.a={score: flux, energy: [0, 1.5]}",
                    "imc.groups=[0, 1, 2]",
                    "inside a group",
                ),
            ],
        )

    def test_expressions_that_go_out_of_range(self):
        void = "regions=[{material: void}, {material: stuff, box: {x: [0, 0.5]}}]"
        self.assert_refused(
            SLAB,
            [
                (
                    "materials.stuff.absorption=1e3 * (0.1001 - T)",
                    "negative or not finite in the cell at x = 0.125",
                ),
                ("materials.stuff.specific_heat=1e15 * (0.05 - T)", "above 0 at every temperature"),
                ("imc.initial_temperature=1 keV * (x / 1 cm - 0.5)", "must be finite and above 0"),
                ("sources.0.temperature=1 keV * (1 - t / 15 ps)", "(found in step 2)"),
                ("sources.0.box={x: [0.5, 1]}", "covers none of its face"),
                (void, "sources=[{power: 1, into: material}]", "has no specific heat"),
            ],
            command="run",
        )

    def test_failures_name_the_cell_and_keep_the_outputs(self):
        stuck = ("materials.stuff.scattering=1e9", "imc.acceleration=none", "imc.max_segments=1e4")
        for overrides, phrase in (
            (stuck, "passed imc.max_segments"),
            (("sources=[{power: 1e60, into: material}]",), "would pass"),
        ):
            run = self.solve(SLAB, *overrides, status=3, ranks=2)
            self.assertRegex(run.stderr, rf"the cell at x = \S+ {phrase}")
            self.assertEqual(run.summary["status"], "failed")


if __name__ == "__main__":
    harness.main()
