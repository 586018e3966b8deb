"""Tallies that are products of filters: exact answers, and sums that must agree to round-off."""

import json

import h5py
import numpy as np
from absent_data_test import Case

import harness
from cases import QuickCase, filled, scored, sized
from harness import needs_library, show

PI = np.pi
TWO_GROUPS = {
    "total": [1, 2],
    "scatter": [[0.5, 0.3], [0, 1.2]],
    "anisotropy": [[[0.1, 0.03], [0, 0]]],
    "fission": [0.02, 0.1],
    "nu": 2.5,
    "chi": [0.9, 0.1],
    "speed": [4, 1],
    "delayed": [
        {"fraction": 0.02, "decay_constant": 0.1, "spectrum": [0, 1]},
        {"fraction": 0.06, "decay_constant": 2, "spectrum": [0.5, 0.5]},
    ],
}
WATER = {"total": [0.8, 1.5], "scatter": [[0.4, 0.35], [0, 1.4]], "speed": [4, 1]}
CUBE = {name: {"edges": [-2, 2], "cells": 4} for name in "xyz"}
BALL = {
    "materials": {"fuel": TWO_GROUPS, "water": WATER},
    "regions": [
        {"name": "tank", "material": "water", "box": {name: [-2, 2] for name in "xyz"}},
        {"name": "ball", "material": "fuel", "sphere": {"radius": 1.5}},
    ],
    "sources": {"point": [0.1, 0.2, 0.3], "rate": [1, 0]},
}
PINS = {
    "materials": {"fuel": TWO_GROUPS, "water": WATER},
    "surfaces": {
        "rod": {"cylinder": {"axis": "z", "radius": 0.4}},
        "west": {"x": -1, "boundary": "reflect"},
        "middle": {"x": 1},
        "east": {"x": 2, "boundary": "vacuum"},
        "south": {"y": -1, "boundary": "reflect"},
        "north": {"y": 1, "boundary": "reflect"},
    },
    "cells": {
        "rod": {"region": "-rod", "material": "fuel", "universe": "pin"},
        "bath": {"region": "rod", "material": "water", "universe": "pin"},
        "pool": {"material": "water", "universe": "hole"},
        "core": {"region": "west -middle south -north", "fill": "grid"},
        "wall": {"region": "middle -east south -north", "material": "water"},
    },
    "lattices": {"grid": {"pitch": [1, 1], "corner": [-1, -1], "map": ["pin hole", "pin pin"]}},
    "sources": {"point": [-0.5, 0.45, 0], "rate": [1, 0]},
}


def mean(run, name, score="flux"):
    return np.array(run.tally(name, score))


def same(first, second, tolerance=1e-9):
    """Asserts that two sums of the same scores agree, and are not zero."""
    scale = np.max(np.abs(second))
    assert scale > 0
    np.testing.assert_allclose(first, second, rtol=0, atol=tolerance * scale)


def curved(system, **axes):
    edges = {name: {"edges": list(values)} for name, values in axes.items()}
    return {"coordinates": system, **edges}


def net_outflow(faces):
    return faces[..., 0::2].sum(-1) - faces[..., 1::2].sum(-1)


