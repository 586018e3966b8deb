"""Regions, sources, lasers, species, tallies and outputs that never act, in every package."""

import json

import harness
from plain_decks import FOAM, GAS, PLASMA, RADIATION, SLAB, SOLID

CORNERS = """\
    $MeshFormat
    2.2 0 8
    $EndMeshFormat
    $PhysicalNames
    2
    2 1 "left"
    2 2 "right"
    $EndPhysicalNames
    $Nodes
    6
    1 0 0 0
    2 0.2 0 0
    3 0 0.2 0
    4 1 1 0
    5 0.8 1 0
    6 1 0.8 0
    $EndNodes
    $Elements
    2
    1 2 2 1 1 1 2 3
    2 2 2 2 2 4 5 6
    $EndElements
"""


def regions(*items: str) -> str:
    """An override, from items such as "a, sphere: {radius: 1}" that start with the material."""
    return "regions=[" + ", ".join(f"{{material: {item}}}" for item in items) + "]"


class WarningCase(harness.TestCase):
    def assert_warnings(self, warnings: list[str], expected: tuple[str, ...]) -> None:
        self.assertEqual(len(warnings), len(expected), warnings)
        for warning, pattern in zip(warnings, expected, strict=True):
            self.assertRegex(warning, pattern)

    def check(self, deck: str, overrides: list[str], *expected: str) -> None:
        done = self.quintet("check", self.write("deck.yaml", deck), *overrides, "--json")
        self.assert_warnings(json.loads(done.stdout)["warnings"], expected)

    def solve(self, deck: str, overrides: list[str], *expected: str, ranks: int = 1) -> None:
        run = self.run_deck(deck, *overrides, ranks=ranks)
        self.assert_warnings(run.summary["warnings"], expected)

    def restart(self, deck: str, first: list[str], second: list[str], *expected: str) -> None:
        folder = self.run_deck(deck, *first).folder
        run = self.run_deck(deck, *first, *second, "--restart", output=folder)
        self.assert_warnings(run.summary["warnings"], expected)


class Regions(WarningCase):
    def test_covered(self) -> None:
        self.check(SLAB, [regions("a, box: {x: [4, 6]}", "m")], "regions.0: shows nowhere")
        halves = ("b, box: {x: [3, 0.1 * 3 * 17]}", "m, box: {x: [5.1, 7]}")
        self.check(SLAB, [regions("m", "a, box: {x: [4, 6]}", *halves)], "regions.1: shows nowhere")
        world, ball = "m, sphere: {radius: 9}", "sphere: {radius: 1, center: [1, 2, 3]}"
        for covers in (
            [f"b, {ball}"],
            ["b, cylinder: {radius: 1, center: [1, 2]}"],
            [f"b, sphere: {{radius: 1.5, center: [{x}, 2, 3]}}" for x in (0.2, 1.8)],
        ):
            self.check(SOLID, [regions(world, f"a, {ball}", *covers)], "regions.1: shows nowhere")

    def test_inner_first(self) -> None:
        self.check(
            SOLID,
            [regions("a, sphere: {radius: 1}", "m, sphere: {radius: 5}")],
            "regions.0: shows nowhere",
            "regions.1: reaches outside the first region",
        )

    def test_beyond_the_domain(self) -> None:
        world = "m, sphere: {radius: 5}"
        cube = "a, box: {x: [0, 3], y: [0, 3], z: [0, 3]}"
        self.check(SOLID, [regions(world, cube)], "regions.1: reaches outside")
        self.check(SOLID, [regions(world, cube), "domain={sphere: {radius: 5}}"])
        corner = "a, sphere: {radius: 0.5, center: [4, 4, 4]}"
        self.check(
            SOLID, [regions("m", corner), "domain={sphere: {radius: 5}}"], "outside the domain"
        )

    def test_sound_geometries(self) -> None:
        self.check(SLAB, [regions("m", "a, box: {x: [4, 6]}", "b, box: {x: [4 + 1e-11, 6]}")])
        self.check(SLAB, [regions("void", "a, box: {x: [0, 4]}", "b, box: {x: [4, 10]}")])
        world = "m, sphere: {radius: 5}"
        for rest in (
            ["a, sphere: {radius: 1}", "b, sphere: {radius: 1 - 1e-12}"],
            ["a, sphere: {radius: 1e-9, center: [1, 2, 3]}"],
            ["a, sphere: {radius: 2, center: [0, 1.8, 2.4]}"],
            ["a, cylinder: {radius: 1}", "b, half_space: {point: [2, 2, 2], normal: [-1, -1, 0]}"],
        ):
            self.check(SOLID, [regions(world, *rest)])
        octant = regions("m, box: {x: [0, 5], y: [0, 5], z: [0, 5]}", "a, sphere: {radius: 1}")
        self.check(SOLID, [octant, *(f"boundaries.{axis}_low=reflect" for axis in "xyz")])

    def test_parts(self) -> None:
        lattice = "regions=[{lattice: {pitch: [2, 2], key: {P: pin}, map: [PP, PP]}}]"
        for part, expected in (
            ("{material: a, cylinder: {radius: 0.5}}, {material: m}", "pin.0: shows nowhere"),
            (
                "{material: m}, {material: a, cylinder: {radius: 0.5, center: [3, 3]}}",
                "pin.1: lies outside its lattice cell",
            ),
        ):
            self.check(
                SOLID,
                [lattice, f"parts={{pin: [{part}]}}", "sources={point: [0, 0, 0], rate: 1}"],
                expected,
            )

    def test_elements(self) -> None:
        self.write("corners.msh", CORNERS)
        deck = SLAB.replace("{x: {edges: [0, 10], cells: 20}}", "{file: corners.msh}")
        self.check(deck, [regions("m", "a, volume: left")])
        self.check(deck, [regions("a, volume: left", "m")], "regions.0: shows nowhere")
        for place in ("box: {x: [0.4, 0.6]}", "volume: left, box: {x: [0.7, 1]}"):
            self.check(deck, [regions("m", f"a, {place}")], "regions.1: lies outside")


