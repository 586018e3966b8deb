"""Results have the same bits on any number of ranks and threads, and after a restart."""

import cases
import harness
from cases import MhdCase

TALLIES = """tallies={
    a: {score: density * dye, time: [0, 0.01, 1]},
    b: {points: [[0.1, 0, 0]], score: pressure}}"""
ADAPTIVE = ("mesh.block=6", "mesh.refine={levels: 2, fields: [dye], interval: 3}", TALLIES)


class Parallel(MhdCase):
    def assert_same_runs(self, first, second):
        self.assert_same_fields(first, second)
        self.assertEqual(first.history, second.history)
        self.assertEqual(first.results, second.results)

    def test_adaptive_with_fallback(self):
        deck = cases.colliding_deck({"x": 18, "y": 12})
        alone = self.run_deck(deck, *ADAPTIVE, "time.steps=20")
        self.assertGreater(alone.results["fallback_cells"], 0)
        self.assertGreater(len(set(alone.history["cells"])), 1)
        for ranks, threads in ((1, 2), (2, 1), (3, 1)):
            with self.subTest(ranks=ranks, threads=threads):
                self.assert_same_runs(
                    alone,
                    self.run_deck(deck, *ADAPTIVE, "time.steps=20", ranks=ranks, threads=threads),
                )

        folder = self.run_deck(deck, *ADAPTIVE, "time.steps=8", ranks=2).folder
        self.assert_same_runs(
            alone,
            self.run_deck(deck, *ADAPTIVE, "time.steps=20", "--restart", ranks=3, output=folder),
        )

    def test_three_dimensions(self):
        deck = cases.colliding_deck({"x": 12, "y": 12, "z": 18})
        for mesh in (
            ["mesh.block=[6, 4, 18]"],
            ["mesh.block=6", "mesh.refine={levels: 1, where: x + y + z > 1.2}"],
        ):
            alone = self.run_deck(deck, *mesh, "time.steps=4")
            self.assert_same_runs(alone, self.run_deck(deck, *mesh, "time.steps=4", threads=2))
            self.assert_same_runs(alone, self.run_deck(deck, *mesh, "time.steps=4", ranks=3))

    def test_sources_and_inflow_across_a_restart(self):
        small = (
            "mesh.x.cells=24",
            "mesh.y.cells=12",
            "mesh.block=12",
            "mhd.gravity=[0, -0.01 * t, 0]",
        )
        pulsed = "boundaries.x_low.velocity.0=in_beam * (2 + sin(t)) * 50 km/s"
        whole = self.example("cooling_jet", *small, pulsed, "time.steps=12")
        folder = self.example("cooling_jet", *small, pulsed, "time.steps=5").folder
        continued = self.example(
            "cooling_jet", *small, pulsed, "time.steps=12", "--restart", ranks=3, output=folder
        )
        self.assert_same_runs(whole, continued)

    def test_an_atmosphere_across_a_restart(self):
        initial = {"density": "exp(-y)", "pressure": "exp(-y) + 5 * (x^2 + y^2 < 0.02)"}
        deck = cases.box_deck({"x": 12, "y": 12}, initial, end=1, gravity={"potential": "y"})
        setup = (
            "mesh.block=6",
            "mesh.refine={levels: 1, where: pressure > 2}",
            "boundaries.y=[reflect, {type: outflow, where: x > 0, elsewhere: reflect}]",
        )
        whole = self.run_deck(deck, *setup, "time.steps=30")
        folder = self.run_deck(deck, *setup, "time.steps=9", threads=2).folder
        self.assert_same_runs(
            whole, self.run_deck(deck, *setup, "time.steps=30", "--restart", ranks=3, output=folder)
        )

    def test_more_ranks_than_blocks(self):
        alone = self.example("sod", "mesh.x.cells=32")
        crowded = self.example("sod", "mesh.x.cells=32", ranks=3)
        self.assertEqual(alone.profile, crowded.profile)
        self.assertIn("only 1 block(s) for 3 ranks", crowded.stderr)


if __name__ == "__main__":
    harness.main()
