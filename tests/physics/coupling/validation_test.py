"""The long benchmarks of coupled runs. They print the figures of docs/verification.md.

With QUINTET_PLOTS set to a folder, the shocks are drawn there, which needs matplotlib.
"""

import os
from pathlib import Path

import numpy as np

import harness
import shields
import shocks
from cases import CoupledCase, batch_overrides, mean_and_sigma
from harness import needs_library, show


class WeightWindows(CoupledCase):
    def compare(self, deck, name, score, cadis, analog):
        first, second = (
            mean_and_sigma(self.solve(deck, *overrides, threads=2), name, score)
            for overrides in (cadis, (*analog, "physics=mc"))
        )
        show(f"{deck}: {first[0]} +- {first[1]} with windows, {second[0]} +- {second[1]} without")
        self.assert_agree(first, second, sigmas=3, precision=0.04)

    def test_the_duct(self):
        lean = ("mc.fields=false", "tallies.map=null")
        self.compare(
            "kobayashi3",
            "exit",
            "flux",
            (*lean, *batch_overrides(1e5, 100)),
            (*lean, *batch_overrides(1e6, 100)),
        )

    @needs_library
    def test_a_shield_thin_enough_for_analog_particles(self):
        thin = ("regions.1.box.x=[5, 25]", "regions.2.box.x=[25, 50]", "mc.target=null")
        thin += ("domain.box.x=[0, 60]", "tallies.dose.box.x=[50, 60]", "tallies.back=null")
        cadis = (*thin, "coupling.tally=dose", *batch_overrides(5000, 50))
        self.compare("shield", "dose", "response", cadis, (*thin, *batch_overrides(1e5, 50)))


class Streaming(CoupledCase):
    def test_gaps_agree_with_analog_runs(self):
        mirror = {"boundaries": {"x": ["reflect", "vacuum"]}}
        material = {"total": [0.5], "scatter": [[0.35]]}
        for name in ("OBLIQUE_SLIT", "RING", "DOGLEG"):
            deck = shields.wall(30, 10, getattr(shields, name), material, **mirror)
            run = self.solve(deck, *batch_overrides(2000, 20))
            plain = self.solve(deck, "physics=mc", *batch_overrides(4e5, 20))
            first, second = mean_and_sigma(run, "behind"), mean_and_sigma(plain, "behind")
            show(
                f"{name}: {first[0]} +- {first[1]}, and {second[0]} +- {second[1]} without windows"
            )
            self.assertGreater(run.results["transport"]["ducts"], 0)
            self.assert_agree(first, second, sigmas=3, precision=0.15)

    def test_the_sigma_behind_a_thick_dogleg_is_true(self):
        runs = [
            self.solve(shields.THICK_DOGLEG, *batch_overrides(500, 20), f"mc.seed={seed}")
            for seed in range(1, 17)
        ]
        means, sigmas = np.array([mean_and_sigma(run, "behind") for run in runs]).T[0]
        ratio = means.std(ddof=1) / np.sqrt(np.mean(sigmas**2))
        show(f"Dog-leg: {means.mean():.4g} +- {means.std() / 15**0.5:.2g}; spread {ratio:.2f}")
        self.assertLess(abs(np.log(ratio)), np.log(1.5))
        self.assertLess(np.median(sigmas / means), 0.25)

    def test_the_sigma_behind_a_hole_is_true(self):
        runs = [self.solve(shields.HOLE, f"mc.seed={seed}") for seed in range(1, 21)]
        means, sigmas = np.array([mean_and_sigma(run, "behind") for run in runs]).T[0]
        ratio = means.std(ddof=1) / np.sqrt(np.mean(sigmas**2))
        show(f"Hole: {means.mean():.4g} +- {means.std() / 19**0.5:.2g}; spread / sigma {ratio:.2f}")
        self.assertLess(abs(np.log(ratio)), np.log(1.5))

    def test_an_unconverged_adjoint_does_not_stall_the_run(self):
        slow = "transport.solver=source_iteration"
        run = self.solve(shields.THICK_SLAB, slow, *batch_overrides(500, 4))
        self.assertLess(run.results["mc"]["segments"], 5e7)