class Sources(WarningCase):
    def test_outside_the_run(self) -> None:
        late = "source 'sources.0' starts at t = 5 s, .* a bare number is in s"
        for physics in ("transport", "mc"):
            timed = [f"physics={physics}", "time={end: 10 us, steps: 3}"]
            self.check(SLAB, [*timed, "sources.0.time=[5, 6]"], late)
            self.check(SLAB, [*timed, "sources.0.time=[-2, -1]"], "before the run starts")
            self.check(SLAB, [*timed, "sources.0.time=[5 us, 6]"])
        self.check(FOAM, ["sources.0.time=[5, 6]"], late)
        self.check(FOAM, ["sources.0.time=[5, 6]", "time={steps: 2, step: 1 ps}"], late)

    def test_known_only_at_the_end(self) -> None:
        self.solve(SLAB, ["time={steps: 2, cfl: 1}", "sources.0.time=[5, 6]"], "starts at t = 5 s")
        source = "sources={power_density: 1e-9, time: [5, 6]}"
        self.check(GAS, [*RADIATION, source])
        self.solve(GAS, [*RADIATION, source], "starts at t = 5, .* code units")
        self.check(GAS, [*RADIATION, source, "time.end=1"], "starts at t = 5, .* code units")

    def test_zero_strength(self) -> None:
        self.check(SLAB, ["sources=[{rate: 1}, {rate: 0}]"], "'sources.1' has zero strength")
        self.check(FOAM, ["sources.0.temperature=0 keV"], "has zero strength")
        self.check(SLAB, ["boundaries.x={type: incoming, flux: 0}"], "incoming flux is zero")

    def test_expression_that_stays_zero(self) -> None:
        never = "was zero wherever and whenever"
        pair = "sources=[{rate_density: 'x < 0.1 ? 1 : 0'}, {rate_density: 'x > 20 ? 1 : 0'}]"
        self.solve(SLAB, [pair], f"'sources.1' {never}", ranks=2)
        inflow = "boundaries.x_low={type: incoming, flux: 't > 5 ? 1 : 0'}"
        self.solve(SLAB, [inflow, "time={end: 1, steps: 2}"], f"incoming flux {never}")
        self.solve(FOAM, ["sources.0.temperature='t > 0.1 ? 1 keV : 0 keV'"], never)

    def test_gravity_heating_and_cooling(self) -> None:
        never = "a formula in it was zero wherever and whenever"
        self.solve(GAS, ["mhd.gravity=['t > 5 ? 1 : 0', 1, 0]"], f"mhd.gravity: {never}")
        self.solve(GAS, ["mhd.gravity={potential: 'x > 5 ? x : 0'}"], f"mhd.gravity: {never}")
        self.solve(GAS, ["mhd.gravity=['t > 0 ? 1 : 0', 'x > 5 ? 1 : 0', 0]"])
        dead, live = "'t > 5 ? 1 : 0'", "'x > 0.9 ? 0.1 * density : 0'"
        self.solve(GAS, [f"mhd.heating={dead}", f"mhd.cooling={live}"], f"heating: {never}")
        self.solve(GAS, [f"mhd.heating={live}", f"mhd.cooling={dead}"], f"cooling: {never}")
        self.solve(GAS, [f"mhd.heating={dead}", f"mhd.cooling={dead}"], "changed no cell")

    def test_atoms_per_cubic_centimetre(self) -> None:
        materials = "materials={m: {nuclides: {U235: 4.8e22}}}"
        done = self.quintet("check", self.write("deck.yaml", SOLID), materials, status=2)
        self.assertIn("write 4.8e+22 /cm3", done.stderr)


