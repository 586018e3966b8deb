"""Beams, distributed positions, birth times and source files, against their exact distributions."""

import h5py
import numpy as np
from scipy.integrate import quad
from scipy.stats import gamma, norm

import harness
from cases import QuickCase, filled, result, scored, sized
from harness import needs_library

# Neutrons are absorbed where and when they are born, so the absorption is the source.
BLACK = {"total": [1e6], "speed": [1e9]}
GREY = {"total": [0.5]}
ROOM = {"box": {"x": [-5, 5], "y": [-5, 5], "z": [-5, 5]}}
SMALL = sized(2000, 30)
EDGES = np.linspace(-5, 5, 11)
VECTOR = [(name, "f8") for name in "xyz"]
SITE = np.dtype(
    [("r", VECTOR), ("u", VECTOR), ("E", "f8"), ("time", "f8"), ("wgt", "f8"), ("particle", "i4")]
)


def slices(axis):
    return {"mesh": {axis: {"edges": [-5, 5], "cells": 10}}, "score": "absorption"}


def with_rate(source):
    return source if "rate_density" in source else {"rate": 1, **source}


def room(material, source, **tallies):
    return filled(material, domain=ROOM, sources=[with_rate(source)], tallies=tallies)


def between(low, high):
    """The cumulative distribution, at EDGES, of an even one."""
    return np.clip((EDGES - low) / (high - low), 0, 1)


class SourceCase(QuickCase):
    def assert_births(self, source, **cumulative):
        deck = room(BLACK, source, **{axis: slices(axis) for axis in cumulative})
        self.assert_slices(self.solve(deck, *SMALL), **cumulative)

    def assert_slices(self, run, **cumulative):
        for axis, expected in cumulative.items():
            mean, sigma = scored(run, axis, "absorption")
            self.assert_agrees((mean.ravel(), sigma.ravel()), np.diff(expected), 1e-5)

    def refused(self, deck, message, *overrides):
        run = self.solve(deck, *overrides, status=2)
        self.assertIn(message, " ".join(run.stderr.split()))


class Positions(SourceCase):
    def test_tables(self):
        position = {
            "x": {"edges": [-4, 0, 1], "weights": [1, 3]},
            "y": {"points": [0, 4], "weights": [0, 1]},
            "z": {"values": [-2.5, 0.5], "weights": [1, 4]},
        }
        self.assert_births(
            {"position": position},
            x=0.25 * between(-4, 0) + 0.75 * between(0, 1),
            y=between(0, 4) ** 2,
            z=0.2 * (EDGES > -2.5) + 0.8 * (EDGES > 0.5),
        )

    def test_formulas_and_a_cut_mixture(self):
        parts = [{"weight": 3, "edges": [-4, 4]}, {"power_law": {"range": [1, 5], "exponent": -2}}]
        position = {
            "x": {"normal": {"mean": 2, "sigma": 3}},
            "y": {"power_law": {"range": [0.5, 5], "exponent": -1}},
            "z": {"mixture": parts, "between": [-2, 5]},
        }
        # The Gaussian's sites beyond the domain are drawn again.
        gaussian = norm.cdf(EDGES, 2, 3)
        mixed = 3 * 0.75 * between(-2, 4) + 1.25 * (1 - 1 / np.maximum(EDGES, 1))
        self.assert_births(
            {"position": position},
            x=gaussian / (gaussian[-1] - gaussian[0]),
            y=np.log10(np.maximum(EDGES, 0.5) / 0.5),
            z=mixed / mixed[-1],
        )

    def test_a_ring_a_half_disc_and_a_ball(self):
        ring = {"r": 3, "z": 1.5, "center": [1, 0, 0]}
        arcs = np.arcsin(np.clip((EDGES - 1) / 3, -1, 1)) / np.pi
        self.assert_births({"position": ring}, x=arcs, z=1.0 * (EDGES > 1.5))

        def disc(s):
            return (s * np.sqrt(1 - s * s) + np.arcsin(s)) / np.pi

        half = {"r": [0, 4], "phi": [0, "180 deg"], "z": 0.5, "axis": "x"}
        s = np.clip(EDGES / 4, -1, 1)
        self.assert_births({"position": half}, y=disc(s), z=2 * disc(np.maximum(s, 0)))
        ball = 0.75 * (s - s**3 / 3)
        self.assert_births({"position": {"r": [0, 4], "cos_theta": [-1, 1]}}, x=ball, z=ball)
        cells = {"mesh": {"r": [0, 2, 4], "cos_theta": [-1, 0, 1]}, "weights": [1, 1, 7, 7]}
        self.assert_births({"position": cells}, x=ball, z=ball)

    def test_points_and_cells(self):
        points = {"points": [[0.5, 0, 0], [2.5, 0, 0], [9, 0, 0]], "weights": [1, 3, 5]}
        self.assert_births({"position": points}, x=0.25 * (EDGES > 0.5) + 0.75 * (EDGES > 2.5))
        cells = {"mesh": {"x": [0, 1, 3], "z": [-2, 0, 1]}, "weights": [1, 2, 3, 4]}
        self.assert_births(
            {"position": cells},
            x=0.3 * between(0, 1) + 0.7 * between(1, 3),
            z=0.4 * between(-2, 0) + 0.6 * between(0, 1),
        )

    def test_birth_times(self):
        times = np.linspace(0, 5e-6, 6)
        source = {"point": [0, 0, 0], "birth_time": {"normal": {"mean": "2 us", "sigma": "1 us"}}}
        deck = room(BLACK, source, t={"score": "absorption", "time": list(times)})
        self.assert_slices(self.solve(deck, *SMALL), t=norm.cdf(times, 2e-6, 1e-6))


