"""Materials with enough nuclides for a macroscopic table, which must equal their sum."""

import numpy as np
from library import write_library

import harness
from cases import QuickCase, filled, scored, sized

# The tallies of ENDF reactions look up each nuclide; the named scores read the table.
RATES = {"score": ["total", "absorption", "fission"], "reactions": [2, 3, 18, 27]}


def absorber(low, high, **attributes):
    """A nuclide whose capture, from 1 to 10 keV, is `low` or `high` barns with equal chances."""
    row = [[0.5, 1], [0, 0], [0, 0], [0, 0], [low, high], [0, 0]]
    attributes = {"interpolation": 2, "multiply_smooth": 0} | attributes
    return {"reactions": {102: (2,)}, "tables": ([row, row], attributes)}


class MacroscopicTable(QuickCase):
    def absorbers(self, energy):
        nuclides = {
            "Aa1": absorber(0.5, 4),
            "Aa2": absorber(0.25, 1, interpolation=5),
            "Aa3": absorber(0.1, 3, multiply_smooth=1),
        }
        nuclides |= {f"Aa{i}": {"reactions": {102: (0.05,)}} for i in range(4, 14)}
        deck = filled(
            {"nuclides": dict.fromkeys(nuclides, 1)},
            sources={"point": [0, 0, 0], "rate": 1, "energy": energy},
            tallies={"all": {}},
        )
        return self.solve(deck, write_library(self.folder, **nuclides), *sized(20000, 20))

    def test_each_nuclide_takes_a_band_of_its_own(self):
        totals = np.add.outer(np.add.outer([0.5, 4], [0.25, 1]), [0.2, 6]) + 0.5
        self.assert_agrees(scored(self.absorbers(3000), "all"), np.mean(1 / totals))

    def test_the_ends_of_the_unresolved_range_are_smooth(self):
        for energy in (1e3, 1e4):
            self.assert_agrees(scored(self.absorbers(energy), "all"), 1 / 6.5)

    @harness.needs_library
    def test_real_data_sum_exactly_and_every_neutron_is_absorbed_once(self):
        nuclides = {"U235": 1e-5, "U238": 0.02, "U234": 1e-3, "Zr90": 0.01, "Fe56": 0.01}
        nuclides |= {"O16": 0.03, "B10": 1e-4, "H1": 0.01}
        nuclides |= dict.fromkeys(("C0", "N14", "Al27", "Fe54", "Li7", "Pb207"), 1e-3)
        edges = [0, 1, 100, 1e4, 1e5, 1e6, 2e7]
        deck = filled(
            {"nuclides": nuclides, "thermal": "c_H_in_H2O"},
            sources={"point": [0, 0, 0], "rate": 1, "energy": 5e5},
            tallies={"rates": RATES | {"energy": edges}, "all": {"score": "absorption"}},
        )
        deck["tallies"]["born"] = {"score": "nu_fission"}
        library = harness.LIBRARY.with_name("coupled.xml")
        run = self.solve(deck, f"mc.library={library}", *sized(1000, 20))
        rate = {
            score: np.array(run.tally("rates", score)[0])
            for score in ("total", "absorption", "fission", "mt2", "mt3", "mt18", "mt27")
        }
        np.testing.assert_allclose(rate["total"], rate["mt2"] + rate["mt3"], 1e-9)
        np.testing.assert_allclose(rate["absorption"], rate["mt27"], 1e-9)
        np.testing.assert_allclose(rate["fission"], rate["mt18"], 1e-9)
        # This balance holds only if collisions pick nuclides by their shares.
        born = run.tally("born", "nu_fission")[0]
        self.assert_agrees(scored(run, "all", "absorption"), 1 + np.array(born), precision=0.01)


if __name__ == "__main__":
    harness.main()
