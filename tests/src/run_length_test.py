"""The number of steps that `check` gives, and the refusal of runs that would never end."""

import json
from typing import Any

import harness
from plain_decks import FOAM, GAS, PLASMA, RADIATION, SLAB


class RunLength(harness.TestCase):
    def check(self, deck: str, *overrides: str) -> Any:
        done = self.quintet("check", self.write("deck.yaml", deck), *overrides, "--json")
        return json.loads(done.stdout)

    def refusal(self, deck: str, *overrides: str) -> str:
        return self.quintet("check", self.write("deck.yaml", deck), *overrides, status=2).stderr

    def test_count_is_that_of_the_run(self) -> None:
        growing = "time={end: 5, step: {first: 1e-3, growth: 2, max: 0.7}}"
        for deck, overrides, name in (
            (PLASMA, [], "steps"),
            (FOAM, [], "steps"),
            (GAS, [], "steps"),
            (SLAB, ["time={end: 0.3, step: 0.1}"], "steps"),
            (SLAB, [growing], "steps at least"),
        ):
            count = self.check(deck, *overrides)["sizes"][name]
            self.assertEqual(count, self.run_deck(deck, *overrides).results["steps"])

    def test_endless_run_is_refused(self) -> None:
        self.assertRegex(self.refusal(PLASMA, "time.end=25"), r"2e\+17 steps.* number is in s")
        self.assertRegex(self.refusal(FOAM, "time.step=1e-30"), r"4e\+19 steps.*time.step")
        self.assertIn("1e+300 steps", self.refusal(GAS, "time={end: 1, step: 1e-300}"))
        capped = "time={end: 1, step: {first: 1e-20, growth: 2, max: 1e-12}}"
        self.assertIn("1e+12 steps", self.refusal(SLAB, "physics=mc", capped))
        self.assertEqual(self.check(PLASMA, "time={end: 25, steps: 9}")["sizes"]["steps"], 9)
        self.assertIn("will not end", self.check(GAS, "time.steps=1e12")["warnings"][0])

    def test_step_that_the_solver_chooses(self) -> None:
        for deck, overrides in (
            (GAS, ["time={end: 1e9}"]),
            (GAS, [*RADIATION, "time={end: 1e9}"]),
            (SLAB, ["time={end: 1e12, cfl: 1}"]),
        ):
            run = self.run_deck(deck, *overrides, status=2)
            self.assertRegex(run.stderr, r"would take .* steps .* a bare number is in")

    def test_tiny_first_step_that_grows(self) -> None:
        run = self.run_deck(GAS, "time={end: 1e-3, step: {first: 1e-16, growth: 1.01}}")
        self.assertGreater(run.results["steps"], 2000)
        cold = "mhd.initial={density: 1, pressure: 1e-40}"
        run = self.run_deck(GAS, "time={end: 0.1}", cold, "mhd.heating=1")
        self.assertLess(run.history["dt"][0], 1e-20)

    def test_outputs(self) -> None:
        many = self.refusal(GAS, "time={end: 1}", "output.every=1e-9")
        self.assertRegex(many, r"1e\+09 snapshots")
        warnings = self.check(FOAM, "time.end=20 us", "output.every_steps=1")["warnings"]
        self.assertRegex(warnings[0], r"1e\+06 snapshots")
        self.assertEqual(self.check(PLASMA, "output.every=1e-30")["warnings"], [])


if __name__ == "__main__":
    harness.main()