class Places(QuickCase):
    def test_places_combine(self):
        box, scores = {"x": [0, 1], "y": [-1, 1]}, ["flux", "absorption"]
        common = {"energy": "groups", "time": [0, 0.5, 2], "score": scores}
        tallies = {
            "mesh": {"mesh": CUBE, **common},
            "material": {"by": "material", **common},
            "both": {"mesh": CUBE, "material": ["water", "fuel"], **common},
            "box": {"box": box},
            "cut": {"box": box, "by": "region"},
            "volume": {"box": {"x": [0, 2]}, "region": "ball"},
            "mean": {"box": {"x": [0, 2]}, "region": "ball", "average": True},
        }
        run = self.solve(BALL | {"tallies": tallies}, *sized(200, 2))
        axes = run.results["tallies"]["both"]["flux"]["axes"]
        self.assertEqual(
            [one["name"] for one in axes], ["material", "x", "y", "z", "group", "time"]
        )
        for score in scores:
            both = mean(run, "both", score)
            same(both.sum(0), mean(run, "mesh", score))
            same(both.sum((1, 2, 3))[::-1], mean(run, "material", score))
        same(mean(run, "cut").sum(), mean(run, "box"))
        same(mean(run, "mean") * 2 / 3 * PI * 1.5**3, mean(run, "volume"), 1e-5)

    def test_cells_universes_and_instances(self):
        quarters = {name: {"edges": [-1, 0, 1]} for name in "xy"}
        tallies = {
            "material": {"by": "material"},
            "cells": {"cell": ["core", "rod", "bath", "pool", "wall"]},
            "universes": {"universe": ["hole", "pin"]},
            "rods": {"instances": "rod"},
            "some": {"instances": [{"cell": "rod", "instance": 2}, "core"]},
            "quarters": {"mesh": quarters, "material": "fuel"},
            "born": {"cell_born": ["rod", "bath"]},
            "from": {"cell_from": ["rod", "bath", "pool", "wall"], "cell": "rod"},
        }
        run = self.solve(PINS | {"tallies": tallies}, *sized(200, 2))
        core, rod, bath, pool, wall = mean(run, "cells")
        same([rod, bath + pool + wall], mean(run, "material"))
        same(core, rod + bath + pool)
        same([pool, rod + bath], mean(run, "universes"))
        # Instances count along x, from the lowest y.
        same(mean(run, "rods"), mean(run, "quarters")[0].T.ravel()[:3])
        same(mean(run, "some"), [mean(run, "rods")[2], core])
        same(mean(run, "born"), [core + wall, 0])
        same(mean(run, "from").sum(), rod)
        self.assertEqual(list(mean(run, "from")[0] > 0), [True, True, False, False])

    def test_curved_meshes_in_a_uniform_flux(self):
        """An isotropic field of flux 1 fills a void, and a quarter of it crosses a unit of area."""
        r, theta, phi, z = [0, 0.6, 1.5], [0, 1, PI / 2, PI], [0, 1, 4.5, 2 * PI], [-1, 0, 1.5]
        centre = {"center": [0.2, -0.1, 0.3]}
        ball = curved("spherical", r=r, theta=theta, phi=phi) | centre
        wedge = curved("cylindrical", r=[0.4, 1, 1.7], phi=[0.5, 2, 5.5], z=z) | centre
        lit = {"type": "incoming", "flux": [1]}
        deck = filled(
            {"total": [0]},
            domain={"box": {name: [-2, 2] for name in "xyz"}},
            boundaries=dict.fromkeys("xyz", lit),
            tallies={
                "ball": {"mesh": ball, "average": True},
                "wedge": {"mesh": wedge, "average": True},
                "faces": {"mesh": ball, "score": "current"},
                "angles": {"polar": theta, "azimuthal": [-PI, 1, PI], "average": True},
            },
        )
        run = self.solve(deck, *sized(10000, 20))
        worst = max(self.assert_agrees(scored(run, name), 1) for name in ("ball", "wedge"))
        r, theta, turn = np.array(r), np.array(theta), np.diff(phi)
        cap, ring = -np.diff(np.cos(theta)), np.diff(r**2) / 2
        areas = np.zeros((2, 3, 3, 3, 2, 2))
        for side, ends in enumerate((slice(-1), slice(1, None))):
            areas[..., 0, side, :] = np.einsum("i,j,k", r[ends] ** 2, cap, turn)[..., None]
            sines = np.sin(theta[ends]).round(12)
            areas[..., 1, side, :] = np.einsum("i,j,k", ring, sines, turn)[..., None]
            areas[..., 2, side, :] = np.einsum("i,j,k", ring, np.diff(theta), turn**0)[..., None]
        faces = self.assert_agrees(scored(run, "faces", "current"), areas.reshape(2, 3, 3, 12) / 4)
        self.assert_agrees(scored(run, "angles"), [np.outer(cap, [PI + 1, PI - 1]) / (4 * PI)])
        show(f"curved meshes: fluxes within {worst:.1f} sigma, and currents within {faces:.1f}")

    def test_a_source_at_the_centre_of_a_curved_mesh(self):
        ball = curved("spherical", r=[0, 1, 2], theta=[0, PI / 2, PI], phi=[0, PI, 2 * PI])
        deck = filled(
            {"total": [0]},
            domain={"sphere": {"radius": 2}},
            sources={"point": [0, 0, 0], "rate": 1},
            tallies={"ball": {"mesh": ball}, "faces": {"mesh": ball, "score": "current"}},
        )
        run = self.solve(deck, *sized(500, 10))
        same(mean(run, "ball").sum((1, 2)), [1, 1])
        self.assert_agrees(scored(run, "ball"), 0.25)
        same(mean(run, "faces", "current").sum((0, 1, 2)), [0, 1, 2] + [0] * 9)