class Limits(SourceCase):
    """The box has fuel below x = -3, and from 1 to 2 in the universe `rod`."""

    def deck(self, source):
        planes = {"left": -3, "near": 1, "far": 2}
        return {
            "materials": {"fuel": {**BLACK, "nu_fission": [1]}, "rest": BLACK},
            "surfaces": {
                **{name: {"x": x} for name, x in planes.items()},
                **{f"{a}{i}": {a: 10 * i - 5, "boundary": "vacuum"} for a in "xyz" for i in (0, 1)},
            },
            "cells": {
                "slab": {"region": "x0 -left y0 -y1 z0 -z1", "material": "fuel"},
                "holder": {"region": "left -x1 y0 -y1 z0 -z1", "fill": "rod"},
                "pellet": {"region": "near -far", "material": "fuel", "universe": "rod"},
                "around": {"region": "-near | far", "material": "rest", "universe": "rod"},
            },
            "sources": [with_rate(source)] if source else [],
            "tallies": {"x": slices("x")},
        }

    def test_materials_cells_and_universes(self):
        fuel = (2 * between(-5, -3) + between(1, 2)) / 3
        line = {"position": {"x": [-9, 9]}}
        for source, expected in (
            ({**line, "only": {"fissile": True}}, fuel),
            ({**line, "only": {"cells": "holder"}}, between(-3, 5)),
            ({**line, "only": {"universes": "rod", "materials": "fuel"}}, between(1, 2)),
            ({"material": "fuel"}, fuel),
            ({"rate_density": 1 / 300, "only": {"fissile": True}}, fuel),
            ({"rate_density": 1 / 800, "only": {"cells": "holder"}}, between(-3, 5)),
        ):
            with self.subTest(source):
                self.assert_slices(self.solve(self.deck(source), *SMALL), x=expected)

    def test_the_first_generation_fills_the_fuel(self):
        run = self.solve(
            self.deck(None),
            "sources=null",
            "mc.mode=eigenvalue",
            *sized(4000, 2),
            "materials.fuel.nu_fission=[1e6]",
        )
        mean = scored(run, "x", "absorption")[0].ravel()
        np.testing.assert_allclose(mean[[0, 1, 6]] / mean.sum(), 1 / 3, atol=0.04)

    def test_a_source_on_the_boundary_is_inside(self):
        for x, sign in ((-5, ""), (5, "-")):
            source = {"position": {"x": x, "y": [-1, 1]}, "direction": f"{sign}x"}
            run = self.solve(self.deck(source), *sized(100, 2))
            self.assertEqual(run.results["leakage"], 0)

    def test_a_source_that_is_nearly_all_rejected_is_refused(self):
        source = {"position": {"x": [-2, 1.00001]}, "only": {"fissile": True}}
        self.refused(self.deck(source), "fewer than 1 in 10,000")
        self.refused(self.deck({"only": {"cells": "pelet"}}), "did you mean 'pellet'")


