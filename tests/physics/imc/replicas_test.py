"""Replicas and companions give the tallies error bars that are true."""

import h5py
import numpy as np

import harness
from cases import PhotonCase, axis, one_material_deck
from harness import show

FRONT = one_material_deck(
    {"specific_heat": 1e15, "absorption": "3 / T^2"},
    {"x": axis(0.2, 6)},
    {"initial_temperature": "0.3 keV", "photons": 150, "replicas": 6},
    sources={"face": "x_low", "temperature": "1 keV"},
    time={"steps": 12, "step": 5e-12},
    tallies={
        "probes": {"points": [0.02, 0.08, 0.15], "score": "temperature"},
        "heat": {"score": "material_energy", "time": [0, 3e-11, 6e-11]},
        "escape": {"score": "leakage"},
    },
)
SCORES = [("probes", "temperature"), ("heat", "material_energy"), ("escape", "leakage")]


def column(run, key):
    tallies = run.results["tallies"]
    return np.concatenate([np.ravel(tallies[name][score][key]) for name, score in SCORES])


class Replicas(PhotonCase):
    def test_the_spread_over_seeds_is_the_stated_sigma(self):
        seeds = 24
        runs = [self.solve(FRONT, f"imc.seed={seed}") for seed in range(seeds)]
        spread = np.std([column(run, "mean") for run in runs], axis=0, ddof=1)
        stated = np.sqrt(np.mean([column(run, "sigma") ** 2 for run in runs], axis=0))
        show(f"The spread over the stated sigma: {np.round(spread / stated, 2)}")
        np.testing.assert_allclose(spread / stated, 1, atol=3 / np.sqrt(2 * (seeds - 1)))

    def test_the_first_is_the_plain_run_and_a_restart_keeps_all(self):
        whole = self.solve(FRONT)
        plain = self.solve(FRONT, "imc.replicas=1")
        self.assertEqual(list(whole.profile["temperature"]), list(plain.profile["temperature"]))
        self.assertNotIn("sigma", plain.results["tallies"]["escape"]["leakage"])
        folder = self.solve(FRONT, "time.steps=5").folder
        restarted = self.solve(FRONT, "--restart", output=folder, ranks=2)
        for key in ("mean", "sigma"):
            np.testing.assert_allclose(column(restarted, key), column(whole, key), 1e-9)
        with h5py.File(whole.folder / "tallies.h5") as file:
            np.testing.assert_allclose(file["probes/temperature/sigma"], column(whole, "sigma")[:3])
        self.assertIn("±", (whole.folder / "report.html").read_text(encoding="utf-8"))


class Companions(PhotonCase):
    DECK = FRONT | {"imc": {"initial_temperature": "0.3 keV", "photons": 16000}}

    def test_the_spread_over_seeds_is_within_twice_the_stated_sigma(self):
        runs = [self.solve(self.DECK, f"imc.seed={seed}") for seed in range(16)]
        spread = np.std([column(run, "mean") for run in runs], axis=0, ddof=1)
        stated = np.sqrt(np.mean([column(run, "sigma") ** 2 for run in runs], axis=0))
        show(f"The spread over the companions' sigma: {np.round(spread / stated, 2)}")
        np.testing.assert_allclose(np.log2(spread / stated), 0, atol=1)

    def test_they_change_no_result_and_a_restart_keeps_them(self):
        whole = self.solve(self.DECK)
        plain = self.solve(self.DECK, "imc.replicas=1")
        self.assertEqual(list(column(whole, "mean")), list(column(plain, "mean")))
        folder = self.solve(self.DECK, "time.steps=5").folder
        restarted = self.solve(self.DECK, "--restart", output=folder, ranks=2)
        np.testing.assert_allclose(column(restarted, "sigma"), column(whole, "sigma"), 1e-9)
        folder = self.solve(self.DECK, "time.steps=5", "imc.photons=1000").folder
        for run in (plain, self.solve(self.DECK, "--restart", output=folder)):
            self.assertNotIn("sigma", run.results["tallies"]["escape"]["leakage"])


if __name__ == "__main__":
    harness.main()
