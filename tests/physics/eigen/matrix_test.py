"""The solvers, on matrices whose eigenvalues are known."""

import re
from itertools import product

import h5py
import numpy as np

import harness
import writers
from cases import EigenCase, column

SOLVERS = ("lanczos", "lobpcg")


def market(matrix):
    rows = [
        (i + 1, j + 1, float(matrix[i, j]))
        for i, j in zip(*np.nonzero(np.tril(matrix)), strict=True)
    ]
    banner = ["%%MatrixMarket matrix coordinate real symmetric"]
    return writers.lines(banner, (*matrix.shape, len(rows)), *rows)


def chain(size):
    return 2 * np.eye(size) - np.eye(size, k=1) - np.eye(size, k=-1)


def torus(side):
    """A matrix on a periodic square lattice, whose levels have four or eight members."""
    ring = 2 * np.eye(side) - np.roll(np.eye(side), 1, 0) - np.roll(np.eye(side), -1, 0)
    return np.kron(ring, np.eye(side)) + np.kron(np.eye(side), ring)


class Solvers(EigenCase):
    def assert_solves(self, matrix, count, **options):
        file = self.write("a.mtx", market(matrix))
        exact = np.linalg.eigvalsh(matrix)[:count]
        scale = max(np.abs(matrix).sum(axis=0).max(), 1e-30)
        for solver in SOLVERS:
            with self.subTest(solver, size=len(matrix), count=count):
                run = self.solve(matrix=file, states=count, solver=solver, **options)
                self.assert_energies(run, exact, 1e-9 * scale)
                with h5py.File(run.folder / "states.h5") as states:
                    vectors = np.array([states[f"wave_functions/{i + 1}"][:] for i in range(count)])
                np.testing.assert_allclose(vectors @ vectors.T, np.eye(count), 0, 1e-9)
                np.testing.assert_allclose(
                    vectors @ matrix, exact[:, None] * vectors, 0, 2e-9 * scale
                )
        return run

    def test_every_member_of_a_level(self):
        self.assertNotIn("degenerate", self.assert_solves(torus(16), 21).stdout)
        self.assertIn("has 3 more", self.assert_solves(torus(16), 2).stdout)

    def test_on_a_grid_of_ranks(self):
        self.assert_solves(torus(24), 5, ranks=4)

    def test_random_matrices(self):
        random = np.random.default_rng(5)
        for size, count, scale in (
            (1, 1, 1),
            (2, 2, 1e-20),
            (7, 7, 1e20),
            (30, 29, 1),
            (200, 6, 1),
        ):
            matrix = scale * random.normal(size=(size, size))
            self.assert_solves(matrix + matrix.T, count)

    def test_matrices_with_few_values(self):
        self.assert_solves(np.zeros((50, 50)), 3)
        self.assert_solves(np.eye(100), 4)
        self.assert_solves(np.diag([-1.0] * 6 + [2.0] * 90), 8)

    def test_large_entries_do_not_hide_small_eigenvalues(self):
        matrix = chain(40)
        matrix[0, 0] = matrix[-1, -1] = 1e5
        run = self.solve(matrix=self.write("a.mtx", market(matrix)), states=3)
        self.assert_energies(run, np.linalg.eigvalsh(matrix)[:3], 1e-8)

    def test_penalty_rows(self):
        for penalty, solver, ranks in (
            (1e8, "lanczos", 1),
            (1e12, "lanczos", 3),
            (1e12, "lobpcg", 1),
            (1e30, "lanczos", 1),
        ):
            with self.subTest(solver, penalty=penalty):
                matrix = chain(200)
                matrix[0, 0] = matrix[1, 1] = matrix[-1, -1] = penalty
                file = self.write("a.mtx", market(matrix))
                section = {"matrix": file, "states": 2, "solver": solver}
                run = self.solve("checkpoint.at_end=true", ranks=ranks, **section)
                exact = 2 - 2 * np.cos(np.pi * np.arange(1, 3) / 198)
                self.assert_energies(run, exact, 1e-11)
                self.assertEqual(run.summary["warnings"], [])
                with h5py.File(run.folder / "states.h5") as states:
                    vector = states["wave_functions/1"][:]
                self.assertLess(np.linalg.norm(matrix @ vector - exact[0] * vector), 1e-8)
        again = self.solve("--restart", output=run.folder, wave_functions=False, **section)
        self.assert_energies(again, exact, 1e-11)

    def test_eigenvalues_that_rounding_hides(self):
        tied = chain(40)
        tied[:2, :2] += 1e13 * np.array([[1, -1], [-1, 1]])
        file = self.write("a.mtx", market(tied))
        reason = self.solve(matrix=file, states=2, status=3).summary["reason"]
        advised = re.search("`tolerance: (.*)`", reason)[1]
        run = self.solve(matrix=file, states=2, tolerance=float(advised))
        self.assertIn("may be off by", "".join(run.summary["warnings"]))

    def test_a_singular_matrix(self):
        for count in (1, 5):
            run = self.solve(matrix=self.write("a.mtx", market(torus(12))), states=count)
            self.assert_energies(run, np.linalg.eigvalsh(torus(12))[:count], 1e-12)

    def test_the_kinds_of_file(self):
        texts = [
            "array real general\n2 2\n0\n1\n1\n0",
            "array integer symmetric\n% a remark\n2 2\n0\n1\n0\n",
            "coordinate pattern symmetric\n2 2 1\n2 1\n",
            "coordinate real symmetric\n2 2 2\n2 1 1\n1 1 1e-400\n",
            "coordinate real general\n2 2 3\n1 2 1\n2 1 0.5\n2 1 0.5\n",
        ]
        for text in texts:
            self.assert_energies(
                self.solve(matrix=self.write("a.mtx", "%%MatrixMarket matrix " + text)),
                [-1, 1],
                1e-12,
            )

    def test_bad_files(self):
        for text, words in {
            "coordinate real general\n2 2 1\n1 2 1\n": "not symmetric",
            "coordinate real general\n2 3 0\n": "square",
            "coordinate complex hermitian\n1 1 0\n": "must be real",
            "coordinate real symmetric\n2 2 2\n1 1 1\n": "after 1 of 2",
            "coordinate real symmetric\n2 2 1\n3 1 1\n": "a.mtx:3: the row",
            "coordinate real symmetric\n2 2 1\n1 1 nan\n": "should be a number",
        }.items():
            self.refused(words, matrix=self.write("a.mtx", "%%MatrixMarket matrix " + text))
        self.refused("dimension 9", matrix=self.write("a.mtx", market(torus(3))), states=10)

    def test_a_solve_that_runs_out_goes_on_after_a_restart(self):
        file = self.write("a.mtx", market(torus(12)))
        for solver, iterations in product(SOLVERS, (2, 9)):
            section = {"matrix": file, "solver": solver}
            begun = self.solve(
                "checkpoint.at_end=true", max_iterations=iterations, status=3, **section
            )
            self.assertGreater(column(begun, "residual").max(), 1e-6)
            run = self.solve("--restart", output=begun.folder, **section)
            self.assert_energies(run, np.linalg.eigvalsh(torus(12))[:5], 1e-9)

    def test_a_restart_may_change_the_solver(self):
        file = self.write("a.mtx", market(torus(12)))
        for first, second in (SOLVERS, SOLVERS[::-1]):
            whole = self.solve(
                "checkpoint.every_steps=3", "checkpoint.keep=1000", matrix=file, solver=first
            )
            early = min(whole.folder.glob("checkpoint*.h5"))
            run = self.solve("--restart-from", early, matrix=file, solver=second)
            self.assert_energies(run, np.linalg.eigvalsh(torus(12))[:5], 1e-9)


if __name__ == "__main__":
    harness.main()