class Directions(SourceCase):
    def test_a_beam_is_attenuated_exponentially(self):
        deck = room(GREY, {"point": [0, 0, 5], "direction": "-z"}, z=slices("z"))
        self.assert_slices(self.solve(deck, *SMALL), z=np.exp(0.5 * (EDGES - 5)))

    def test_a_cone_and_the_cosine_law(self):
        cosine = {"power_law": {"range": [0, 1], "exponent": 1}}
        for direction, low, density in (
            ({"cone": "60 deg"}, 0.5, lambda _: 2),
            ({"mu": cosine}, 0, lambda mu: 2 * mu),
        ):
            source = {"point": [-5, 0, 0], "direction": {"axis": "x", **direction}}
            deck = room(GREY, source, x=slices("x")) | {"domain": {"box": {"x": [-5, 5]}}}

            def passed(x, low=low, density=density):
                return quad(lambda mu: density(mu) * np.exp(-0.5 * (x + 5) / mu), low, 1)[0]

            self.assert_slices(self.solve(deck, *SMALL), x=[-passed(x) for x in EDGES])

    def test_a_point_sees_the_emission_per_steradian(self):
        direction = {
            "mu": {"points": [0, 1], "weights": [1, 3]},
            "phi": {"edges": ["90 deg", "180 deg", "360 deg"], "weights": [1, 1]},
        }
        points = [[-1, 2, 2], [1, -2, 2], [1, 2, 2], [-1, 2, -2]]
        deck = room(GREY, {"point": [0, 0, 0], "direction": direction}, p={"points": points})
        towards = (0.5 + 2 / 3) * np.array([1, 0.5, 0, 0]) / np.pi
        mean, _ = scored(self.solve(deck, *sized(10, 2)), "p")
        np.testing.assert_allclose(mean, towards * np.exp(-1.5) / 9, rtol=1e-6)

    def test_points_agree_with_tracks(self):
        scatterer = {"total": [0.3], "scatter": [[0.2]]}
        polar = {"mixture": [{"normal": {"mean": 1, "sigma": 0.5}}, {"edges": [-1, 1]}]}
        skew = {"axis": [1, 0, 1], "mu": polar, "phi": {"normal": {"mean": 0, "sigma": 2}}}
        cube = {"box": {"x": [-1, 3], "y": [-2, 2], "z": [-1, 3]}}
        for source in (
            {"position": {"r": 4, "z": -2}, "direction": skew},
            {**cube, "direction": skew},
            {"point": [-2, 0, -5], "direction": "z"},
        ):
            deck = room(
                scatterer,
                source,
                p={"points": [[1.5, 0, 1]]},
                v={"sphere": {"center": [1.5, 0, 1], "radius": 0.5}, "average": True},
            )
            with self.subTest(source):
                run = self.solve(deck, "boundaries.x_high=reflect", *sized(8000, 30))
                self.assert_agrees(scored(run, "p"), *scored(run, "v"))

    def test_a_transient_takes_a_beam(self):
        source = {"position": {"r": [0, 1], "z": -5}, "direction": "z", "time": [0, 1]}
        deck = room({**GREY, "speed": [100]}, source, z=slices("z")) | {"time": {"end": 2}}
        self.assert_slices(self.solve(deck, *sized(500, 20)), z=-np.exp(-0.5 * (EDGES + 5)))


