"""What the run loop promises of every package and coupling: initial values, and results that
outlast a limit on the size of files."""

import math

import harness
from limits import file_limit
from small_runs import SMALL_RUNS

# For each time-dependent small run, columns that change little or not at all in the first step.
SLOW = {
    "kinetics": {"population": 0.1},
    "mhd": {"mass": 1e-12, "total_energy": 1e-12},
    "pic": {"particles": 0},
    "radiating gas": {"coupling.total_energy": 0.01, "imc.max_temperature": 0.1},
    "test particles": {"mhd.mass": 1e-12, "pic.particles": 0},
}

NEUTRONS = """
physics: {}
mesh: {{x: {{edges: [0, 1, 2], cells: [20, 20]}}}}
materials:
  slow: {{total: [1], speed: [2]}}
regions:
  - {{material: slow}}
time: {{end: 1, steps: 2}}
transport: {{initial: {{flux: 3 * x}}}}
"""


class InitialValues(harness.TestCase):
    def test_they_precede_the_first_row_and_outlast_a_restart(self):
        for name, columns in SLOW.items():
            with self.subTest(name):
                small = SMALL_RUNS[name]
                arguments = (small.deck, *small.overrides, "--restart")
                output = self.folder / name
                first = self.run_deck(*arguments, "--walltime", "0:00:00", output=output, status=75)
                initial = first.results["initial"]
                self.assertEqual(first.history["step"], [1])
                self.assertLess(initial.keys(), first.history.keys())
                for column, slack in columns.items():
                    ratio = initial[column] / first.history[column][0]
                    self.assertAlmostEqual(ratio, 1, delta=slack, msg=column)
                second = self.run_deck(
                    *arguments, "--walltime", "0:00:00", output=output, status=75
                )
                self.assertEqual(second.history["step"], [1, 2])
                self.assertEqual(second.results["initial"], initial)

    def test_neutrons(self):
        # The integral of the flux 3 x over the speed 2, from 0 to 2, is 3.
        initial = self.run_deck(NEUTRONS.format("transport")).results["initial"]
        self.assertAlmostEqual(initial["population"], 3)
        self.assertNotIn("residual", initial)
        sizes = "mc={particles: 500, batches: {active: 10}}"
        # At half the speed, the 2.25 neutrons beyond x = 1 are twice as many.
        slower = (
            "materials.slower={total: [1], speed: [1]}",
            "regions=[{material: slow}, {material: slower, box: {x: [1, 2]}}]",
        )
        initial = self.run_deck(NEUTRONS.format("mc"), sizes, *slower, ranks=2).results["initial"]
        self.assertEqual(list(initial), ["population", "population_sigma"])
        self.assertAlmostEqual(initial["population"], 5.25, delta=4 * initial["population_sigma"])
        self.assertLess(initial["population_sigma"], 0.05)

    def test_radiation_closes_its_balance(self):
        small = SMALL_RUNS["imc"]
        results = self.run_deck(small.deck, *small.overrides, "time.steps=2").results
        initial = results["initial"]
        start = initial["material_energy"] + initial["radiation_energy"]
        end = results["material_energy"] + results["radiation_energy"] + results["leaked_energy"]
        self.assertGreater(start, 0)
        self.assertTrue(math.isclose(start + results["source_energy"], end, rel_tol=1e-9))


class FileLimit(harness.TestCase):
    def test_one_message_and_the_results(self):
        for number, name in enumerate(("transport", "mc", "imc", "mhd", "pic", "eigen")):
            with self.subTest(name):
                small = SMALL_RUNS[name]
                done = self.quintet(
                    *(small.deck, *small.overrides, "output={}", "-o", name, "--threads", 1),
                    ranks=1 + number % 2,
                    status=1,
                    **file_limit(20_000),
                )
                self.assertEqual(done.stderr.count("File too large"), 1, done.stderr)
                self.assertIn("Finished", done.stdout)
                run = harness.Run(self.folder / name, "", "")
                self.assertEqual(run.summary["status"], "finished")
                self.assertGreater(len(run.results), 1)
                self.assertEqual(list(run.folder.glob("*.partial")), [])


if __name__ == "__main__":
    harness.main()