class Currents(QuickCase):
    def test_partial_currents_of_a_mesh_sum_to_its_leakage(self):
        tallies = {
            "faces": {"mesh": CUBE, "score": "current", "time": [0, 1, 1e4]},
            "net": {"mesh": CUBE, "score": "leakage", "time": [0, 1, 1e4]},
        }
        deck = BALL | {"tallies": tallies, "boundaries": {"x_low": "reflect"}}
        run = self.solve(deck, *sized(300, 2))
        faces = np.moveaxis(mean(run, "faces", "current"), 3, 4)
        same(net_outflow(faces), mean(run, "net", "leakage"))
        same(faces[:-1, ..., 2], faces[1:, ..., 1])
        self.assertEqual(faces[0, ..., :2].max(), 0)
        same(net_outflow(faces).sum(), run.results["leakage"])

    def test_surfaces(self):
        names = ["rod", "west", "middle", "east"]
        tallies = {
            "net": {"surface": names, "score": "current"},
            "partial": {"surface": names, "score": "current", "partial": True},
            "fuel": {"by": "material", "score": "leakage"},
            "across": {"cell_from": ["core", "rod"], "cell": ["wall", "bath"], "score": "current"},
            "faces": {"mesh": {"x": {"edges": [-1, 1, 2]}}, "score": "current"},
        }
        run = self.solve(PINS | {"tallies": tallies}, *sized(300, 2))
        net, partial = mean(run, "net", "current"), mean(run, "partial", "current")
        same(partial[:, 1] - partial[:, 0], net)
        same(net[[0, 1, 3]], [mean(run, "fuel", "leakage")[0], 0, run.results["leakage"]])
        self.assertGreater(partial[1, 0], 0.1)
        same(np.diag(mean(run, "across", "current")), [partial[2, 1], partial[0, 1]])
        faces = mean(run, "faces", "current")
        same(faces, [[0, 0, *partial[2, ::-1]], [*partial[2], partial[3, 1], 0]])


