"""The estimate of memory follows the peak when tallies, histograms or profiles take most of it."""

import json
import resource

import harness
from limits import file_limit, limited
from plain_decks import FOAM, GAS, PLASMA, SLAB

GLOW = """
physics: imc
mesh: {x: {edges: [0, 1], cells: 10}}
boundaries: {x: reflect}
materials: {gas: {density: 1, specific_heat: 1e22, absorption: 1e-3}}
time: {step: 10 ps, steps: 4}
imc: {initial_temperature: 1 keV}
"""
OPAQUE = "materials.gas.absorption=1e3"


class Tallies(harness.TestCase):
    def assert_estimate_grows_with_peak(self, deck: str, large: str, *overrides: str) -> None:
        """Compares differences, which leaves out the libraries' memory on this machine."""
        sizes = []
        for more in ([], [large]):
            arguments = (*overrides, *more)
            check = self.quintet("check", self.write("deck.yaml", deck), *arguments, "--json")
            peak = self.run_deck(deck, *arguments).summary["performance"]["peak_memory_bytes"]
            sizes.append((json.loads(check.stdout)["memory_bytes_per_rank"], peak))
        estimate, peak = (after - before for before, after in zip(*sizes, strict=True))
        self.assertGreater(peak, 50e6)
        self.assertAlmostEqual(estimate / peak, 1, delta=0.3)

    def test_transport(self) -> None:
        axis = "{edges: [0, 10], cells: 1000}"
        large = f"tallies.t={{mesh: {{x: {axis}, y: {axis}}}}}"
        self.assert_estimate_grows_with_peak(SLAB, large, "mesh.y={edges: [0, 10], cells: 4}")

    def test_an_automatic_first_collision_source(self) -> None:
        mesh = ", ".join(f"{axis}: {{edges: [0, 2], cells: 20}}" for axis in "xyz")
        deck = f"""
physics: transport
mesh: {{{mesh}}}
materials: {{gas: {{total: {[1] * 32}}}}}
sources: [{{rate: {[1] * 32}}}]
transport: {{solver: source_iteration, rays: 1e5, quadrature: {{order: 2}}}}
"""
        small = f"sources=[{{point: [1, 1, 1], rate: {[1] * 32}}}]"
        self.assert_estimate_grows_with_peak(deck, small)

    def test_gas(self) -> None:
        bins = "{from: 0, to: 0.01, bins: 2e5}"
        large = f"tallies.t={{score: [density, pressure], points: {[0.5] * 12}, time: {bins}}}"
        self.assert_estimate_grows_with_peak(GAS, large)

    def test_radiation(self) -> None:
        mesh, bins = "{x: {edges: [0, 0.25], cells: 2500}}", "{from: 0, to: 40 ps, bins: 2000}"
        large = f"tallies.t={{score: temperature, mesh: {mesh}, time: {bins}}}"
        self.assert_estimate_grows_with_peak(FOAM, large)

    def test_histogram(self) -> None:
        # With GPU loops the small run peaks 18 MB higher at another moment, which the histogram
        # must dwarf.
        large = "pic.histograms.h={species: e, x: {bins: 4000}, ux: {bins: 4000}}"
        self.assert_estimate_grows_with_peak(PLASMA, large)

    def test_monte_carlo(self) -> None:
        axis = "{edges: [0, 10], cells: 1000}"
        large = f"tallies.t={{mesh: {{x: {axis}, y: {axis}}}}}"
        self.assert_estimate_grows_with_peak(
            SLAB, large, "physics=mc", "mesh.y={edges: [0, 10], cells: 4}"
        )

    def test_long_line_of_gas(self) -> None:
        self.assert_estimate_grows_with_peak(GAS, "mesh.x.cells=3e5", "time.steps=1")


class Ranges(harness.TestCase):
    def assert_peaks_span_range(self, deck: str, least: list[str], most: list[str], *large) -> None:
        """`least` and `most` take a run to each end of its range, which the two have in common."""
        check = self.quintet("check", self.write("deck.yaml", deck), *large, *most, "--json")
        estimate = json.loads(check.stdout)
        span = estimate["most_memory_bytes_per_rank"] - estimate["least_memory_bytes_per_rank"]
        low, high = (
            self.run_deck(deck, *large, *end).summary["performance"]["peak_memory_bytes"]
            for end in (least, most)
        )
        self.assertGreater(high - low, 50e6)
        self.assertAlmostEqual(span / (high - low), 1, delta=0.3)

    def test_adaptive_gas(self) -> None:
        nowhere, everywhere = (f"mesh.refine={{levels: 2, where: x > {x}}}" for x in (9, -9))
        square = ("mesh.x.cells=256", "mesh.y={edges: [0, 1], cells: 256}", "time.steps=1")
        self.assert_peaks_span_range(GAS, [nowhere], [everywhere], *square)

    def test_census(self) -> None:
        # The radiation grows, so that the early photons are merged, which fills the third bank.
        growing = "time={steps: 8, step: {first: 0.1 ps, growth: 1.1}}"
        cold = ["imc.initial_radiation_temperature=0 keV", growing]
        # A late drive on a cold foam divides the last step, which keeps one more census.
        divided = [
            "materials.foam={density: 0.05, specific_heat: 1e13, absorption: 300}",
            "regions=[{material: gas}, {material: foam, box: {x: [0.9, 1]}}]",
            "imc.initial_temperature=1 keV * (x < 0.9) + 1 eV",
            "boundaries.x=[reflect, vacuum]",
            "sources={face: x_high, temperature: 1 keV, time: [0.95 ps, 1 s]}",
        ]
        self.assert_peaks_span_range(
            GLOW, [OPAQUE], cold + divided, "imc.photons=5e5", "imc.subcells=false"
        )

    def test_a_run_starts_if_its_census_may_fit(self) -> None:
        command = (self.write("deck.yaml", GLOW), "imc.photons=6e6", "time.steps=1", "--threads", 1)
        limit = limited(resource.RLIMIT_AS, 2 * 10**9)
        self.quintet(*command, OPAQUE, "-o", "opaque", **limit)
        done = self.quintet(*command, "-o", "clear", status=3, **limit)
        self.assertIn("photons outlive their step", done.stderr)


class Outputs(harness.TestCase):
    def test_long_profile_is_whole_and_in_order(self) -> None:
        cells = 30000
        run = self.run_deck(
            GAS, f"mesh.x.cells={cells}", "mhd.initial.density=1 + x", "time.steps=1", ranks=2
        )
        profile = run.profile
        self.assertEqual([int(x * cells) for x in profile["x"]], list(range(cells)))
        errors = (abs(rho - 1 - x) for x, rho in zip(profile["x"], profile["density"], strict=True))
        self.assertLess(max(errors), 1e-9)

    def test_lost_results_come_from_the_checkpoint(self) -> None:
        large = "pic.histograms.h={species: e, x: {bins: 500}, ux: {bins: 500}}"
        command = (self.write("deck.yaml", PLASMA), large, "-o", "out", "--threads", 1)
        done = self.quintet(*command, status=1, **file_limit(10**6))
        self.assertRegex(done.stderr, r"safe in out/checkpoint_\d+.h5: .* --restart")
        self.quintet(*command, "--restart")
        self.assertTrue((self.folder / "out/tallies.h5").exists())


if __name__ == "__main__":
    harness.main()
