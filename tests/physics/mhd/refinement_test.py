"""Static and adaptive refinement."""

import numpy as np

import cases
import harness
from cases import MhdCase, read_fields


class Refinement(MhdCase):
    def test_conservation_through_regrids(self):
        for sizes, steps in (
            ({"x": 48}, 300),
            ({"x": 24, "y": 24}, 100),
            ({"x": 18, "y": 12, "z": 12}, 24),
        ):
            radius = "sqrt(" + " + ".join(f"{axis}^2" for axis in sizes) + ")"
            initial = {
                "density": f"{radius} < 0.1 ? 3 : 1",
                "pressure": f"{radius} < 0.1 ? 3 : 1",
                "velocity": [5, 2, 1],
                "magnetic_field": [0.5, 0.3, 0.2],
            }
            refine = (
                f"mesh.refine={{levels: {4 - len(sizes)}, fields: density, interval: 2, buffer: 0}}"
            )
            run = self.run_deck(
                cases.box_deck(sizes, initial, end=1), f"time.steps={steps}", "mesh.block=6", refine
            )
            changes = np.diff(run.history["cells"])
            self.assertTrue(changes.max() > 0 and (changes.min() < 0 or len(sizes) == 3), sizes)
            self.assert_conserved(
                run, ("mass", "total_energy", "momentum_x", "momentum_y", "momentum_z")
            )

    def test_a_refined_tube_is_as_good_as_a_fine_one(self):
        coarse = (
            "mesh.x.cells=64",
            "mesh.block=8",
            "mesh.refine={levels: 3, fields: density, threshold: 0.01}",
        )
        errors = []
        for overrides in (coarse, ["mesh.x.cells=512"]):
            run = self.example("sod", *overrides)
            fields = read_fields(run)
            exact = cases.exact_density((1, 0, 1), (0.125, 0, 0.1), 1.4, fields.centres[0] / 0.25)
            errors.append(
                (
                    run.results["cell_updates"],
                    (abs(fields["density"] - exact) * fields.volumes).sum(),
                )
            )
        self.assertLess(errors[0][0], 0.5 * errors[1][0])
        self.assertLess(errors[0][1], 1.5 * errors[1][1])

    def test_a_wave_crosses_levels_at_second_order(self):
        refine = "mesh.refine={levels: 2, regions: {box: {x: [0.3, 0.45]}}}"
        errors = [
            cases.wave_error(
                self.run_deck(
                    cases.wave_deck("fast", 1, cells), f"mesh.block={cells // 8}", refine
                ),
                "fast",
                1,
            )
            for cells in (64, 128)
        ]
        self.assertGreater(errors[0] / errors[1], 3.5)

    def test_refining_everywhere_gives_the_fine_mesh(self):
        short = ("time.end=0.05", "mesh.block=8")
        refined = self.example(
            "orszag_tang", "define.n=16", "mesh.refine={levels: 1, where: 1}", *short
        )
        fine = self.example("orszag_tang", "define.n=32", *short)
        np.testing.assert_array_equal(
            *(np.sort(read_fields(r)["density"], axis=None) for r in (refined, fine))
        )

    def test_a_wall_mirrors_where_levels_meet_across_a_periodic_face(self):
        for wall, ring, height in (("x", "y", -0.4), ("y", "x", -0.4), ("x", "y", 0.4)):
            phase = f"pi * ({wall} + 0.5)"
            speeds = {wall: f"0.3 * sin({phase})", ring: 0.2}
            initial = {
                "density": f"1 + 0.3 * cos({phase}) * sin(2 * pi * {ring})",
                "pressure": f"1 + 0.5 * cos({phase}) * cos(2 * pi * {ring} + 1)",
                "velocity": [speeds["x"], speeds["y"], 0],
            }
            deck = cases.box_deck({"x": 12, "y": 12}, initial, end=0.025)
            corner = f"abs({wall} + 0.5) < 0.1 && abs({ring} - ({height})) < 0.05"
            common = (
                "time.step=0.005",
                "mesh.block=6",
                f"mesh.refine={{levels: 1, buffer: 0, where: {corner}}}",
            )
            half = self.run_deck(deck, *common, f"boundaries.{wall}=reflect")
            whole = self.run_deck(deck, *common, f"mesh.{wall}={{edges: [-1.5, 0.5], cells: 24}}")
            self.assertEqual(half.results["blocks_by_level"], [3, 4])
            np.testing.assert_allclose(
                np.sort(read_fields(half)["density"], axis=None).repeat(2),
                np.sort(read_fields(whole)["density"], axis=None),
                rtol=1e-13,
            )

    def test_a_uniform_flow_stays_uniform(self):
        initial = {
            "density": 1.3,
            "pressure": 0.7,
            "velocity": [1, 2, 3],
            "magnetic_field": [0.3, 0.2, 0.1],
        }
        moving = "mesh.refine={levels: 2, where: (x - 3 * t)^2 + y^2 < 0.003, buffer: 0}"
        run = self.run_deck(
            cases.box_deck({"x": 24, "y": 24}, initial, end=0.05), "mesh.block=6", moving
        )
        self.assertGreater(len(set(run.history["cells"])), 1)
        self.assertEqual(np.ptp(read_fields(run)["pressure"]), 0)

    def test_round_off_is_not_steep(self):
        deck = cases.box_deck(
            {"x": 64}, {"density": "1 + 0.3 * sin(2 * pi * x)", "pressure": 0.7}, end=0.1
        )
        run = self.run_deck(deck, "mesh.block=8", "mesh.refine={levels: 2, fields: velocity}")
        self.assertEqual(max(run.history["cells"]), 64)

    def test_prolongation_keeps_the_pressure(self):
        # The energy is almost all kinetic, so slopes of the conserved variables would exceed it.
        initial = {"density": 1, "pressure": 1e-6, "velocity": [0, "sin(2 * pi * x)", 0]}
        deck = cases.box_deck({"x": 24}, initial, end=1e-3)
        run = self.run_deck(
            deck, "time.step=1e-3", "mesh.refine={levels: 1, where: t > 0, interval: 1}"
        )
        self.assertEqual(run.results["cells"], 48)
        self.assertGreater(min(run.profile["pressure"]), 0)

    def test_sedov_in_a_plane(self):
        run = self.example(
            "sedov",
            "mesh.z=null",
            "boundaries.z=null",
            "mesh.block=8",
            "mhd.initial.pressure='x^2 + y^2 < r0^2 ? (gamma - 1) / (pi * r0^2) : 1e-5'",
            "mhd.initial.samples=8",
            "time.end=0.15",
        )
        radii = cases.shock_radii(read_fields(run), [(1, 0, 0), (1, 1, 0)])
        np.testing.assert_allclose(radii, 1.004022 * 0.15**0.5, rtol=0.02)


if __name__ == "__main__":
    harness.main()
