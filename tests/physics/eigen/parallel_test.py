"""The answer does not depend on ranks, threads or restarts."""

import numpy as np

import harness
from cases import EigenCase, column, strengths

VALENCE = {"nucleus": "Ne21", "interaction": "usdb", "states": 4, "tolerance": 1e-4}
NO_CORE = {"nucleus": "Li6", "interaction": "minnesota", "nmax": 2, "hbar_omega": 15}
NO_CORE |= {"states": {"1+": 2, "0+": 1}}


class Parallel(EigenCase):
    def assert_same(self, run, other):
        self.assert_energies(run, column(other), 3e-5)
        for name in ("j", "magnetic_moment", "quadrupole_moment"):
            np.testing.assert_allclose(column(run, name), column(other, name), 0, 1e-2)
        np.testing.assert_allclose(
            *(list(strengths(one).values()) for one in (run, other)), 0, 1e-2
        )

    def test_ranks_and_threads(self):
        for section in (VALENCE, NO_CORE):
            alone = self.solve(**section)
            for apply, solver, ranks, threads in (
                ("stored", "lanczos", 2, 1),
                ("stored", "lobpcg", 4, 1),
                ("stored", "lobpcg", 1, 2),
                ("factorised", "lobpcg", 3, 1),
                ("factorised", "lanczos", 1, 2),
            ):
                with self.subTest(section["nucleus"], apply=apply, ranks=ranks):
                    run = self.solve(
                        apply=apply, solver=solver, ranks=ranks, threads=threads, **section
                    )
                    self.assert_same(run, alone)

    def test_ranks_that_hold_parts_of_a_vector(self):
        # The second has too few neutrons, and the third no protons, to share out.
        for nucleus in ("Si28", "Al22", "O21"):
            with self.subTest(nucleus):
                section = VALENCE | {"nucleus": nucleus, "states": 2, "apply": "factorised"}
                run = self.solve(ranks=13, **section)
                self.assert_same(run, self.solve(**section))
                if nucleus == "Si28":
                    self.assertLess(run.summary["performance"]["window"], run.results["dimension"])

    def test_more_ranks_than_states(self):
        for apply in ("stored", "factorised"):
            run = self.solve(nucleus="Ca40", interaction="usdb", apply=apply, ranks=3)
            self.assertEqual(run.results["dimension"], 1)
            self.assertAlmostEqual(
                sum(run.results["states"][0]["occupations"]["proton"].values()), 12, 4
            )

    def test_restarts_from_all_stages(self):
        for solver in ("lanczos", "lobpcg"):
            whole = self.solve("checkpoint={every_steps: 1, keep: 1000}", solver=solver, **NO_CORE)
            files = sorted(whole.folder.glob("checkpoint*.h5"))
            for file, ranks in zip(files[1 :: len(files) // 5], (2, 1, 3, 1, 1, 1), strict=False):
                with self.subTest(file.name, solver=solver):
                    self.assert_same(
                        self.solve("--restart-from", file, ranks=ranks, solver=solver, **NO_CORE),
                        whole,
                    )

    def test_a_finished_run_takes_a_tighter_tolerance(self):
        rough = self.solve("checkpoint.at_end=true", **VALENCE | {"tolerance": 0.05})
        self.assertGreater(column(rough, "residual").max(), 1e-3)
        fine = self.solve("--restart", output=rough.folder, **VALENCE)
        self.assertLess(column(fine, "residual").max(), 1.1e-4)
        self.assert_same(fine, self.solve(**VALENCE))

    def test_a_finished_run_takes_other_charges(self):
        section = {"nucleus": "O18", "interaction": "usdb", "states": 2}
        first = self.solve("checkpoint.at_end=true", **section)
        before = strengths(first)["E2", 2, 1]
        again = self.solve(
            "--restart", output=first.folder, effective_charge={"neutron": 1}, **section
        )
        self.assertAlmostEqual(strengths(again)["E2", 2, 1] / before, 4, 5)

    def test_memory_falls_with_the_ranks(self):
        section = NO_CORE | {"nmax": 8, "apply": "stored"}
        few, many = (self.check("--ranks", n, **section)["memory_bytes_per_rank"] for n in (1, 16))
        self.assertLess(many, few / 8)


if __name__ == "__main__":
    harness.main()
