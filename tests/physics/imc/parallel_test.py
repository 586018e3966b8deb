"""Histories do not depend on ranks, threads, the tracking loop, the chunk or a restart."""

import h5py
import numpy as np

import harness
from cases import PhotonCase, axis, one_material_deck


def final_fields(run):
    with h5py.File(max(run.folder.glob("fields*.h5"))) as file:
        (step,) = file["data"].values()
        return {name: step["meshes"][name][...] for name in ("temperature", "radiation_energy")}


class SameHistories(PhotonCase):
    def assert_same(self, run, first):
        for key in (
            "segments",
            "histories",
            "largest_census",
            "max_temperature",
            "extra_steps",
        ):
            self.assertEqual(run.results[key], first.results[key], key)
        np.testing.assert_equal(final_fields(run), final_fields(first))
        for name, column in first.history.items():
            np.testing.assert_allclose(run.history[name], column, 1e-10, 1e-13, err_msg=name)
        for name, scores in first.results["tallies"].items():
            for score, expected in scores.items():
                np.testing.assert_allclose(run.tally(name, score), expected["mean"], 1e-10)

    def check(self, deck, *overrides):
        overrides = ("output=null", "time.steps=8", "imc.photons=700", *overrides)
        first = self.solve(deck, *overrides)
        self.assertGreater(first.results["largest_census"], 100)
        self.assert_same(self.solve(deck, *overrides, "imc.tracking=history", threads=2), first)
        self.assert_same(
            self.solve(deck, *overrides, "imc.tracking=event", "imc.chunk=500", ranks=2), first
        )
        folder = self.solve(deck, *overrides, "time.steps=3", ranks=3).folder
        self.assert_same(self.solve(deck, *overrides, "--restart", output=folder, ranks=2), first)
        self.assertNotEqual(
            self.solve(deck, *overrides, "imc.seed=2").results["segments"],
            first.results["segments"],
        )

    def test_gray_on_a_cylindrical_mesh(self):
        self.check("crooked_pipe_500")

    def test_groups_in_a_slab(self):
        self.check("two_layers", "imc.initial_temperature=300 eV", "mesh.x.cells=[5, 5]")

    def test_steps_that_are_undone_in_subcells(self):
        thick = ("materials.foam.absorption=600", "mesh.x.cells=9")
        self.check("marshak", "time.step=null", *thick, "imc.photons=2000")

    def test_tables_and_tallies_in_3d(self):
        self.check(
            "hohlraum", "mesh.x.cells=[3, 2]", "mesh.y.cells=[3, 2]", "sources.1.time=[0, 50 ps]"
        )

    def test_a_divided_step_is_given_up_without_a_trace(self):
        """A drive that comes on in the second step divides it, and a longer one for minutes."""
        deck = one_material_deck(
            {"density": 0.05, "specific_heat": 1e15, "absorption": 300},
            {"x": axis(1, 40)},
            {"initial_temperature": "1 eV", "photons": 16000, "subcells": False},
            sources={"face": "x_low", "temperature": "200 eV", "time": [1e-9, 1]},
            time={"steps": 2, "step": 1e-9},
            tallies={
                "heat": {"score": "material_energy", "time": [0, 1]},
                "escape": {"score": "leakage"},
            },
        )
        whole = self.solve(deck)
        self.assertGreater(whole.results["extra_steps"], 2)
        first = max(self.solve(deck, "time.steps=1").folder.glob("checkpoint_*.h5"))
        endless = ("time.step=1e-6", "--walltime", "0:00:02")
        stopped = self.solve(deck, *endless, "--restart-from", first, status=75)
        self.assertIn("in step 2, which was given up", stopped.summary["reason"])
        resumed = self.solve(deck, "--restart", output=stopped.folder)
        for key in ("segments", "extra_steps", "max_temperature"):
            self.assertEqual(resumed.results[key], whole.results[key], key)
        for name, score in (("heat", "material_energy"), ("escape", "leakage")):
            ours, expected = (run.results["tallies"][name][score] for run in (resumed, whole))
            for key in ("mean", "sigma"):
                np.testing.assert_allclose(ours[key], expected[key], 1e-9)

    def test_more_ranks_than_photons(self):
        few = ("imc.photons=1", "time.steps=20")
        self.assertEqual(
            self.solve("relaxation", *few, ranks=3).results["segments"],
            self.solve("relaxation", *few).results["segments"],
        )


if __name__ == "__main__":
    harness.main()
