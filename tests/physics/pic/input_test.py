"""Every example runs, and what cannot run says why."""

import json

import harness
from cases import INPUTS, PicCase, hot_plasma

DECK = hot_plasma({"x": 20, "y": 6}, 3, {"x": "absorb", "y": "periodic"})
LASER = "pic.lasers={face: x_low, wavelength: 9 um, a0: 1, duration_fwhm: 50 fs}"
GAS = "pic.species.gas={element: He, electrons: electrons, kinetics: true}"
ELECTRONS = "pic.species.electrons"


class Input(PicCase):
    def test_each_example_runs(self):
        smaller = {
            "kelvin_helmholtz": ["define.n=8"],
            "kelvin_helmholtz_full": ["define.n=4"],
            "foil": ["mesh.y.cells=40"],
            "wakefield": ["mesh.y.cells=20"],
        }
        for path in sorted(INPUTS.glob("*.yaml")):
            with self.subTest(path.stem):
                run = self.run_deck(path, "time.steps=2", *smaller.get(path.stem, []))
                self.assertGreater(run.results["particles"], 0)
                self.quintet("check", run.folder / "deck.yaml")

    def test_check_gives_the_size_of_the_full_case(self):
        done = self.quintet("check", INPUTS / "kelvin_helmholtz_full.yaml", "--json")
        report = json.loads(done.stdout)
        self.assertEqual(report["sizes"]["particles"], 32 * 128**3)
        self.assertAlmostEqual(report["memory_bytes_per_rank"] / 32 / 128**3, 90, delta=10)

    def test_idle_ranks_take_no_share_of_the_memory(self):
        deck = (INPUTS / "kelvin_helmholtz.yaml", "define.n=47", "--json", "--ranks")
        one, many = (json.loads(self.quintet("check", *deck, ranks).stdout) for ranks in (1, 8))
        self.assertGreater(many["memory_bytes_per_rank"], 0.99 * one["memory_bytes_per_rank"])
        self.assertIn("only 1 block(s) for 8 ranks", str(many["warnings"]))

    def test_check_warns_of_each_scale_that_is_not_resolved(self):
        deck = self.write("deck.json", DECK)
        cases = {
            "Debye length": [f"{ELECTRONS}.temperature=10 eV"],
            "skin depth": [f"{ELECTRONS}.number_density=4e25 * (x > 8 um)"],
            "laser wavelength": [LASER, "pic.lasers.wavelength=4 um"],
            "plasma period": [f"{ELECTRONS}.number_density=1e26", "time.cfl=0.9"],
        }
        for scale, overrides in cases.items():
            done = self.quintet("check", deck, *overrides)
            self.assertRegex(done.stdout + done.stderr, f"the {scale}.* is under-resolved")
        done = self.quintet("check", deck, LASER)
        self.assertNotIn("under-resolved", done.stdout + done.stderr)

    def test_likely_slips_are_pointed_out(self):
        deck = self.write("deck.json", DECK)
        slips = {
            "leaves this laser's plane behind": [LASER, "pic.window={start: 0}"],
            "front is cut off": [LASER, "pic.lasers.peak_time=10 fs"],
            "a bare number is in m": [LASER, "pic.lasers.wavelength=0.8"],
            "is in kg": ["pic.species.ions.mass=1836"],
            "gets none": [GAS, "pic.species.gas.kinetics=false"],
            "along at one speed": ["pic.window={}", f"{ELECTRONS}.momentum=[x / 1 um, 0, 0]"],
        }
        for message, overrides in slips.items():
            done = self.quintet("check", deck, *overrides)
            self.assertIn(message, done.stdout + done.stderr)

    def test_bad_input_names_its_cause(self):
        deck = self.write("deck.json", DECK)
        levels = self.write("levels.yaml", "transitions: [{from: 1, to: 0, lotz_electrons: 1}]")
        faults = {
            "above the Courant limit of this mesh, 1.189": ["time.step=1.2 fs"],
            "use at most 1": ["time.cfl=1.01"],
            "cannot go with `cfl`": ["time.cfl=0.5", "time.step=0.1 fs"],
            "one step throughout": ["time.step={first: 0.1 fs, growth: 1.1}"],
            "needs a `time` section": ["time=null"],
            "cells of one width": ["mesh.x.ratio=1.1"],
            "needs at least 3": ["mesh.y.cells=2"],
            "is for mhd, not for pic": ["mesh.refine={levels: 1, where: 1}"],
            "pic has no inflow": ["boundaries.x_low=inflow"],
            "for both fields and particles": ["boundaries.x={fields: periodic, particles: absorb}"],
            "nothing to follow": ["pic.species=null", "output=null"],
            "say what it is": [f"{ELECTRONS}.particle=null"],
            "not coulombs": [f"{ELECTRONS}.charge=-1.6e-19"],
            "needs `per_cell`": [f"{ELECTRONS}.per_cell=null"],
            "mesh's 2 axes": [f"{ELECTRONS}.per_cell=[2, 2, 2]"],
            "no z axis": [f"{ELECTRONS}.number_density=z"],
            "must not be negative": [f"{ELECTRONS}.number_density=1e25 * (1 - x / 5 um)"],
            "temperature: is -": [f"{ELECTRONS}.temperature=1 eV * (1 - x / 5 um)"],
            "momentum.1: is": [f"{ELECTRONS}.momentum=[0, sqrt(1e-6 - x), 0]"],
            "outside the mesh": [f"{ELECTRONS}.particles=[{{position: [1, 0]}}]"],
            "magnetic_field.2: is": ["pic.external.magnetic_field=[0, 0, sqrt(1e-15 - t)]"],
            "are of an atom": [f"{ELECTRONS}.ionization_energies=[13]"],
            "only atoms": [f"{ELECTRONS}.field_ionization=true"],
            "needs `electrons`": [GAS, "pic.species.gas.electrons=null"],
            "with `particle: electron`": [GAS, "pic.species.gas.electrons=ions"],
            "from 0 to 2": [GAS, "pic.species.gas.charge=3"],
            "levels.yaml:1:15: transitions.0: an impact goes up": [
                GAS,
                f"pic.species.gas.kinetics={{file: {levels}}}",
            ],
            "did you mean 'ions'": ["pic.collisions=[{species: ion}]"],
            "listed already": ["pic.collisions=[{species: ions}, {species: [ions, ions]}]"],
            "only through a face that absorbs": [LASER, "pic.lasers.face=y_low"],
            "needs a `waist`": [LASER, "pic.lasers.a0=null", "pic.lasers.pulse_energy=1 J"],
            "in radians": [LASER, "pic.lasers.angle=30"],
            "not along it": [LASER, "pic.lasers.polarization=[1, 0, 0]"],
            "from a face into the mesh": [LASER, "pic.lasers.direction=[-1, 0, 0]"],
            "cannot move along y": ["pic.window.axis=y"],
            "0.99 * c": ["pic.window.speed=0.99"],
            "one or two axes": ["pic.histograms.a={species: ions}"],
            "needs a `range`": ["pic.histograms.a={species: ions, ux: {}, every: 1 fs}"],
            "did you mean 'gamma'": ["output.where=gama > 2"],
            "memory": [f"{ELECTRONS}.per_cell=1e6", "mesh.x.cells=1e5", "mesh.y.cells=1e3"],
        }
        for message, overrides in faults.items():
            with self.subTest(message):
                self.assertIn(message, self.quintet(deck, *overrides, status=2).stderr)

    def test_an_overflow_names_its_particle_and_keeps_the_outputs(self):
        field = "pic.external.electric_field=[0, 0, 1e300 * (t > 1 fs)]"
        for precision, ranks in (("double", 1), ("single", 2)):
            run = self.run_deck(DECK, field, f"pic.precision={precision}", ranks=ranks, status=3)
            self.assertRegex(run.stderr, r"in step 2: particle \d+ of 'electrons' at x = ")
            self.assertEqual(len(run.history["step"]), 1)
            self.assertTrue((run.folder / "report.html").exists())


if __name__ == "__main__":
    harness.main()