class Energies(SourceCase):
    EDGES = np.array([0, 0.5, 1, 2, 4, 8, 15]) * 1e6
    PARTS = (
        {"weight": 2, "maxwell": "1.5 MeV"},
        {"normal": {"mean": "1 MeV", "sigma": "2 MeV"}},
        {"power_law": {"range": ["0.1 MeV", "10 MeV"], "exponent": -1}},
        {"lines": ["3 MeV"]},
    )

    def check(self, deck):
        edges = np.clip(self.EDGES, 2e5, 1.2e7)
        whole = 2 * gamma.cdf(edges / 1.5e6, 1.5) + norm.cdf(edges, 1e6, 2e6) + (edges > 3e6)
        whole += np.log10(np.minimum(edges, 1e7)) / 2
        energy = {"mixture": self.PARTS, "between": [2e5, 1.2e7]}
        deck["sources"] = {"point": [0, 0, 0], "rate": 1, "energy": energy}
        deck["tallies"] = {"e": {"score": "leakage", "energy": list(self.EDGES)}}
        measured = scored(self.solve(deck, *SMALL), "e", "leakage")
        self.assert_agrees(measured, np.diff(whole) / (whole[-1] - whole[0]))

    def test_groups_take_their_shares(self):
        self.check(filled({"total": [0] * 6, "group_edges": list(self.EDGES[::-1])}, domain=ROOM))

    @needs_library
    def test_continuous_energies(self):
        self.check(filled({"nuclides": {"H1": 1e-12}}, domain=ROOM))

    @needs_library
    def test_the_example_runs(self):
        mean, _ = scored(self.solve("beam", *sized(1000, 5)), "behind")
        self.assertGreater(mean[0], 3 * mean[1])


class Files(SourceCase):
    def deck(self, *, particle=0, **keys):
        sites = [
            ((-5, 0, 0), (1, 0, 0), 2e6, 1, 2, particle),
            ((1.5, 0, 0), (0, 1, 0), 1, 2, 0.5, 0),
            ((3.5, 0, 0), (0, 0, 1), 2e6, 3, 1, 0),
            ((7, 0, 0), (0, 0, 1), 2e6, 4, 1, 0),
        ]
        with h5py.File(self.folder / "source.h5", "w") as file:
            file["source_bank"] = np.array(sites, SITE)
        black = {"total": [1e6] * 2, "speed": [1e9] * 2, "group_edges": [2e7, 1e3, 0]}
        return room(black, {"file": "source.h5", **keys}, x=slices("x"))

    def test_sites_keep_their_weights_energies_and_times(self):
        tallies = (
            "tallies.t={score: absorption, time: [0.5, 1.5, 2.5, 3.5]}",
            "tallies.e={score: absorption, energy: [0, 1e3, 2e7]}",
        )
        run = self.solve(self.deck(), *SMALL, *tallies)
        self.assert_slices(run, t=np.array([0, 2, 2.5, 3.5]) / 3, e=np.array([0, 0.5, 3.5]) / 3)
        self.assert_slices(run, x=(2 * (EDGES > -5) + 0.5 * (EDGES > 1.5) + (EDGES > 3.5)) / 3)

    def test_rejected_sites_are_replaced_or_killed(self):
        for only, rate in (
            ({"energy": [1e3, 1e7]}, 1.5),
            ({"time": [1, 9]}, 0.75),
            ({"energy": [1e3, 1e7], "rejected": "kill"}, 0.75),
        ):
            self.assert_agrees(
                result(self.solve(self.deck(only=only), *SMALL), "source_rate"), rate
            )

    def test_ranks_and_a_restart_change_nothing(self):
        deck = self.deck()
        ring = {"position": {"r": [1, 9]}, "direction": {"cone": 1}, "rate": [1, 1]}
        deck["sources"].append(ring)
        deck["mc"] = {"weight_windows": {"mesh": {}, "lower": 1e-9, "relative": True}}
        whole = self.solve(deck, *sized(500, 6))
        first = self.solve(deck, *sized(500, 3), ranks=3)
        rest = self.solve(deck, *sized(500, 6), "--restart", ranks=2, output=first.folder)
        self.assertEqual(rest.results["segments"], whole.results["segments"])
        np.testing.assert_allclose(*(scored(run, "x", "absorption") for run in (whole, rest)), 1e-9)

    def test_refusals(self):
        self.refused(self.deck(particle=1), "1 of its 4 sites are not neutrons")
        self.refused(self.deck(energy=5), "cannot go with 'file'")
        self.refused(self.deck(only={"time": [8, 9]}), "none of its sites")
        self.refused(self.deck(), "is for a steady run", "time.end=1")
        self.refused(self.deck(), "cannot see the uncollided", "tallies.p={points: [[0, 0, 0]]}")
        self.refused(self.deck(file="deck.yaml"), "sources.0.file")


