"""Opaque rods that a grid smears over its cells, beside Monte Carlo in the exact geometry."""

import harness
from cases import axis, filled
from error_cases import ErrorCase, quadrant


def rod(material, radius, *centre):
    return {"material": material, "cylinder": {"radius": radius, "center": list(centre)}}


def rodded_core(cells):
    """Its k is 1.1094(3), by `physics: mc` with five million histories."""
    deck = quadrant({"total": [0.33], "scatter": [[0.3]], "nu_fission": [0.05]}, "xy", 20, cells)
    deck["materials"]["black"] = {"total": [30]}
    deck["regions"] += [rod("black", 0.3, 3.5, 3.5), rod("black", 0.3, 6.5, 2.5)]
    return deck


class CurvedAbsorbers(ErrorCase):
    def test_cells_are_cut_around_rods(self):
        run = self.solve(rodded_core(40))
        self.assert_close(run.results["k_eff"], 1.1094, 3e-3)
        self.assert_k_estimate("Rods", run, 1.1094, uncertainty=6e-4)

    def test_the_estimate_allows_for_first_order(self):
        run = self.solve(rodded_core(100), "transport.scheme=nodal")
        self.assert_k_estimate("Rods, uncut cells", run, 1.1094, uncertainty=6e-4)

    def test_the_estimate_sees_the_shadow_of_a_traced_source(self):
        deck = filled({"total": [0.02], "scatter": [[0.01]]}, dict.fromkeys("xy", axis(40, 120)))
        deck["materials"]["black"] = {"total": [20]}
        deck["regions"].append(rod("black", 1.3, 10.1, 20))
        deck["sources"] = [{"point": [5.03, 20.01], "rate": 1}]
        deck["tallies"] = {"behind": {"box": {"x": [30, 34], "y": [26, 30]}, "score": "flux"}}
        run = self.solve(deck, "transport.quadrature.order=8")
        # The reference is from `physics: mc`, with a sigma of 0.6%.
        self.assert_tally_estimate("Shadow", run, "behind", 0.05669, uncertainty=0.012)


if __name__ == "__main__":
    harness.main()
