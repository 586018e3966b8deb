"""With default options, a small source in a transient and a narrow duct leave no ray effects."""

import numpy as np

import harness
from cases import TransportCase, axis, filled
from harness import show

SOURCE = [1, 1, 9]
BOX = {"x": [16, 20], "y": [0, 4], "z": [6, 10]}
EDGES = [0, 11.1, 22.2, 40]


def room(source, scatter=0, **sections):
    """A point source above a mirror, whose image arrives in a later time bin."""
    return filled(
        {"total": [0.05], "scatter": [[scatter]], "speed": [1]},
        dict.fromkeys("xyz", axis(20, 10)),
        boundaries={"z_low": "reflect"},
        sources=[source],
        tallies={"box": {"box": BOX, "average": True, "time": EDGES}},
        transport={"quadrature": {"order": 4}, "rays": 1e5},
        **{"time": {"end": 40, "step": 2}} | sections,
    )


def uncollided(pulse_time):
    """The fluence in each time bin of BOX from one neutron."""
    cube = np.meshgrid(*[np.linspace(*BOX[name], 41)[1::2] for name in "xyz"])
    points = np.stack(cube, axis=-1).reshape(-1, 1, 3)
    r = np.linalg.norm(points - [SOURCE, np.multiply(SOURCE, [1, 1, -1])], axis=2)
    fluence = np.exp(-0.05 * r) / (4 * np.pi * r**2) / len(points)
    return np.histogram(r + pulse_time, EDGES, weights=fluence)[0]


class Transients(TransportCase):
    def test_a_pulse_and_its_image_arrive_on_time(self):
        deck = room({"point": SOURCE, "rate": 10, "time": [0, 0.1]})
        exact = uncollided(0.05)
        for overrides in (("time.step=null",), ("mesh.elements=hexahedra", "time.step=11.1")):
            fluence = self.solve(deck, "transport.rays=3e4", *overrides).tally("box")
            show(f"Pulse in a room: {np.ravel(fluence)[1:] / exact[1:] - 1}")
            np.testing.assert_allclose(np.ravel(fluence), exact, rtol=0.1, atol=1e-7)

    def test_a_formula_with_scattering_sums_to_the_steady_flux(self):
        peak = "exp(-((x - 3)^2 + (y - 3)^2))"
        deck = filled(
            {"total": [0.2], "scatter": [[0.1]], "speed": [1]},
            dict.fromkeys("xy", axis(40, 20)),
            sources=[{"rate_density": [peak]}],
            tallies={"strip": {"mesh": {"x": {"edges": [30, 34], "cells": 1}, "y": axis(40, 5)}}},
        )
        steady = self.solve(deck, "transport.error_estimate=false").tally("strip")
        held = self.solve(deck, "transport.initial=steady", "time={end: 1, steps: 2}")
        self.assert_close(held.tally("strip"), steady, 0.02)
        deck["sources"] = [{"rate_density": [f"{peak} * exp(-t / 10) / 10"]}]
        deck["time"] = {"end": 150, "step": 3}
        pulse = self.solve(deck)
        self.assert_close(pulse.tally("strip"), steady, 0.02)

    def test_restart_in_flight_on_other_ranks(self):
        deck = room({"point": SOURCE, "rate": "exp(-t / 5)"}, scatter=0.03)
        deck["transport"] |= {"rays": 1e4, "tolerance": 1e-9}
        whole = self.solve(deck)
        first = self.solve(deck, "time.end=12", "checkpoint={keep: 1}")
        moved = self.solve(
            deck, "sources.0.point=[5, 5, 5]", "--restart", output=first.folder, status=2
        )
        self.assertIn("still in flight", moved.stderr)
        rest = self.solve(deck, "--restart", ranks=2, output=first.folder)
        np.testing.assert_allclose(rest.tally("box"), whole.tally("box"), rtol=1e-6, atol=1e-12)

    def test_a_small_source_that_moves_needs_a_quadrature(self):
        deck = filled(
            {"total": [0.01], "speed": [1]},
            dict.fromkeys("xy", axis(40, 20)),
            sources=[{"rate_density": ["exp(-((x - 3 - t)^2 + (y - 3)^2))"]}],
            time={"end": 4, "steps": 2},
        )
        self.assertIn("give a transport.quadrature", self.solve(deck, status=3).stderr)
        self.solve(deck, "transport.quadrature.order=4")


def duct(along, length):
    """A quarter of a square duct through an absorber, lit from one end."""
    across = [name for name in "xyz" if name != along]
    inside = dict.fromkeys(across, [0, 1])
    deck = filled({"total": [1]}, {along: axis(length, 12)} | dict.fromkeys(across, axis(3, 3)))
    deck["regions"].append({"material": "void", "box": inside})
    deck["boundaries"] = {f"{name}_low": "reflect" for name in across}
    deck["boundaries"][f"{along}_low"] = {"type": "incoming", "flux": [1]}
    deck["tallies"] = {"end": {"box": inside | {along: [length * 5 / 6, length]}, "average": True}}
    return deck


class Ducts(TransportCase):
    def test_the_flux_at_the_far_end(self):
        """The reference is the same mesh's, with 128 x 16 graded levels along z."""
        for along in "xz":
            run = self.solve(duct(along, 20), "transport.error_estimate=false")
            self.assert_close(run.tally("end"), 1.078e-3, 0.05)


if __name__ == "__main__":
    harness.main()
