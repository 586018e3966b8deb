"""Monte Carlo with CADIS weight windows: the same means as without, and smaller errors."""

import h5py
import numpy as np

import harness
from cases import CoupledCase, axis, batch_overrides, last_step, mean_and_sigma
from harness import needs_library

BOTH = ["transport", "mc"]

SLAB = {
    "physics": BOTH,
    "mesh": {"x": axis(0, 20, 80)},
    "boundaries": {"x": ["reflect", "vacuum"]},
    "materials": {"wall": {"total": [0.6, 1], "scatter": [[0.2, 0.3], [0, 0.6]]}},
    "sources": [
        {"box": {"x": [0, 4]}, "rate_density": ["exp(-x)", 2]},
        {"point": [1.1], "rate": [0.5, 1]},
    ],
    "tallies": {
        "far": {"box": {"x": [19, 20]}},
        "all": {"mesh": {"x": axis(0, 20, 10)}, "energy": "groups"},
    },
    "coupling": {"tally": "far"},
}


def relative(estimate):
    return estimate[1] / estimate[0]


class Groups(CoupledCase):
    def exact(self, name):
        fine = ("mesh.x.cells=800", "transport.quadrature={type: double_gauss, order: 32}")
        mean = np.ravel(self.solve(SLAB, "physics=transport", *fine).tally(name))
        return mean, 1e-3 * mean

    def test_a_deep_tally_keeps_its_mean(self):
        run = self.solve(SLAB, *batch_overrides(1e4, 30))
        self.assert_agree(mean_and_sigma(run, "far"), self.exact("far"), precision=0.02)
        self.assertLess(self.exact("far")[0][0], 1e-4 * run.results["mc"]["source_rate"])
        self.assertEqual(run.results["mc"]["tallies"], run.results["tallies"])
        self.assertAlmostEqual(
            run.results["transport"]["response"] / run.tally("far")[0], 1, delta=0.3
        )
        self.assertEqual(
            list(run.history), ["step", "transport.residual", "mc.leakage", "mc.tally_error"]
        )
        self.assertTrue(np.all(np.diff(run.profile["importance"][:70]) > 0))

    def test_a_mesh_tally_gets_even_errors(self):
        run = self.solve(SLAB, "coupling.tally=all", *batch_overrides(1e4, 30))
        self.assert_agree(mean_and_sigma(run, "all"), self.exact("all"), precision=0.02)
        self.assertLess(max(relative(mean_and_sigma(run, "all"))), 0.04)
        summed = self.solve(SLAB, "coupling={tally: all, method: cadis}", *batch_overrides(1e4, 30))
        mean, sigma = mean_and_sigma(summed, "all")
        self.assertTrue(np.any(sigma >= 0.1 * mean))

    def test_round_sources_incoming_flux_fission_and_leakage(self):
        deck = {
            "physics": ["mc", "transport"],
            "domain": {"box": {"x": [0, 10], "y": [0, 6]}},
            "boundaries": {"x_low": {"type": "incoming", "flux": [0.1]}, "y": "reflect"},
            "materials": {"fuel": {"total": [1], "scatter": [[0.6]], "nu_fission": [0.2]}},
            "sources": {"cylinder": {"center": [3, 3], "radius": 2}, "rate": [5]},
            "tallies": {"out": {"score": "leakage"}, "edge": {"box": {"x": [9, 10]}}},
        }
        plain = self.solve(deck, "physics=mc", *batch_overrides(4000, 30))
        for name, score in (("out", "leakage"), ("edge", "flux")):
            run = self.solve(deck, f"coupling.tally={name}", *batch_overrides(6000, 30))
            self.assert_agree(
                mean_and_sigma(run, name, score), mean_and_sigma(plain, name, score), precision=0.05
            )
            self.assertAlmostEqual(run.results["mc"]["source_rate"], 5.15)

    def test_a_slit_that_the_adjoint_cannot_see_keeps_its_mean_for_any_max_split(self):
        deck = {
            "physics": BOTH,
            "mesh": {"x": axis(0, 12, 24), "y": axis(0, 1, 1)},
            "boundaries": {"y": "reflect"},
            "materials": {"wall": {"total": [1.5], "scatter": [[0.3]]}},
            "regions": [
                {"material": "wall"},
                {"material": "void", "box": {"x": [0, 11], "y": [0.4, 0.5]}},
            ],
            "sources": {"box": {"x": [0, 0.5], "y": [0.4, 0.5]}, "rate": [1]},
            "tallies": {"far": {"box": {"x": [11.5, 12]}}},
        }
        plain = self.solve(deck, "physics=mc", *batch_overrides(5e4, 20))
        runs = [
            self.solve(deck, f"coupling.max_split={most}", *batch_overrides(2e3, 20))
            for most in (2, 3000)
        ]
        for run in runs:
            self.assert_agree(
                mean_and_sigma(run, "far"), mean_and_sigma(plain, "far"), precision=0.2
            )
        self.assertLess(runs[0].results["mc"]["segments"], runs[1].results["mc"]["segments"])

    def test_ranks_threads_and_restarts(self):
        deck = (SLAB, "coupling.tally=all", *batch_overrides(3000, 20))
        alone = self.solve(*deck, "checkpoint={every_steps: 1, keep: 500}")
        for ranks, threads in ((3, 1), (1, 2)):
            run = self.solve(*deck, ranks=ranks, threads=threads)
            self.assert_agree(mean_and_sigma(run, "all"), mean_and_sigma(alone, "all"))
        sweeps = alone.results["transport"]["sweeps"]
        forward = 1 + np.argmax(np.array(alone.history["transport.residual"]) < 0.05)
        for step in (3, forward, forward + 3, sweeps, sweeps + 5):
            start = alone.folder / f"checkpoint_{step:06}.h5"
            run = self.solve(*deck, "--restart-from", start, ranks=2 if step >= sweeps else 1)
            self.assertEqual(run.results["mc"]["segments"], alone.results["mc"]["segments"])
            np.testing.assert_allclose(run.tally("all"), alone.tally("all"), 1e-10)
        again = self.solve(alone.folder / "deck.yaml")
        self.assertEqual(again.results["mc"]["segments"], alone.results["mc"]["segments"])

    def test_more_ranks_than_the_adjoint_has_cells(self):
        deck = {
            "physics": BOTH,
            "materials": {"stuff": {"total": [1], "scatter": [[0.75]]}},
            "sources": {"rate_density": [1]},
            "tallies": {"all": {"by": "material"}},
        }
        run = self.solve(deck, *batch_overrides(1000, 20), "checkpoint.every_steps=4", ranks=2)
        self.assert_agree(mean_and_sigma(run, "all"), (np.array([4.0]), 0))

    def test_the_duct(self):
        coarse = ("mesh.x.cells=12", "mesh.y.cells=20", "mesh.z.cells=12")
        run = self.solve("kobayashi3", *coarse, *batch_overrides(4000, 25))
        self.assert_agree(mean_and_sigma(run, "exit"), (np.array([0.238]), 0.001))
        self.assertEqual(
            last_step(run.folder / "fields.h5")["meshes/importance"].shape, (12, 20, 12)
        )


