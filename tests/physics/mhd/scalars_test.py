"""The bounds of passive scalars, and the sums of mass fractions."""

import numpy as np

import cases
import harness
from cases import MhdCase, read_fields

RADIUS = "sqrt((x + 0.5)^2 + (y + 0.5)^2)"
FRACTIONS = {
    "iron": f"{RADIUS} < 0.2",
    "oxygen": f"{RADIUS} >= 0.2 and {RADIUS} < 0.3",
    "helium": f"{RADIUS} >= 0.3",
}
OTHERS = {"ejecta": f"{RADIUS} < 0.3", "dye": "x > y ? 5 : -2"}


def shells(scalars):
    """A blast through three shells of pure species."""
    initial = {
        "density": f"{RADIUS} < 0.2 ? 10 : {RADIUS} < 0.3 ? 1 : 0.1",
        "pressure": f"{RADIUS} < 0.1 ? 50 : 0.01",
        "scalars": scalars,
    }
    return cases.box_deck({"x": 32, "y": 32}, initial, end=0.2, boundary="reflect")


class Scalars(MhdCase):
    def assert_fractions(self, fields, names):
        self.assertLess(abs(sum(fields[name] for name in names) - 1).max(), 1e-12)
        for name in names:
            self.assert_within(fields[name], 0, 1)

    def assert_within(self, values, low, high):
        self.assertGreaterEqual(values.min(), low - 1e-12 * abs(low) - 1e-19)
        self.assertLessEqual(values.max(), high * (1 + 1e-12))

    def test_fractions_among_other_scalars(self):
        for method in cases.SCHEMES:
            fields = read_fields(self.run_deck(shells(FRACTIONS | OTHERS), *cases.scheme(*method)))
            self.assert_fractions(fields, FRACTIONS)
            self.assert_fractions(fields, ["ejecta", "helium"])
            self.assert_within(fields["dye"], -2, 5)

    def test_fractions_that_were_rounded(self):
        thirds = {name: f"x > 0 ? 0.333333 : ({value})" for name, value in FRACTIONS.items()}
        fields = read_fields(self.run_deck(shells(thirds)))
        self.assertLess(abs(sum(fields[name] for name in thirds) - 1).max(), 1.001e-6)

    def test_a_scalar_changes_neither_the_gas_nor_unrelated_scalars(self):
        many = read_fields(self.run_deck(shells(FRACTIONS | OTHERS)))
        one = read_fields(self.run_deck(shells({"dye": OTHERS["dye"]})))
        np.testing.assert_array_equal(many["density"], one["density"])
        self.assertLess(abs(many["dye"] - one["dye"]).mean(), 1e-3)

    def test_through_regrids_on_two_ranks(self):
        refine = "mesh.refine={levels: 1, fields: pressure}"
        total = "tallies={all: {score: {iron: density * iron}}}"
        overrides = refine, total, "mesh.block=8", "time.end=0.08"
        runs = [self.run_deck(shells(FRACTIONS | OTHERS), *overrides, ranks=n) for n in (1, 2)]
        self.assert_fractions(read_fields(runs[0]), FRACTIONS)
        self.assert_within(read_fields(runs[0])["dye"], -2, 5)
        self.assert_conserved(runs[0], ["all.iron"])
        self.assert_same_fields(*runs)

    def test_through_the_fallback(self):
        scalars = "mhd.initial.scalars={a: x < 0, b: x >= 0 and y < 0, d: x >= 0 and y >= 0}"
        run = self.run_deck(cases.colliding_deck({"x": 32, "y": 32}), scalars, "time.steps=40")
        self.assertGreater(run.results["fallback_cells"], 0)
        self.assert_fractions(read_fields(run), "abd")

    def test_species_that_flow_in_later(self):
        initial = {"density": 1, "pressure": 1, "scalars": {"a": 1, "b": 0, "d": 0, "dye": 0}}
        inflow = (
            "boundaries.x=[{type: inflow, velocity: [3, 0, 0], scalars: "
            "{a: t < 0.05, b: t >= 0.05 and t < 0.1, d: t >= 0.1, dye: 7 * (t > 0.15)}}, outflow]"
        )
        fields = read_fields(self.run_deck(cases.box_deck({"x": 100}, initial, end=0.3), inflow))
        self.assert_fractions(fields, "abd")
        self.assert_within(fields["dye"], 0, 7)
        self.assertGreater(min(fields["b"].max(), fields["dye"].max() / 7), 0.9)

    def test_smooth_fractions_stay_accurate(self):
        a, b = "0.3 + 0.2 * sin(2 * pi * x)", "0.2 + 0.1 * cos(4 * pi * x)"
        scalars = {"a": a, "b": b, "d": f"1 - ({a}) - ({b})"}
        initial = {"density": 1, "pressure": 0.1, "velocity": [1, 0, 0], "scalars": scalars}
        fields = read_fields(self.run_deck(cases.box_deck({"x": 64}, initial, end=1)))
        error = abs(fields["a"] - 0.3 - 0.2 * np.sin(2 * np.pi * fields.centres[0])).mean()
        print("\nmean error of a smooth fraction:", error)
        self.assertLess(error, 1e-3)


if __name__ == "__main__":
    harness.main()
