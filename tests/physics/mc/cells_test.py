"""Geometries of cells and surfaces, against exact answers and the same models made of regions."""

import copy
import math

import yaml

import harness

# One group, in which k = nu_fission / absorption = 1.5 wherever nothing leaks.
FUEL = {"total": [1.0], "scatter": [[0.8]], "nu_fission": [0.3], "chi": [1.0]}
WATER = {"total": [1.5], "scatter": [[1.45]]}
SETTINGS = {"particles": 2000, "batches": {"inactive": 5, "active": 30}}


def deck(surfaces, cells, **others):
    materials = {"fuel": FUEL, "water": WATER}
    parts = {"materials": materials, "surfaces": surfaces, "cells": cells, "mc": SETTINGS}
    return copy.deepcopy({"physics": "mc", **parts, **others})


def plane(degrees, offset=0.0, **others):
    normal = [math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0]
    return {"plane": {"normal": normal, "offset": offset}, **others}


def box(half, boundary):
    sides = (("low", -half), ("high", half))
    return {f"{a}_{side}": {a: at, "boundary": boundary} for a in "xy" for side, at in sides}


BOX = "x_low -x_high y_low -y_high"
PIN = {
    "pellet": {"universe": "P", "material": "fuel", "region": "-rod"},
    "coolant": {"universe": "P", "material": "water", "region": "rod"},
    "channel": {"universe": "W", "material": "water"},
}
ROD = {"rod": {"cylinder": {"radius": 0.5}}}