class Scores(QuickCase):
    def test_an_infinite_medium_in_groups(self):
        nu_fission, fractions = 2.5 * np.array([0.02, 0.1]), np.array([0.02, 0.06])
        spectra = np.array([[0, 1], [0.5, 0.5]])
        chi = 0.92 * np.array([0.9, 0.1]) + fractions @ spectra
        scatter = np.array(TWO_GROUPS["scatter"])
        flux = np.linalg.solve(np.diag([1, 2]) - scatter.T - np.outer(chi, nu_fission), [1, 0])
        made = nu_fission * flux
        by_group = {"energy": "groups"}
        matrix = by_group | {"energy_out": "groups"}
        delayed = {"delayed_group": [2, 1]}
        tallies = {
            "rates": by_group | {"score": ["prompt_nu_fission", "inverse_velocity"]},
            "hits": by_group | {"estimator": "collision", "score": ["flux", "events"]},
            "families": delayed | {"score": ["delayed_nu_fission", "decay_rate"]},
            "scatter": matrix | {"legendre": 1, "score": "nu_scatter"},
            "fission": matrix | {"score": ["nu_fission", "prompt_nu_fission"]},
            "spectra": delayed | {"energy_out": "groups", "score": "delayed_nu_fission"},
            "forward": {"mu": [0, 1], "score": "scatter"},
        }
        deck = filled(TWO_GROUPS, mesh={}, sources={"rate": [1, 0]}, tallies=tallies)
        run = self.solve(deck, *sized(2000, 20))
        moments = np.stack([scatter, TWO_GROUPS["anisotropy"][0]], -1) * flux[:, None, None]
        born = fractions * made.sum()
        worst = 0
        for name, score, exact in (
            ("rates", "prompt_nu_fission", 0.92 * made),
            ("rates", "inverse_velocity", flux / [4, 1]),
            ("hits", "flux", flux),
            ("hits", "events", flux * [1, 2]),
            ("families", "delayed_nu_fission", born[::-1]),
            ("families", "decay_rate", (born * [0.1, 2])[::-1]),
            ("scatter", "nu_scatter", moments),
            ("fission", "nu_fission", np.outer(made, chi)),
            ("fission", "prompt_nu_fission", 0.92 * np.outer(made, [0.9, 0.1])),
            ("spectra", "delayed_nu_fission", (born * spectra.T)[:, ::-1]),
            ("forward", "scatter", (moments @ [0.5, 0.75]).sum()),
        ):
            with self.subTest(f"{name}: {score}"):
                worst = max(worst, self.assert_agrees(scored(run, name, score), exact))
        show(f"scores and matrices in an infinite medium: within {worst:.1f} sigma")

    def test_orders_of_collision(self):
        deck = filled(
            {"total": [1], "scatter": [[0.5]]},
            mesh={},
            sources={"rate": 1},
            tallies={"orders": {"collision": [0, 1, 3]}},
        )
        self.assert_agrees(scored(self.solve(deck, *sized(1000, 20)), "orders"), [1, 0.5, 0.125])