class Library(CoupledCase):
    @needs_library
    def test_a_pin_cell(self):
        exact = self.solve("pin_cell", "mc.particles=3e4", threads=2)
        library = f"define.library={exact.folder / 'mgxs.h5'}"
        groups = self.solve("pin_cell_groups", library, threads=2).results["k_eff"]
        k, sigma = exact.results["k_eff"], exact.results["k_eff_sigma"]
        show(f"Pin cell: {groups:.5f} in groups, {k:.5f} +- {sigma:.5f} with continuous energy")
        self.assertAlmostEqual(groups, k, delta=0.005)

    @needs_library
    def test_uranium_in_a_reflector_of_iron(self):
        deck = {
            "physics": "mc",
            "mesh": {"x": {"edges": [0, 2, 17], "cells": [20, 60]}},
            "boundaries": {"x": ["reflect", "vacuum"]},
            "materials": {
                "core": {"nuclides": {"U235": 0.045, "U238": 0.003}},
                "iron": {"density": 7.87, "atom_fractions": {"Fe56": 1}},
            },
            "regions": [{"material": "iron"}, {"material": "core", "box": {"x": [0, 2]}}],
        }
        exact = self.solve(deck, "mc={multigroup: {}, particles: 1e4, batches: {active: 60}}")
        library = {name: {"library": str(exact.folder / "mgxs.h5")} for name in deck["materials"]}
        groups = self.solve(deck | {"physics": "transport", "materials": library}).results["k_eff"]
        k, sigma = exact.results["k_eff"], exact.results["k_eff_sigma"]
        show(f"In iron: {groups:.4f} in groups, {k:.4f} +- {sigma:.4f} with continuous energy")
        self.assertAlmostEqual(groups, k, delta=0.005)
        told = exact.results["library_k_eff"], exact.results["library_k_eff_sigma"]
        self.assertAlmostEqual(groups, told[0], delta=3 * told[1])


def draw(mach, centres, measured, exact):
    folder = os.environ.get("QUINTET_PLOTS")
    if not folder:
        return
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.8), layout="tight")
    plot = figure.subplots()
    for i, name in enumerate(("density", "temperature", "radiation_temperature")):
        plot.plot(centres, measured[name], f"C{i}.", ms=3, label=name.replace("_", " "))
        plot.plot(centres, exact[name], "k", lw=0.6)
    title = f"Mach {mach}: Quintet (dots), diffusion theory (lines)"
    plot.set(xlabel="x (cm)", ylabel="over the value upstream", title=title)
    plot.legend(frameon=False)
    figure.savefig(Path(folder) / f"radiative_shock_{mach}.png", dpi=90)


class RadiativeShocks(CoupledCase):
    def measure(self, mach, edges, cells, end):
        """Few photons are in the cold gas at once, so their energy is a mean over time."""
        shock = shocks.Shock(mach)
        points = edges[0] + (edges[1] - edges[0]) * (np.arange(cells) + 0.5) / cells
        mean = {"points": points.tolist(), "time": [2 * end / 3, end]}
        mean["score"] = {"fourth_power": "radiation_temperature^4"}
        size = (f"mesh.x={{edges: {edges}, cells: {cells}}}", f"time.end={end}")
        run = self.solve(
            "radiative_shock", *shock.overrides(), *size, f"tallies.mean={mean}", threads=2
        )
        centres, measured = shocks.profile_of(run)
        measured["radiation_temperature"] = (
            np.ravel(run.tally("mean", "fourth_power")) ** 0.25 / shocks.COLD
        )
        errors, exact = shock.errors(centres, measured)
        for name, (of_norm, of_change) in errors.items():
            show(
                f"Mach {mach}, {name}: {of_norm:.2%} of the profile, {of_change:.1%} of its change"
            )
        draw(mach, centres, measured, exact)
        self.assertLess(np.max(list(errors.values())), 0.05)

    def test_mach_1_2(self):
        self.measure(1.2, [-0.02, 0.02], 128, 0.1)

    def test_mach_3(self):
        self.measure(3, [-0.015, 0.01], 160, 0.03)


if __name__ == "__main__":
    harness.main()