class Windows(SourceCase):
    def test_relative_windows_by_energy_keep_the_mean(self):
        stuff = {"total": [1, 1], "group_edges": [2e7, 1e3, 0]}
        deck = room(stuff, {"point": [-5, 0, 0], "direction": "x", "rate": [1, 0]}, x=slices("x"))
        mesh = {"x": {"edges": [-5, 5], "cells": 10}}
        windows = {"mesh": mesh, "energy": [0, 1, 1e4, 2e7], "lower": [0, 0, "1e-9 * exp(-x)"]}
        deck["mc"] = {"weight_windows": windows | {"relative": True}}
        run = self.solve(deck, *sized(500, 30))
        mean, sigma = (values.ravel() for values in scored(run, "x", "absorption"))
        self.assert_agrees((mean, sigma), -np.diff(np.exp(-EDGES - 5)))
        # Without windows the last bin would have about one neutron.
        self.assertLess(sigma[-1], 0.1 * mean[-1])


class Refusals(SourceCase):
    def test_bad_input(self):
        origin = {"point": [0, 0, 0]}
        for source, message in (
            ({**origin, "direction": [0, 0, 0]}, "is zero"),
            ({**origin, "direction": {"axis": "x"}}, "give `cone` or `mu`"),
            ({**origin, "direction": {"cone": 1, "phi_zero": "z"}}, "lies along the axis"),
            ({**origin, "position": {"x": 1}}, "cannot go with"),
            ({"position": {"r": 1, "x": 1}}, "cannot go with r, phi and z"),
            ({"position": {"phi": 1}}, "no `r`"),
            ({"position": {"x": 7}}, "fewer than 1 in 10,000"),
            ({"position": {"points": [[0, 0, 0]], "weights": [1, 1]}}, "give 1"),
            ({"position": {"x": {"edges": [0, 1], "between": [2, 3]}}}, "keeps only 0"),
            ({"position": {"x": {"power_law": {"range": [0, 1], "exponent": -1}}}}, "no finite"),
            ({"position": {}, "rate_density": 1}, "give `rate`"),
            ({"only": {"fissile": True}}, "leaves no material"),
            ({"only": {"energy": [1, 2]}}, "give it `between`"),
            ({"only": {"cells": "a"}}, "has no `cells`"),
        ):
            with self.subTest(source):
                self.refused(room(GREY, source), message)

    def test_what_points_cannot_see(self):
        for source, message in (
            ({"point": [1, 0, -3], "direction": "z"}, "may lie in the beam"),
            ({"position": {"r": [0, 2], "z": -3}, "direction": "z"}, "may lie in the beam"),
            ({"point": [0, 0, 0], "direction": {"mu": 0.5}}, "may lie in the beam"),
            ({"position": {"r": [0, 2]}}, "within the `position`"),
        ):
            self.refused(room(GREY, source, p={"points": [[1, 0, 0]]}), message)

    def test_other_packages(self):
        deck = room(GREY, {"point": [0, 0, 0], "direction": "z"}, t={})
        self.refused(deck, "is for mc, not for transport", "physics=transport")
        self.refused(deck, "cannot be biased by an adjoint solve", "physics=[transport, mc]")


if __name__ == "__main__":
    harness.main()
