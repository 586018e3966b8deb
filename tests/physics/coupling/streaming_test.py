"""CADIS where a mesh misses the path that matters: holes, slits and bends, and a slow adjoint."""

import numpy as np

import harness
from cases import CoupledCase, axis, batch_overrides, last_step, mean_and_sigma
from harness import needs_library
from shields import GREY, HOLE, RING, THICK_DOGLEG, THICK_SLAB, void, wall


class Streaming(CoupledCase):
    def test_a_hole_in_a_thick_wall(self):
        # The reference is an analog run of the part of the source that faces the hole, 1.36e5,
        # and the rest, 3.4e3, which diffuses through the wall.
        coarse = {"x": axis(0, 170, 17), "y": axis(0, 150, 10), "z": axis(0, 150, 10)}
        for overrides in ((), (f"mesh={coarse}",)):
            run = self.solve(HOLE, *overrides)
            self.assert_agree(mean_and_sigma(run, "behind"), (np.array([1.394e5]), 6e3), sigmas=3)

    def test_a_round_hole_in_a_black_wall(self):
        hole = void(cylinder={"axis": "x", "center": [3, -7], "radius": 0.25})
        deck = wall(100, 20, [hole], {"total": [1e3]})
        # The angular flux, times the etendue of the hole, times the path behind it.
        exact = 10 / (4 * np.pi) * (np.pi * 0.25**2 / 100) ** 2 * 10
        mean = mean_and_sigma(self.solve(deck, *batch_overrides(1e4, 15)), "behind")
        self.assert_agree(mean, (np.array([exact]), 1e-3 * exact), precision=0.06)

    def test_a_bend_does_not_hide_the_next_leg(self):
        coarse = {"x": axis(0, 120, 24), "y": axis(-50, 50, 20), "z": axis(-40, 40, 15)}
        run = self.solve(THICK_DOGLEG, f"mesh={coarse}", *batch_overrides(20, 2))
        importance = last_step(run.folder / "fields.h5")["meshes/importance"][()].T
        # The last leg is at y = 20 and not at y = -20, and streaming outdoes 15 mean free paths.
        self.assertGreater(importance[12, 14, 7], 10 * importance[12, 5, 7])

    def test_aimed_histories_survive_a_restart_on_other_ranks(self):
        deck = (wall(30, 10, RING, GREY), *batch_overrides(500, 6))
        alone = self.solve(*deck, "checkpoint={every_steps: 1, keep: 4}")
        start = min(alone.folder.glob("checkpoint_*.h5"))
        run = self.solve(*deck, "--restart-from", start, ranks=2)
        self.assertEqual(run.results["mc"]["segments"], alone.results["mc"]["segments"])

    @needs_library
    def test_a_duct_through_water(self):
        section = {"y": [0, 1], "z": [0, 1]}
        deck = {
            "physics": ["transport", "mc"],
            "mesh": {"x": axis(0, 100, 20), "y": axis(0, 30, 6), "z": axis(0, 30, 6)},
            "boundaries": {name: ["reflect", "vacuum"] for name in "xyz"},
            "materials": {"water": {"nuclides": {"H1": 0.067, "O16": 0.0335}}},
            "regions": [{"material": "water"}, void(box=section)],
            "sources": {"box": {"x": [0, 1], **section}, "rate": 1, "energy": 2e6},
            "tallies": {
                "exit": {"box": {"x": [98, 100], **section}, "average": True, "energy": [1e6, 2e7]}
            },
        }
        run = self.solve(deck, *batch_overrides(300, 15))
        # The next-event estimator needs no aiming, and the flux is flat over the tally.
        point = "tallies.exit={points: [[99, 0.5, 0.5]], energy: [1e6, 2e7]}"
        plain = self.solve(deck, "physics=mc", point, *batch_overrides(300, 15))
        self.assert_agree(
            mean_and_sigma(run, "exit"), mean_and_sigma(plain, "exit"), precision=0.02
        )

    def test_a_point_as_the_target(self):
        deck = wall(30, 10, [], {"total": [0.5]}, tallies={"p": {"points": [[45, 0, 0]]}})
        deck["sources"] = {"point": [5, 0, 0], "rate": 1}
        run = self.solve(deck, *batch_overrides(100, 4))
        self.assertAlmostEqual(run.tally("p")[0] * 4 * np.pi * 40**2 / np.exp(-15), 1, 5)


class OtherTallies(CoupledCase):
    def test_one_that_the_windows_starve_gets_a_true_sigma(self):
        """The windows follow the fast group, but the slow one is nearly all that gets through."""
        back = {"box": {"x": [55, 60]}}
        deck = {
            "physics": "transport",
            "mesh": {"x": axis(0, 60, 120)},
            "boundaries": {"x": ["reflect", "vacuum"]},
            "materials": {"wall": {"total": [0.5, 0.5], "scatter": [[0.1, 0.05], [0, 0.45]]}},
            "sources": {"box": {"x": [0, 2]}, "rate": [1, 0]},
            "tallies": {
                "fast": back | {"response": [1, 0]},
                "both": back,
                "near": {"box": {"x": [0, 5]}},
            },
        }
        exact = self.solve(deck)
        cadis = ("physics=[transport, mc]", "coupling.tally=fast", *batch_overrides(1000, 20))
        run = self.solve(deck, *cadis)
        self.assertEqual(run.results["mc"]["undersampled_bins"], {"both": {"flux": [0]}})
        for name in ("both", "near"):
            mean, sigma = mean_and_sigma(run, name)
            self.assertLess(abs(mean[0] - exact.tally(name)[0]), 3 * sigma[0])


class SlowAdjoint(CoupledCase):
    DOSE = (np.array([0.8647]), 3e-4)  # from discrete ordinates on 8000 cells

    def test_a_group_that_hardly_absorbs(self):
        run = self.solve(THICK_SLAB, *batch_overrides(500, 20))
        self.assert_agree(mean_and_sigma(run, "dose", "response"), self.DOSE, precision=0.2)


if __name__ == "__main__":
    harness.main()