class Restarts(WarningCase):
    def test_source_that_is_over(self) -> None:
        over = "sources.1.time: is over by the restart"
        for physics in ("transport", "mc"):
            first = [f"physics={physics}", "time={end: 2, step: 1}"]
            self.restart(SLAB, first, ["time.end=4", "sources.1={rate: 1, time: [0, 1]}"], over)
        first = ["time={end: 2, step: 1}"]
        self.restart(SLAB, first, ["time.end=4", "sources.1={rate: 1, time: [0, 3]}"])
        self.restart(
            SLAB, [*first, "sources.0.rate=1 + t"], ["time.end=4", "sources.0.time=[0, 2]"]
        )
        heater = "sources.1={power_density: 1e-9, time: [0, 1e-11]}"
        self.restart(FOAM, [], ["time.end=60 ps", heater], over)
        heater = heater.replace("1e-11", "0.01")
        self.restart(
            GAS, [*RADIATION, "sources=[{power_density: 1e-9}]"], ["time.steps=4", heater], over
        )

    def test_only_what_has_changed_is_known_to_be_idle(self) -> None:
        for physics in ("transport", "mc"):
            first = [
                f"physics={physics}",
                "time={end: 2, step: 1}",
                "sources.0.rate='t < 1 ? 1 : 0'",
            ]
            second = ["time.end=4", "sources.1={rate: 't > 9 ? 1 : 0'}"]
            self.restart(SLAB, first, second, "'sources.1' was zero .*since the restart")
        first = ["mhd.heating='t < 0.01 ? 1 : 0'"]
        self.restart(GAS, first, ["time.steps=5", "mhd.gravity=['t > 5 ? 1 : 0', 0, 0]"], "gravity")
        histogram = "pic.histograms.h={species: e, x: {range: [2, 3]}}"
        self.restart(PLASMA, [], ["time.end=6 fs", histogram], "has counted no particle")

    def test_laser(self) -> None:
        laser = "{face: x_low, wavelength: 0.8 um, a0: 0.5, duration_fwhm: 4 fs}"
        pair = ["time.end=26 fs", f"pic.lasers=[{laser}, {laser}]"]
        self.restart(PLASMA, ["time.end=25 fs"], pair, "lasers.1: the pulse has passed before")
        self.restart(PLASMA, ["time.end=10 fs"], pair, "lasers.1: .* its front is cut off")
        self.restart(PLASMA, ["time.end=25 fs"], [*pair, "pic.lasers.1.peak_time=35 fs"])