@needs_library
class Nuclides(Case):
    def test_nuclides_sum_to_their_material(self):
        scores = ["total", "nu_scatter", "kappa_fission", "delayed_nu_fission", "(n,gamma)"]
        names = ["U238", "total", "U235", "O16"]
        edges = [0, 1e5, 2e7]
        tallies = {
            "whole": {"by": "material", "score": scores, "reactions": 102},
            "each": {"nuclides": names, "score": scores},
            "micro": {"nuclides": "U235", "microscopic": True, "score": "total"},
            "twice": {"energy_function": {"energies": [1e5, 2e7], "values": [2, 2]}},
            "fast": {"energy": edges},
            "matrix": {"nuclides": names, "energy_out": edges, "score": "nu_scatter"},
        }
        deck = filled(
            {"nuclides": {"U235": 0.002, "U238": 0.02, "O16": 0.04}},
            domain={"sphere": {"radius": 10}},
            sources={"point": [0, 0, 0], "rate": 1, "energy": 14e6},
            tallies=tallies,
        )
        run = self.solve(deck, *sized(200, 20))
        for score in scores:
            each = mean(run, "each", score)[0]
            same([each[1], each.sum() / 2], mean(run, "whole", score)[0])
        same(mean(run, "whole", "(n,gamma)"), mean(run, "whole", "mt102"))
        same(0.002 * mean(run, "micro", "total"), mean(run, "each", "total")[0, 2])
        same(mean(run, "twice"), 2 * mean(run, "fast")[0, 1])
        values, sigmas = scored(run, "matrix", "nu_scatter")
        self.assert_agrees((values.sum(-1), sigmas.sum(-1)), *scored(run, "each", "nu_scatter"))

    def test_the_extra_neutrons_of_a_scattering_are_newly_born(self):
        """In an infinite medium, each neutron that is born has one first collision."""
        first = {"collision": 1, "estimator": "collision", "score": "total"}
        deck = filled(
            {"nuclides": {"Fe56": 0.08, "B10": 0.02}},
            sources={"rate": 1, "energy": 14e6},
            tallies={"first": first, "all": {"score": ["scatter", "nu_scatter"]}},
        )
        for capture in ("false", "true"):
            run = self.solve(deck, f"mc.implicit_capture={capture}", *sized(200, 20))
            extra = mean(run, "all", "nu_scatter") - mean(run, "all", "scatter")
            self.assertGreater(extra, 0.2)
            self.assert_agrees(scored(run, "first", "total"), 1 + extra, their_sigma=0.005)

    def test_dose(self):
        """ICRP 116 gives 301 pSv cm2 at 1 MeV."""
        deck = filled(
            {"nuclides": {"H1": 1e-20}},
            domain={"sphere": {"radius": 3}},
            sources={"point": [0, 0, 0], "rate": 1, "energy": 1e6},
            tallies={"here": {"points": [[0, 0, 2]], "score": "dose"}},
        )
        dose = self.solve(deck, *sized(5, 2)).results["tallies"]["here"]["dose"]
        self.assertEqual(dose["unit"], "pSv/s")
        same(dose["mean"], 301 / (16 * PI))

    def test_the_parts_of_the_energy_of_fission(self):
        parts = {"fragments": 160e6, "betas": 6e6, "prompt_photons": 7e6, "delayed_photons": 5e6}
        parts |= {"q_prompt": 180e6, "q_recoverable": 193e6}

        def add_release(data):
            group = data.create_group("fission_energy_release")
            for name, value in parts.items():
                group.create_dataset(name, data=[value]).attrs["type"] = np.bytes_("Polynomial")

        scores = ["fission", "fission_q_prompt", "fission_q_recoverable", "heating"]
        deck = filled({"nuclides": {"U234": 0.05}}, tallies={"all": {"score": scores}})
        self.assertIn("MT 458", self.solve(deck, status=2).stderr)
        library = self.edited("U234", add_release)
        run = self.solve(deck, library, "tallies.all.reactions=301", *sized(500, 1, 3))
        fission = mean(run, "all", "fission")
        same(mean(run, "all", "fission_q_prompt"), 180e6 * fission)
        same(mean(run, "all", "fission_q_recoverable"), 193e6 * fission)
        rest = mean(run, "all", "mt301") - 166e6 * fission
        same(mean(run, "all", "heating"), 166e6 * fission + run.history["k_eff"][-2] * rest, 1e-3)

    def test_the_example(self):
        run = self.solve("assembly_tallies", *sized(300, 4))
        self.assertEqual(mean(run, "matrix", "nu_scatter").shape, (1, 2, 2, 2))
        with h5py.File(run.folder / "tallies.h5") as file:
            rods = file["rods/current"]
            self.assertEqual(
                list(rods.attrs["axes"].astype(str)), ["surface", "direction", "energy"]
            )
            (thermal_in, fast_in), (thermal_out, fast_out) = rods["mean"][0]
        self.assertTrue(thermal_in > thermal_out and fast_out > fast_in)
        self.assertIn("rim [U238]", (run.folder / "report.html").read_text(encoding="utf-8"))


