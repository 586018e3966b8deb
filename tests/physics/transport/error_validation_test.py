"""The estimate of the discretisation error, on published benchmarks at full size."""

import json

import harness
from cases import table
from error_cases import ErrorCase


class Validation(ErrorCase):
    def test_c5g7(self):
        # With one or two cells across a pin, the mesh does not see the fuel rod at all.
        for cells in (8, 4, 2, 1):
            run = self.solve("c5g7", f"define.per_pin={cells}")
            self.assert_k_estimate(f"C5G7, {cells} a pin", run, 1.18655, uncertainty=8e-5)

    def test_elements(self):
        self.assert_k_estimate("Sood's sphere", self.solve("sood_sphere"), 1)
        for order in (2, 3):
            run = self.solve("takeda1_hexahedra", f"transport.element_order={order}")
            self.assert_k_estimate(f"Takeda 1, order {order}", run, 0.96238, uncertainty=2e-5)

    def test_many_linear_elements(self):
        for kind, cells in (("hexahedra", 15), ("tetrahedra", 10)):
            mesh = [f"mesh.elements={kind}"] + [f"mesh.{name}.cells={cells}" for name in "xyz"]
            run = self.solve("takeda1_hexahedra", "transport.element_order=1", *mesh)
            self.assert_k_estimate(f"Takeda 1, linear {kind}", run, 0.96238, uncertainty=2e-5)

    def test_kobayashi(self):
        for problem in (1, 3):
            rows = table("kobayashi.csv")
            rows = rows[rows["problem"] == problem]
            points = f"tallies.detectors.points={json.dumps(rows[['x', 'y', 'z']].tolist())}"
            # The albedo, the reference's uncertainty, and the limit on the median error.
            limits = {"i": (0, 1e-5, 0.01), "ii": (0.5, 2 * rows["sigma_ii"] / 100, 0.03)}
            for case, (albedo, uncertainty, tolerance) in limits.items():
                with self.subTest(problem=problem, case=case):
                    self.assert_tally_estimate(
                        f"Kobayashi {problem}{case}",
                        self.solve(f"kobayashi{problem}", f"define.albedo={albedo}", points),
                        "detectors",
                        rows[f"case_{case}"],
                        uncertainty=uncertainty,
                        tolerance=tolerance,
                    )


if __name__ == "__main__":
    harness.main()