class CellsTest(harness.TestCase):
    def solve(self, model, *arguments, **options):
        return self.run_deck(yaml.safe_dump(model, sort_keys=False), *arguments, **options)

    def assert_same_k(self, first, second):
        results = [self.solve(model).results for model in (first, second)]
        self.assertEqual([each["lost_particles"] for each in results], [0, 0])
        sigma = math.hypot(*(each["k_eff_sigma"] for each in results))
        self.assertLess(sigma, 0.01)
        self.assertAlmostEqual(results[0]["k_eff"], results[1]["k_eff"], delta=4 * sigma)

    def test_closed_bodies_have_a_flat_flux(self):
        """A uniform source in a closed body gives source / absorption everywhere, if each boundary
        keeps the flux isotropic. The two cells then share it as their volumes."""
        hexagon = {f"s{i}": plane(60 * i + 10, 2, boundary="periodic") for i in range(6)}
        wedge = {
            "a": plane(90, boundary="periodic"),
            "b": plane(-20, boundary="periodic"),
            "s": {"sphere": {"radius": 2}, "boundary": "white"},
        }
        cone = {
            "s": {"cone": {"slope": 1, "apex": [0, 0, -2]}, "boundary": "reflect"},
            "a": {"z": 1, "boundary": "white"},
            "b": {"z": -2},
        }
        torus = {"torus": {"radius": 2, "semi_axes": [1, 0.5], "axis": "x"}, "boundary": "reflect"}
        ellipsoid = {"quadric": [1, 2, 1, 1, 0, 0, 0, 0, 0, -4], "boundary": "reflect"}
        inner = 0.5 - 1 / (6 * math.pi)  # by Pappus's theorem
        bodies = {
            "hexagon": (hexagon, " ".join(f"-s{i}" for i in range(6)), {"x": 0}, 0.5),
            "wedge": (wedge, "a b -s", {"sphere": {"radius": 1}}, 1 / 8),
            "cone": (cone, "-s -a b", {"z": 0}, 8 / 27),
            "torus": ({"s": torus}, "-s", {"cylinder": {"radius": 2, "axis": "x"}}, inner),
            "ellipsoid": (
                {"s": ellipsoid},
                "-s",
                {"quadric": [1, 2, 1, 1] + [0] * 5 + [-1]},
                1 / 8,
            ),
        }
        for name, (surfaces, region, cut, share) in bodies.items():
            cells = {
                "in": {"material": "fuel", "region": f"{region} -cut"},
                "out": {"material": "fuel", "region": f"{region} cut"},
            }
            model = deck({**surfaces, "cut": cut}, cells, tallies={"flux": {"by": "region"}})
            with self.subTest(name):
                run = self.solve(model)
                self.assertEqual((run.results["leakage"], run.results["lost_particles"]), (0, 0))
                flux = run.results["tallies"]["flux"]["flux"]
                for mean, sigma, part in zip(
                    flux["mean"], flux["sigma"], (share, 1 - share), strict=True
                ):
                    self.assertAlmostEqual(mean, part / 0.2, delta=4.5 * sigma)

    def test_a_lattice_equals_its_regions(self):
        rows = ["P P W", "P P P", "P W P"]
        cells = deck(
            {**ROD, **box(1.89, "reflect")},
            {**PIN, "core": {"fill": "pins", "region": BOX}},
            lattices={"pins": {"pitch": [1.26, 1.26], "map": rows}},
        )
        cells["surfaces"]["x_high"]["boundary"] = "vacuum"
        pin = [{"material": "water"}, {"material": "fuel", "cylinder": {"radius": 0.5}}]
        regions = {
            **{key: cells[key] for key in ("physics", "materials", "mc")},
            "domain": {"box": {"x": [-1.89, 1.89], "y": [-1.89, 1.89]}},
            "boundaries": {"x_low": "reflect", "y": "reflect"},
            "parts": {"pin": pin},
            "regions": [
                {"lattice": {"pitch": [1.26, 1.26], "key": {"P": "pin", "W": "water"}, "map": rows}}
            ],
        }
        self.assert_same_k(cells, regions)

    def test_a_moved_hexagonal_lattice_equals_its_rods(self):
        """The rods at the top and the upper right of the map are turned by 30 degrees and moved."""
        tank = {"tank": {"cylinder": {"radius": 4, "center": [1, 0]}, "boundary": "vacuum"}}
        half = {"half": {"y": 0.3, "boundary": "reflect"}}
        moved = {"fill": "pins", "rotation": [0, 0, 30], "translation": [0.5, 0.2, 0]}
        lattice = deck(
            {**ROD, **tank, **half},
            {**PIN, "core": {**moved, "region": "-tank half"}},
            lattices={
                "pins": {"hexagonal": "y", "pitch": [1.5], "outer": "W", "map": "P W P W W W W"}
            },
            sources={"point": [1, 1.5, 0], "rate": 1},
            tallies={"all": {"by": "material"}},
        )
        rods = copy.deepcopy(lattice)
        del rods["lattices"]
        for name, degrees in (("a", 120), ("b", 60)):
            angle = math.radians(degrees)
            centre = [0.5 + 1.5 * math.cos(angle), 0.2 + 1.5 * math.sin(angle)]
            rods["surfaces"][name] = {"cylinder": {"radius": 0.5, "center": centre}}
        rods["cells"] = {
            "rods": {"material": "fuel", "region": "-a | -b"},
            "rest": {"material": "water", "region": "-tank half ~(-a | -b)"},
        }
        first, second = (self.solve(model).tally("all") for model in (lattice, rods))
        # The same random numbers give the same histories, to round-off.
        for own, other in zip(first, second, strict=True):
            self.assertAlmostEqual(own / other, 1, delta=1e-3)

    def test_each_instance_can_have_its_own_material(self):
        surfaces = {**ROD, **box(1.26, "vacuum")}
        surfaces["x_low"]["boundary"] = surfaces["y_low"]["boundary"] = "reflect"
        lattice = {"pitch": [1.26, 1.26], "map": ["W W", "P W"]}
        core = {"core": {"fill": "pins", "region": BOX}}
        drawn = deck(surfaces, {**PIN, **core}, lattices={"pins": lattice})
        listed = copy.deepcopy(drawn)
        listed["lattices"]["pins"]["map"] = ["P P", "P P"]
        listed["cells"]["pellet"]["material"] = ["fuel", "water", "water", "water"]
        self.assert_same_k(drawn, listed)

    def test_an_albedo_scales_what_returns(self):
        """In a void, half of the neutrons leak at once, and the others after the mirror."""
        mirror = {"x": 0, "boundary": "reflect", "albedo": 0.4}
        model = deck(
            {"low": mirror, "high": {"x": 1, "boundary": "vacuum"}},
            {"gap": {"material": "void", "region": "low -high"}},
            sources={"point": [0.5, 0, 0], "rate": 1},
        )
        results = self.solve(model).results
        self.assertAlmostEqual(results["leakage"], 0.7, delta=4 * results["leakage_sigma"])

    def test_a_periodic_face_is_one_crossing_and_a_mirror_two(self):
        """The flux is 5 / 2 cm, and a quarter of it reaches each of the two faces."""
        tally = {"cell": ["slab"], "cell_from": ["slab"], "score": "current"}
        for boundary, crossings in (("periodic", 1.25), ("reflect", 2.5)):
            model = deck(
                {"a": {"x": 0, "boundary": boundary}, "b": {"x": 2, "boundary": boundary}},
                {"slab": {"material": "fuel", "region": "a -b"}},
                tallies={"back": tally},
            )
            current = self.solve(model).results["tallies"]["back"]["current"]
            self.assertAlmostEqual(
                current["mean"][0][0], crossings, delta=4.5 * current["sigma"][0][0]
            )

    def test_a_source_may_lie_on_mirrors(self):
        mirrors = {a: {a: 0, "boundary": "reflect"} for a in "xyz"}
        ball = {"ball": {"sphere": {"radius": 1}, "boundary": "vacuum"}}
        model = deck(
            {**mirrors, **ball},
            {"octant": {"material": "black", "region": "x -y z -ball"}},
            materials={"black": {"total": [1.0], "scatter": [[0.0]]}},
            sources={"point": [0, 0, 0], "rate": 1},
        )
        results = self.solve(model).results
        self.assertEqual(results["lost_particles"], 0)
        self.assertAlmostEqual(results["leakage"], 1 / math.e, delta=4 * results["leakage_sigma"])

    def test_ranks_and_loops_give_the_same_histories(self):
        model = deck(
            {**ROD, **box(2, "white")},
            {**PIN, "core": {"fill": "pins", "region": BOX}},
            lattices={"pins": {"hexagonal": "x", "pitch": [1.2], "outer": "W", "map": "P " * 7}},
        )
        short = "mc.batches={inactive: 0, active: 3}"
        k_eff = self.solve(model, short).results["k_eff"]
        other = self.solve(model, short, "mc.tracking=event", ranks=2)
        self.assertEqual(other.results["k_eff"], k_eff)

    def test_safety_spheres_change_no_history(self):
        """They are used in the root universe, and not in the same cells as a fill."""
        surfaces = {
            "ring": {"torus": {"radius": 6, "semi_axes": [2, 3]}},
            "egg": {"quadric": [1, 2, 1, 1, 0, 0, 0, 0, 0, -4]},
            "tank": {"sphere": {"radius": 30}, "boundary": "vacuum"},
        }
        cells = {
            "bodies": {"material": "black", "region": "-ring | -egg"},
            "pool": {"material": "water", "region": "ring egg -tank"},
        }
        in_root = deck(
            surfaces,
            cells,
            materials={"water": WATER, "black": {"total": [5.0], "scatter": [[0.0]]}},
            sources={"point": [0, 0, 5], "rate": 1},
            tallies={"all": {"by": "material"}},
            mc={"particles": 2000, "batches": {"active": 5}},
        )
        as_fill = copy.deepcopy(in_root)
        for cell in as_fill["cells"].values():
            cell["universe"] = "inner"
        as_fill["cells"]["holder"] = {"fill": "inner", "region": "-tank"}
        first, second = (self.solve(model).tally("all") for model in (in_root, as_fill))
        for own, other in zip(first[:2], second[:2], strict=True):
            self.assertAlmostEqual(own / other, 1, delta=1e-9)

    def test_volumes_are_those_of_the_bodies(self):
        """Each average is the integral over the volume that the cutting of boxes has found."""
        tilted = {"radius": 0.5, "axis": [1, 1, 0], "center": [0, 0, -2]}
        surfaces = {
            "all": {"sphere": {"radius": 4}, "boundary": "reflect"},
            "ring": {"torus": {"radius": 2, "semi_axes": [0.5, 0.7]}},
            "cone": {"cone": {"slope": 0.5, "apex": [0, 0, 1]}},
            "low": {"z": 1},
            "high": {"z": 3},
            "tube": {"cylinder": tilted},
            "start": plane(45, -1),
            "end": plane(45, 1),
        }
        bodies = {"ring": "-ring", "cone": "-cone low -high", "tube": "-tube start -end"}
        cells = {name: {"material": "fuel", "region": region} for name, region in bodies.items()}
        rest = " ".join(f"~({region})" for region in bodies.values())
        cells["rest"] = {"material": "water", "region": f"-all {rest}"}
        tallies = {"sum": {"by": "region"}, "mean": {"by": "region", "average": True}}
        run = self.solve(
            deck(surfaces, cells, tallies=tallies), "mc.batches={inactive: 0, active: 2}"
        )
        exact = [2 * math.pi**2 * 2 * 0.35, 2 * math.pi / 3, math.pi / 2]
        exact.append(4 / 3 * math.pi * 64 - sum(exact))
        for total, mean, volume in zip(run.tally("sum"), run.tally("mean"), exact, strict=True):
            self.assertAlmostEqual(total / mean / volume, 1, delta=2e-4)

    def test_transport_mixes_cells_as_it_does_regions(self):
        axis = {"edges": [-3, 3], "cells": 18}
        lattice = {"hexagonal": "x", "pitch": [1.2], "outer": "W", "map": "P P W W W W P"}
        core = {"fill": "pins", "region": BOX, "rotation": [0, 0, 60]}
        common = {"physics": "transport", "mesh": {"x": axis, "y": axis}}
        cells = deck(
            {**ROD, **box(3, "reflect")}, {**PIN, "core": core}, lattices={"pins": lattice}
        )
        del cells["mc"]
        rods = [
            {"material": "fuel", "cylinder": {"radius": 0.5, "center": [1.2 * x, 1.2 * y]}}
            for x, y in ((-1, 0), (-0.5, math.sqrt(0.75)), (1, 0))
        ]
        regions = {
            "materials": cells["materials"],
            "boundaries": {"x": "reflect", "y": "reflect"},
            "regions": [{"material": "water"}, *rods],
        }
        first, second = (self.solve({**model, **common}).results for model in (cells, regions))
        self.assertAlmostEqual(first["k_eff"], second["k_eff"], delta=1e-5)
        self.assertAlmostEqual(first["k_eff_error"] / second["k_eff_error"], 1, delta=0.5)
        white = self.solve({**cells, **common}, "surfaces.x_low.boundary=white", status=2)
        self.assertIn("transport cannot go with the boundary condition", white.stderr)

    def test_check_draws_slices(self):
        ball = {"ball": {"sphere": {"radius": 1}, "boundary": "vacuum"}}
        model = deck(ball, {"core": {"material": "fuel", "region": "-ball"}})
        file = self.write("ball.yaml", yaml.safe_dump(model))
        self.quintet("check", file, "--slices", "ball.html", "--through", 0, -0.5, 0.25)
        page = (self.folder / "ball.html").read_text(encoding="utf-8")
        for title in ("x = 0 cm", "y = -0.5 cm", "z = 0.25 cm"):
            self.assertIn(f"materials at {title}", page)

    def test_slices_of_a_prism_go_through_its_axis(self):
        sides = {f"side{i}": plane(60 * i, 5.2, boundary="reflect") for i in range(6)}
        ends = {"low": {"z": -1, "boundary": "vacuum"}, "high": {"z": 1, "boundary": "vacuum"}}
        region = " ".join(f"-{name}" for name in sides) + " low -high"
        model = deck({**sides, **ends}, {"core": {"material": "fuel", "region": region}})
        self.quintet("check", self.write("prism.yaml", yaml.safe_dump(model)), "--slices", "a.html")
        page = (self.folder / "a.html").read_text(encoding="utf-8")
        for axis in "xyz":
            self.assertIn(f"materials at {axis} = 0 cm", page)

    def test_faults_are_named_with_their_place(self):
        good = deck(
            {**ROD, **box(1.26, "reflect")},
            {**PIN, "core": {"fill": "pins", "region": BOX}},
            lattices={"pins": {"pitch": [1.26, 1.26], "map": ["P P", "P W"]}},
        )
        faults = {
            "cells.coolant.region=": r"cells 'pellet' and 'coolant' overlap at \(",
            "cells.coolant.region=rod -y_high y_low x_low -rod": "'pins' leaves a gap in the cell",
            "lattices.pins.pitch=[1.2, 1.2]": "'core' at .*give it an `outer`",
            "surfaces.x_low={x: -1.26}": r"no cell at \(-1.26, .*just beyond the cell",
            "cells.pellet.region=-rood": "unknown surface 'rood'; did you mean 'rod'",
            "cells.pellet.region=(-rod": "not closed",
            "cells.channel={universe: W, fill: pins}": "'W' inside itself",
            "cells.pellet.material=[fuel, water]": "2 materials but 3 instance",
            "surfaces.x_low.boundary=periodic": "periodic, but with which",
            "surfaces.rod.boundary=white": "only in universes that are moved or repeated",
            "boundaries.x=reflect": "cannot go with 'cells'",
            "lattices.pins={hexagonal: x, pitch: [1], map: P P P}": "1, 7, 19",
            "lattices.pins={hexagonal: x, pitch: [1, 1], map: [P P P P P P, P P P P P P P P]}": (
                "has 6 symbols, but each layer needs 7"
            ),
        }
        for override, message in faults.items():
            with self.subTest(override):
                override = override.replace("region=", "region='") + "'" * ("region=" in override)
                self.assertRegex(self.solve(good, override, status=2).stderr, message)

    def test_a_gap_that_only_a_particle_finds_is_named(self):
        model = deck(
            {"ball": {"sphere": {"radius": 1}}},
            {"hollow": {"material": "void", "region": "-ball"}},
            sources={"point": [0, 0, 0], "rate": 1},
        )
        errors = self.solve(model, status=3).stderr
        self.assertRegex(errors, r"no cell at \(.*just beyond the cell 'hollow'")


if __name__ == "__main__":
    harness.main()
