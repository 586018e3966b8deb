"""The checkpoints of every released version continue to their answers."""

import json
from pathlib import Path

import harness

# The releases in the project, and any later ones that lie beside the test data.
PLACES = (harness.DATA.parent / "released", Path(__file__).parent / "released")
CASES = {
    f"{file.parents[1].name}/{file.parent.name}": file.parent
    for place in PLACES
    for file in sorted(place.glob("*/*/expected.json"))
}


class Released(harness.TestCase):
    def continued(self, case: Path, *arguments: object, status: int = 0) -> harness.Run:
        source = ("--restart-from", case / "checkpoint.h5")
        return self.run_deck(case / "deck.yaml", *arguments, *source, status=status)

    def assert_answer(self, run: harness.Run, case: Path) -> None:
        expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))
        value = run.results
        for step in expected["result"].split("."):
            value = value[int(step) if isinstance(value, list) else step]
        self.assertAlmostEqual(value / expected["value"], 1, delta=expected["tolerance"])

    def test_each_reaches_its_answer(self) -> None:
        self.assertGreaterEqual(len(CASES), 9)
        for name, case in CASES.items():
            with self.subTest(name):
                self.assert_answer(self.continued(case), case)

    def test_an_iterative_solve_keeps_its_progress(self) -> None:
        """These would reach their answers from any state, but with more steps."""
        for name in ("transport", "transport-elements", "eigen"):
            with self.subTest(name):
                case = CASES[f"6b8a4fd/{name}"]
                further = self.continued(case).history["step"]
                self.assertLess(
                    len(further), len(self.run_deck(case / "deck.yaml").history["step"])
                )

    def test_a_tally_can_be_put_before_the_stored_ones(self) -> None:
        case = CASES["6b8a4fd/transport-transient"]
        run = self.continued(case, "tallies={first: {score: absorption}, all: {score: flux}}")
        self.assert_answer(run, case)
        self.assertGreater(run.results["tallies"]["first"]["absorption"]["scored_from"], 0)

    def test_the_step_of_pic_can_change(self) -> None:
        case = CASES["6b8a4fd/pic"]
        run = self.continued(case, "time={step: 0.2 fs, end: 24 fs}")
        self.assertAlmostEqual(
            run.history["electric_energy"][-1]
            / self.continued(case).history["electric_energy"][-1],
            1,
            delta=0.01,
        )


if __name__ == "__main__":
    harness.main()
