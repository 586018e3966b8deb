"""By default, results converge however far below the peak their flux lies."""

import numpy as np

import harness
from cases import TransportCase, axis, filled

WALL = {"total": [0.25, 0.6], "scatter": [[0.2, 0.04], [0, 0.59]]}
# Source iteration converges each cell on its own, without a norm, and so gives the reference.
PLAIN = ("transport.solver=source_iteration", "transport.tolerance=1e-8")


def wall(width, **sections):
    return filled(
        WALL,
        {"x": axis(width, 2 * width)},
        **{
            "boundaries": {"x": ["reflect", "vacuum"]},
            "sources": [{"box": {"x": [0, 10]}, "rate": [1e12, 0]}],
            "tallies": {"dose": {"box": {"x": [width - 5, width]}, "average": True}},
            "transport": {"quadrature": {"order": 4}, "error_estimate": False},
            **sections,
        },
    )


class DeepFlux(TransportCase):
    def test_dose_behind_a_thick_wall(self):
        """The values are from diamond difference on 8000 cells; Monte Carlo gives 0.97(11)."""
        dose = {"box": {"x": [245, 250]}, "average": True, "response": [400, 10]}
        run = self.solve(
            wall(250, tallies={"dose": dose, "depth": {"points": [245]}}, transport={})
        )
        self.assert_close(run.tally("dose", "response"), 0.86468, 2e-3)
        self.assert_close(run.tally("depth"), 0.15367, 2e-3)

    def test_fifty_decades_by_every_method(self):
        expected = self.solve(wall(1000), *PLAIN).tally("dose")
        self.assertLess(expected[0], 1e-42)
        for override in ("transport.fixup=auto", "transport.fixup=true"):
            run = self.solve(wall(1000), override)
            self.assert_close(run.tally("dose"), expected, 1e-4)
            self.assertLess(run.results["sweeps"], 150)
        adjoint = self.solve(wall(1000), "transport.adjoint=true", "transport.response=dose")
        self.assert_close(adjoint.results["response"], expected[0], 1e-4)
        self.assert_close(self.solve(wall(1000), ranks=2).tally("dose"), expected, 1e-4)

    def test_between_two_mirrors(self):
        deck = wall(500, boundaries={"x": "reflect"})
        expected = self.solve(deck, *PLAIN).tally("dose")
        self.assert_close(self.solve(deck).tally("dose"), expected, 1e-4)

    def test_field_without_tallies(self):
        expected = self.solve(wall(500), *PLAIN).profile["flux"]
        self.assert_close(self.solve(wall(500), "tallies=null").profile["flux"], expected, 1e-2)

    def test_eigenvalue_with_a_shield(self):
        """Far from the core the flux falls as the slowest mode of the wall, whatever drives it."""
        deck = wall(500)
        driven = np.array(self.solve(deck).profile["flux"])
        deck["materials"]["fuel"] = WALL | {"nu_fission": [0.005, 0.02], "chi": [1, 0]}
        deck["regions"].append({"material": "fuel", "box": {"x": [0, 30]}})
        critical = np.array(self.solve(deck, "sources=null").profile["flux"])
        self.assert_close(critical[-1] / critical[800], driven[-1] / driven[800], 1e-2)

    def test_transient_from_a_steady_state(self):
        deck = wall(400)
        expected = self.solve(deck).tally("dose")
        deck["materials"]["stuff"] = WALL | {"speed": [1e7, 2e5]}
        run = self.solve(deck, "transport.initial=steady", "time={end: 1, step: 0.5}")
        self.assert_close(run.tally("dose"), expected, 1e-3)


if __name__ == "__main__":
    harness.main()