class Runs(QuickCase):
    def test_ranks_loops_and_restarts_change_nothing(self):
        tallies = {
            "rods": {"instances": "rod", "energy_out": "groups", "score": "nu_fission"},
            "rings": {"mesh": curved("cylindrical", r=[0, 1, 2]), "material": "water"},
            "walls": {"surface": ["rod", "west"], "partial": True, "score": "current"},
        }
        deck = PINS | {"tallies": tallies}
        for mode, shorter in (
            ("mc.mode=eigenvalue", "mc.batches.active=2"),
            ("time={end: 3, step: 1}", "time.end=1"),
        ):
            options = (mode, *sized(201, 4))
            first = self.solve(deck, *options)
            folder = self.solve(deck, *options, shorter, "mc.tracking=event", ranks=3).folder
            again = self.solve(deck, *options, "--restart", output=folder, threads=2)
            for name, entry in tallies.items():
                score = entry.get("score", "flux")
                same(scored(again, name, score), scored(first, name, score))

    def test_a_target_passes_over_bins_that_cannot_score(self):
        deck = PINS | {"tallies": {"made": {"cell": ["rod", "wall"], "score": "fission"}}}
        run = self.solve(deck, "mc.target={tally: made, relative_error: 0.1}", *sized(200, 50))
        self.assertLess(run.results["active_batches"], 50)

    def test_the_windows_of_an_adjoint_solve_bias_nothing(self):
        tallies = {
            "far": {"box": {"x": [1.5, 2]}},
            "matrix": {"material": "water", "energy_out": "groups", "score": "nu_scatter"},
            "faces": {"mesh": {"x": {"edges": [-1, 1]}}, "score": "current"},
        }
        deck = BALL | {"mesh": CUBE, "tallies": tallies, "mc": {"batches": {"active": 20}}}
        analog = self.solve(deck, "mc.particles=6000")
        options = ("physics=[transport, mc]", "coupling.tally=far", "mc.particles=6000")
        guided = self.run_deck(json.dumps(deck), *options)
        for name, score in (("matrix", "nu_scatter"), ("faces", "current")):
            self.assert_agrees(scored(guided, name, score), *scored(analog, name, score))

    def test_refusals(self):
        ball = "mesh: {coordinates: spherical, r: {edges: [0, 3]}"
        cube = f"mesh={json.dumps(CUBE)}"
        for deck, tally, *overrides, phrase in (
            (BALL, "cell: ball", "needs a deck with `cells`"),
            (PINS, "by: lattice", "tally their `instances`"),
            (PINS, "cell: rdo", "did you mean 'rod'"),
            (PINS, "cell: [rod, rod]", "listed twice"),
            (PINS, "instances: {cell: rod, instance: 3}", "has 3 instance(s)"),
            (PINS, "surface: rod", "goes only with `score` among: current"),
            (PINS, "score: current", "needs something to cross"),
            (PINS, "surface: rod, score: [current, flux]", "goes only with"),
            (BALL, "mu: [-1, 1], score: scatter, estimator: collision", "needs the analog"),
            (BALL, "nuclides: U235", "keep no nuclides"),
            (BALL, "score: heating", "needs materials that list `nuclides`"),
            (BALL, "score: kappa_fission", "no `energy_per_fission`"),
            (BALL, "material: fuel, score: leakage", "score `current` instead"),
            (BALL, "material: fuel, points: [[0, 0, 0]]", "tally over a small volume"),
            (BALL, "mesh: {r: {edges: [0, 1]}}", "is not for a cartesian mesh"),
            (BALL, ball + ", phi: {edges: [0, 360]}}", "a bare angle is in radians"),
            (BALL, ball + "}, average: true", "the edge of the domain cuts"),
            (BALL, "collision: 1", "time={end: 1}", "forgets its past"),
            (BALL, "estimator: collision", cube, "mc.geometry=mesh", "set mc.geometry to exact"),
            (BALL, "material: fuel", cube, "physics=transport", "is for mc"),
            (BALL, "by: region, box: {x: [0, 1]}", cube, "physics=transport", "cannot go with"),
            (BALL, "score: events", cube, "physics=transport", "only mc scores `events`"),
            (BALL, "material: fuel", cube, "physics=[transport, mc]", "can be optimised only"),
        ):
            with self.subTest(tally):
                path = self.write("deck.json", json.dumps({"physics": "mc"} | deck))
                done = self.quintet("check", path, f"tallies.one={{{tally}}}", *overrides, status=2)
                self.assertIn(phrase, done.stderr)


if __name__ == "__main__":
    harness.main()
