"""Every example runs, and what cannot be solved says why."""

import json

import harness
from cases import ALONE, EXAMPLES, TransportCase, axis, filled

COARSE_RAYS = [f"mesh.{name}.cells=10" for name in "xyz"]
COARSE_RAYS += ["transport.quadrature={order: 4}", "transport.rays=1e4", ALONE]
SHORTENED = {
    "azurv1": ["time.end=0.05"],
    "c5g7": ["define.per_pin=1", "transport.quadrature={order: 4}", ALONE],
    "diffusive_cube": [f"mesh.{name}.cells=8" for name in "xyz"],
    "detector_adjoint": ["transport.quadrature={order: 4}"],
    "kinetics": ["time.steps=2"],
    "kobayashi1": COARSE_RAYS,
    "kobayashi3": COARSE_RAYS,
    "sood_sphere": ["transport.quadrature.order=4", ALONE],
    "takeda1": [f"mesh.{name}.cells=5" for name in "xyz"],
    "takeda1_hexahedra": ["transport.element_order=1", "transport.quadrature={order: 4}"],
    "twisted_box": ["mesh.z.cells=3", "transport.quadrature={order: 2}", ALONE],
}
SLAB = filled(
    {"total": [1], "scatter": [[0.5]]}, {"x": axis(1, 4)}, sources=[{"rate_density": [1]}]
)


class Examples(TransportCase):
    def test_each_runs(self):
        # The one that needs a library is run among the benchmarks.
        for name in sorted({path.stem for path in EXAMPLES.glob("*.yaml")} - {"library"}):
            with self.subTest(name):
                run = self.solve(name, *SHORTENED.get(name, []))
                self.assertTrue((run.folder / "report.html").is_file())


class Failures(TransportCase):
    def test_bad_input_names_its_cause(self):
        deck = self.write("slab.json", json.dumps(SLAB))
        cases = {
            "no material is fissile": ["transport.mode=eigenvalue"],
            "needs `sources`": ["sources=null"],
            "must be even": ["transport.quadrature.order=5"],
            "up to order 16": ["transport.quadrature.order=20"],
            "add type: product": ["transport.quadrature.polar=3"],
            "add `speed` to material 'stuff'": ["time.end=1"],
            "no tally is named 'dose'": ["transport={adjoint: true, response: dose}"],
            "only a forward eigenvalue run": ["transport.power=1"],
            "depends on time": ["sources.0.time=[0, 1]"],
            "has a flux": ["boundaries.x=incoming"],
            "density: is for mhd": ["boundaries.x={type: inflow, flux: 1, density: 1}"],
            "unknown choice 'warmth'": ["tallies.a.score=warmth"],
            "refine: is for mhd": ["mesh.refine={levels: 1, where: 1}"],
            "needs a `mesh`": ["mesh=null"],
            "memory": ["mesh.y={edges: [0, 1], cells: 1e5}", "mesh.z={edges: [0, 1], cells: 1e5}"],
        }
        for message, overrides in cases.items():
            with self.subTest(message):
                self.assertIn(message, self.quintet(deck, *overrides, status=2).stderr)

    def test_a_flux_that_is_negative_on_one_rank_still_leaves_the_outputs(self):
        deck = filled({"total": [1], "speed": [1]}, {"x": axis(1, 4), "y": axis(1, 4)})
        deck["time"] = {"end": 1, "step": 0.1}
        face = "boundaries.x_low={type: incoming, flux: ['t > 0.5 && y > 0.75 ? -1 : 1']}"
        run = self.solve(deck, face, ranks=2, status=2)
        self.assertIn("the incoming flux is -1", run.summary["reason"])
        self.assertEqual(run.results["steps"], 5)
        run = self.solve(deck, "transport.initial={flux: ['0.8 - y']}", ranks=2, status=2)
        self.assertEqual(run.stderr.count("must be finite and not negative"), 1)
        self.assertNotIn("MPI_ABORT", run.stderr)

    def test_more_ranks_than_cells(self):
        run = self.solve(SLAB, "mesh.x.cells=1", ranks=2, status=2)
        self.assertEqual(run.stderr.count("use fewer ranks"), 1)

    def test_too_few_sweeps_keeps_the_outputs(self):
        run = self.solve(SLAB, "transport={max_sweeps: 3, acceleration: none}", status=3)
        self.assertEqual(run.results["sweeps"], 3)
        self.assertGreater(run.results["balance_error"], 1e-6)

    def test_a_supercritical_source_problem_has_no_answer(self):
        fissile = ("materials.stuff.nu_fission=[20]", "materials.stuff.chi=[1]", "mesh.x.cells=40")
        self.assertIn("supercritical", self.solve(SLAB, *fissile, status=3).stderr)
        multiplying = ("materials.stuff.scatter=[[20]]", "transport.solver=source_iteration")
        run = self.solve(SLAB, *multiplying, "mesh.x.cells=40", ranks=2, status=3)
        self.assertRegex(run.stderr, r"without bound in cell \(\d+, 0, 0\), group 0")


if __name__ == "__main__":
    harness.main()
