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


def points_in(box, count):
    """The middles of `count` equal parts along each axis, by (point, 1, axis)."""
    cube = np.meshgrid(*[np.linspace(*span, 2 * count + 1)[1::2] for span in box.values()])
    return np.stack(cube, axis=-1).reshape(-1, 1, len(box))


def uncollided(pulse_time):
    """The fluence in each time bin of BOX from one neutron."""
    points = points_in(BOX, 20)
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

    def test_a_restart_may_lengthen_a_ramp(self):
        deck = room({"point": SOURCE, "rate": "t"}, time={"end": 24, "step": 4})
        deck["transport"]["rays"] = 1e4
        first = self.solve(deck, "time.end=12", "checkpoint={keep: 1}")
        rest = self.solve(deck, "--restart", output=first.folder)
        np.testing.assert_allclose(rest.tally("box"), self.solve(deck).tally("box"), rtol=1e-5)

    def test_patches_and_groups_pulsed_in_turn(self):
        box = {"x": [12, 16], "y": [4, 8], "z": [8, 12]}
        flux = ["(y < 2 && z < 2) * (t < 1)", "(y > 14 && z < 2) * (t > 1 && t < 2)"]
        deck = filled(
            {"total": [0.05, 0.1], "speed": [2, 1]},
            dict.fromkeys("xyz", axis(16, 8)),
            boundaries={"x_low": {"type": "incoming", "flux": flux}},
            tallies={"box": {"box": box, "average": True, "energy": "groups"}},
            transport={"quadrature": {"order": 4}, "rays": 2e5},
            time={"end": 30, "step": 1},
        )
        exact = []
        for total, middle in ((0.05, 1), (0.1, 15)):
            patch = points_in({"x": [0, 0], "y": [middle - 1, middle + 1], "z": [0, 2]}, 3)
            ray = points_in(box, 8) - patch.reshape(-1, 3)
            r = np.linalg.norm(ray, axis=2)
            exact.append(np.mean(ray[..., 0] * np.exp(-total * r) / (np.pi * r**3)))
        self.assert_close(np.ravel(self.solve(deck).tally("box")), exact, 0.05)

    def test_a_pulse_in_a_plane_has_a_front_and_a_tail(self):
        box = {"x": [30, 34], "y": [10, 14]}
        edges = [0, 32, 36, 40, 48, 80]
        deck = filled(
            {"total": [0.05], "speed": [1]},
            dict.fromkeys("xy", axis(40, 20)),
            sources=[{"point": [3, 3], "rate": 10, "time": [0, 0.1]}],
            tallies={"box": {"box": box, "average": True, "time": edges}},
            transport={"quadrature": {"order": 4}},
            time={"end": 80, "step": 4},
        )
        across = np.linalg.norm(points_in(box, 10) - [3, 3], axis=2)
        r = across / np.cos(np.linspace(0, np.pi / 2, 401)[1::2])
        fluence = np.exp(-0.05 * r) / (4 * across * r.size)
        exact = np.histogram(r + 0.05, edges, weights=fluence)[0]
        error = (np.ravel(self.solve(deck).tally("box")) - exact) / exact.sum()
        show(f"Pulse in a plane, errors as shares of the fluence: {error}")
        self.assertLess(np.abs(error).max(), 0.03)

    def test_a_small_source_that_moves_is_swept_with_a_warning(self):
        deck = filled(
            {"total": [0.01], "speed": [1]},
            dict.fromkeys("xy", axis(40, 20)),
            sources=[{"rate_density": ["exp(-((x - 3 - t)^2 + (y - 3)^2))"]}],
            time={"end": 4, "steps": 2},
        )
        self.assertIn("give a transport.quadrature", self.solve(deck).stderr)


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