class Plasma(WarningCase):
    def test_lasers_and_window(self) -> None:
        self.check(PLASMA, [])
        self.check(PLASMA, ["pic.lasers.peak_time=10"], "arrives at t = 10 s, .* is in s")
        self.check(PLASMA, ["pic.lasers.peak_time=10", "time={steps: 9}"], "never acts")
        self.check(PLASMA, ["pic.lasers.peak_time=-1 ps"], "has passed before the run starts")
        self.check(PLASMA, ["pic.lasers.a0=0"], "has zero strength")
        self.check(PLASMA, ["pic.window.start=30"], "never moves")
        beam = ["mesh.y={edges: [0, 8 um], cells: 40}", "pic.species.e.per_cell=1"]
        beam += ["pic.lasers.waist=2 um"]
        self.check(PLASMA, [*beam, "pic.lasers.focus=[4 um, 4]"], "no light enters")
        self.check(PLASMA, [*beam, "pic.lasers.focus=[40 um, 9 um]"])
        self.check(PLASMA, [*beam, "pic.lasers.waist=2"], "waist: is far wider .* is in m")
        self.check(PLASMA, ["pic.lasers.waist=2 mm"])

    def test_external_fields(self) -> None:
        field = "pic.external.electric_field=[0, 't > 10 ? 1e9 : 0', 0]"
        steady = "pic.external.magnetic_field=['x > 7 um ? 1 : 0', 0, 0]"
        self.solve(PLASMA, [field, steady], "electric_field: a formula in it was zero", ranks=2)
        self.solve(PLASMA, [field.replace("10 ?", "4 fs ?")])

    def test_particle_output(self) -> None:
        self.solve(PLASMA, ["output={species: e, where: x > 5}"], "where: has chosen no particle")
        self.solve(PLASMA, ["output={species: e, where: x > 7 um}"], ranks=2)

    def test_species(self) -> None:
        empty = "pic.species.e.number_density='x > 2 ? 1e25 : 0'"
        self.check(PLASMA, [empty], "is zero everywhere .* is in m")
        self.solve(PLASMA, [empty], "is zero everywhere")
        self.check(PLASMA, ["pic.species.p={particle: proton}"], "p: has no particles")
        moving = ["pic.lasers=null", "pic.window.start=0"]
        self.solve(PLASMA, [*moving, empty], "is zero everywhere in the mesh up to")
        self.solve(PLASMA, [*moving, empty.replace("2 ?", "9 um ?")], ranks=2)
        species = "pic.species.p={particle: proton, number_density: 'x > 2 ? 1 : 0', per_cell: 1}"
        self.solve(GAS, ["physics=[mhd, pic]", species], "is zero everywhere")

    def test_histograms(self) -> None:
        histogram = "pic.histograms.h={species: e, x: {range: [2, 3]}}"
        self.solve(PLASMA, [histogram], "h: has counted no particle")
        self.check(PLASMA, [histogram, "pic.histograms.h.every=1"], "every: first falls due")


class Outputs(WarningCase):
    def test_time_bins(self) -> None:
        late = "has time bins after the end"
        self.check(FOAM, ["tallies.t={score: temperature, time: [0, 0.1, 0.2]}"], late)
        self.check(FOAM, ["tallies.t={score: temperature, time: [0, 30 ps, 1]}"])
        self.check(SLAB, ["time.end=1", "tallies.t={time: [0, 1, 2]}"], late)
        self.solve(GAS, ["tallies.t={score: density, time: [0, 1, 2]}"], late)
        self.solve(GAS, ["tallies.t={score: density, time: [0, 1, 2]}", "time.end=2"])

    def test_tally_mesh(self) -> None:
        outside = "tallies.t={score: temperature, mesh: {x: {edges: [1, 2], cells: 2}}}"
        self.check(FOAM, [outside], "lies outside the domain")

    def test_energy_bins(self) -> None:
        edges = "materials.m.group_edges=[20 MeV, 1 keV]"
        self.check(SLAB, [edges, "tallies.t.energy=[1, 14]"], "hold no group")
        self.check(SLAB, [edges, "tallies.t.energy=[1, 20 MeV]"])

    def test_fission_score(self) -> None:
        for physics in ("transport", "mc"):
            tally = [f"physics={physics}", "tallies.t.score=[flux, fission]"]
            self.check(SLAB, tally, "no material is fissile")
            self.check(SLAB, [*tally, "materials.m.fission=[0.1]", "materials.m.nu=[2]"])

    def test_intervals(self) -> None:
        self.check(PLASMA, ["output.every=1"], "every: first falls due at t = 1 s")
        self.check(PLASMA, ["output.every=5 fs", "time.steps=2"])
        self.solve(GAS, ["output.every=1"], "every: first falls due")

    def test_refinement(self) -> None:
        self.solve(GAS, ["mesh.refine={levels: 1, where: x > 2}"], "has refined no block")
        self.solve(GAS, ["mesh.refine={levels: 1, where: x > 0.5}"])
        self.solve(GAS, ["mesh.refine={levels: 1, where: t > 1}", "time.end=2"])

    def test_extended_run_forgets_the_warning(self) -> None:
        timed = ("time={end: 1, step: 1}", "sources.0.time=[2, 3]")
        first = self.run_deck(SLAB, *timed)
        self.assert_warnings(first.summary["warnings"], ("never acts",))
        second = self.run_deck(SLAB, *timed, "time.end=4", "--restart", output=first.folder)
        self.assertEqual(second.summary["warnings"], [])


if __name__ == "__main__":
    harness.main()