@needs_library
class ContinuousEnergy(CoupledCase):
    def test_every_kind_of_spectrum_is_biased_fairly(self):
        spectra = [
            {"watt": {"a": "0.988 MeV", "b": "2.249 / MeV"}},
            {"lines": ["2.5 MeV", "14.1 MeV"], "weights": [20, 1]},
            {"edges": ["10 keV", "3 MeV", "7 MeV"], "weights": [5, 1]},
            {"points": [0, "2 MeV", "9 MeV"], "weights": [0, 4, 0]},
        ]
        deck = {
            "physics": BOTH,
            "domain": {"box": {"x": [0, 15]}},
            "materials": {"water": {"nuclides": {"H1": 0.066, "O16": 0.033}}},
            "tallies": {"far": {"box": {"x": [12, 15]}, "energy": [1e5, 2e6, 5e6, 2e7]}},
        }
        for spectrum in spectra:
            deck["sources"] = {"box": {"x": [0, 3]}, "rate": 1, "energy": spectrum}
            plain = self.solve(deck, "physics=mc", *batch_overrides(4000, 20))
            run = self.solve(deck, *batch_overrides(1500, 20))
            self.assert_agree(mean_and_sigma(run, "far"), mean_and_sigma(plain, "far"))

    def test_a_tally_below_the_groups(self):
        deck = {
            "physics": BOTH,
            "domain": {"box": {"x": [0, 8]}},
            "materials": {"water": {"nuclides": {"H1": 0.066, "O16": 0.033}}},
            "sources": {"box": {"x": [3, 5]}, "rate": 1, "energy": 1e3},
            "tallies": {"slow": {"energy": [0, 0.1]}},
            "coupling": {"groups": [0.1, 10, 1e4]},
        }
        plain = self.solve(deck, "physics=mc", *batch_overrides(300, 20))
        self.assert_agree(
            mean_and_sigma(self.solve(deck, *batch_overrides(300, 20)), "slow"),
            mean_and_sigma(plain, "slow"),
        )

    def test_a_shield_that_no_analog_particle_would_cross(self):
        slab = (
            "domain.box={x: [0, 135]}",
            "boundaries={x: [reflect, vacuum]}",
            "sources.0.box={x: [0, 5]}",
        )
        run = self.solve("shield", *slab, "mc.particles=500", "mc.target.relative_error=0.1")
        self.assertLess(run.tally("back")[0], 1e-6 * run.tally("front")[0])
        self.assertAlmostEqual(
            np.log(run.results["transport"]["response"] / run.tally("dose", "response")[0]),
            0,
            delta=2,
        )

    def test_a_library_gives_k_back(self):
        size = ("mc.particles=2000", "mc.batches={inactive: 3, active: 20}")
        exact = self.solve("pin_cell", *size, ranks=2)
        plain = self.solve("pin_cell", *size, "mc.multigroup=null")
        self.assertEqual(exact.results["k_eff"], plain.results["k_eff"])
        library = exact.folder / "mgxs.h5"
        coarse = (
            "mesh.x.cells=16",
            "mesh.y.cells=16",
            "transport.quadrature={type: product, order: 4}",
        )
        groups = self.solve("pin_cell_groups", f"define.library={library}", *coarse)
        self.assertAlmostEqual(groups.results["k_eff"], exact.results["k_eff"], delta=0.025)
        told = exact.results["library_k_eff"], exact.results["library_k_eff_sigma"]
        self.assertAlmostEqual(groups.results["k_eff"], told[0], delta=4 * told[1])
        with h5py.File(library) as file:
            self.assertEqual(file.attrs["energy_groups"], 77)
            water = file["water/294K"]
            # Hydrogen scatters forward, with a mean cosine of 2/3.
            moments = water["scatter_data/scatter_matrix"][()].reshape(77, 77, 2)[18].sum(axis=0)
            self.assertAlmostEqual(moments[1] / moments[0], 0.61, delta=0.03)
            self.assertAlmostEqual(file["fuel/294K/chi"][()].sum(), 1)

    def test_an_infinite_medium_keeps_its_k_in_any_groups(self):
        deck = {
            "physics": "mc",
            "materials": {"mix": {"nuclides": {"U235": 3e-4, "U238": 5e-3, "H1": 0.03}}},
            "mc": {"multigroup": {"groups": [0, 1, 1e5, 2e7]}, "batches": {"inactive": 2}},
        }
        exact = self.solve(deck, *batch_overrides(3000, 20))
        groups = self.solve(
            {
                "physics": "transport",
                "mesh": {},
                "materials": {"mix": {"library": str(exact.folder / "mgxs.h5")}},
            }
        )
        self.assertAlmostEqual(groups.results["k_eff"], exact.results["k_eff"], delta=0.015)


if __name__ == "__main__":
    harness.main()
