"""The long benchmarks of thermal photons. They print the figures of docs/verification.md.

With QUINTET_PLOTS set to a folder, the Crooked Pipe is drawn there, which needs matplotlib.
"""

import os
from pathlib import Path

import numpy as np

import harness
from cases import (
    BRANSON,
    A,
    C,
    PhotonCase,
    axis,
    front_position,
    one_material_deck,
    planck_fractions,
    table,
)


class Slabs(PhotonCase):
    def test_su_olson(self):
        for absorbing in (1, 0.5):
            for tau in (0.1, 0.31623, 1, 3.16228, 10, 31.6228, 100):
                mesh = "mesh.x.cells=[400, 20, 20]" if tau < 2 else "mesh.x.cells=[40, 16, 50]"
                # The census is the estimate, and its faintest cells need this many to reach 1%.
                photons = {1: 2e6, 3.16228: 4e6, 10: 1e6}.get(tau, 5e5)
                step = f"time.step={min(tau / 40, 0.25)} * tau"
                errors = self.su_olson_errors(
                    absorbing, tau, mesh, step, f"imc.photons={photons}", threads=2
                )
                print(
                    f"Su-Olson, {absorbing=}, {tau=}: {len(errors)} values, worst {max(errors):.2%}"
                )
                self.assertLess(max(errors), 0.03)

    def test_marshak_front(self):
        for cells in (50, 100, 200):
            front = front_position(
                self.solve("marshak", f"mesh.x.cells={cells}", "imc.photons=5e3", threads=2).profile
            )
            print(f"Marshak, {cells} cells: front at {front:.4f} cm")
            self.assertAlmostEqual(front / 0.1436, 1, delta=0.03)

    def test_bransons_table(self):
        def misses(*overrides):
            """The cells, counted from 1, beyond the 3% that comes with Branson's table."""
            run = self.solve("marshak_coarse", "imc.photons=3e5", *overrides, threads=2)
            errors = np.array(run.profile["temperature"][:14]) / BRANSON - 1
            print("Branson's table, % by cell", *overrides, np.round(100 * errors, 1))
            return set((1 + np.flatnonzero(np.abs(errors) > 0.03)).tolist())

        # The manual lists these misses. Cell 14 holds the front, which tilting holds back.
        self.assertLessEqual(misses(), {14})
        self.assertLessEqual(misses("imc.tilt=true"), {13, 14})

    def test_relaxation(self):
        exact = max(root.real for root in np.roots([A, 0, 0, 1e14, -1e14]) if abs(root.imag) < 1e-9)
        tally = "tallies.mean={energy: groups, score: flux, time: [10 ns, 30 ns]}"
        run = self.solve("relaxation", tally, threads=2)
        flux = run.results["tallies"]["mean"]["flux"]
        shares = np.ravel(flux["mean"]) / (C * 2e-8 * A * exact**4)
        errors = np.abs(shares / planck_fractions(flux["axes"][1]["edges"], exact) - 1)
        temperature = np.mean(run.history["max_temperature"][-100:])
        print(
            f"Relaxation: {temperature:.5f} keV ({exact:.5f}); groups, %", np.round(100 * errors, 1)
        )
        self.assertAlmostEqual(temperature / exact, 1, delta=1e-3)
        self.assertLess(max(errors), 0.04)


class RandomWalk(PhotonCase):
    def compare(self, name, deck, *overrides):
        walked = self.solve(deck, *overrides, threads=2).results
        plain = self.solve(deck, *overrides, "imc.acceleration=none", threads=2).results
        ratios = {
            key: walked[key] / plain[key]
            for key in ("material_energy", "radiation_energy", "leaked_energy")
        }
        shown = ", ".join(f"{key} {ratio - 1:+.2%}" for key, ratio in ratios.items())
        saving = plain["segments"] / walked["segments"]
        print(f"Walks, {name}: {saving:.1f} times fewer segments; {shown}")
        np.testing.assert_allclose(list(ratios.values()), 1, 0.02)

    def test_an_opaque_marshak_wave(self):
        self.compare(
            "Marshak", "marshak_coarse", "define.opacity=1e4", "time.steps=20", "imc.photons=2e5"
        )

    def test_a_pulse_in_a_cylinder(self):
        deck = one_material_deck(
            {"scattering": 40, "absorption": 0.02, "specific_heat": 1e15},
            {"r": axis(1), "z": axis(2)},
            sources={"point": [0, 1], "power": 1e26, "time": [0, 1e-13]},
            time={"steps": 1, "step": 20 / C},
            imc={"photons": 5e5},
        )
        self.compare("a pulse", deck)

    def test_groups(self):
        deck = one_material_deck(
            {"absorption": "4000 / E^3", "scattering": 30, "specific_heat": 1e15},
            {"x": axis(0.5)},
            time={"steps": 1, "step": 4 / C},
            imc={"initial_temperature": "1 keV", "groups": [2, 3, 4, 6, 9, 14], "photons": 5e5},
        )
        self.compare("groups", deck, "imc.subcells=false")


def published(drive):
    rows = table(f"crooked_pipe_{drive}.csv")
    return [
        (rows["t_ns"][rows["point"] == i], rows["T_keV"][rows["point"] == i]) for i in range(1, 6)
    ]


def smoothed(run):
    """The five probes' temperatures, each averaged from t / 1.2 to 1.2 t."""
    history = run.history
    times = 1e9 * np.array(history["time"])
    near = np.abs(np.log(times[:, None] / times)) < np.log(1.2)
    weights = near / times * np.array(history["dt"])
    curves = [weights @ history[f"fiducial.temperature[{i}]"] / weights.sum(1) for i in range(5)]
    return [(times, curve) for curve in curves]


def arrival(times, temperatures):
    """The time at which a probe, which starts at 50 eV, first passes 70 eV."""
    after = np.argmax(temperatures > 0.07)
    if after == 0:
        return np.inf
    return np.interp(0.07, temperatures[after - 1 : after + 1], times[after - 1 : after + 1])


def draw(drive, run):
    folder = os.environ.get("QUINTET_PLOTS")
    if not folder:
        return
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.8), layout="tight")
    plot = figure.subplots()
    for i, (times, temperatures) in enumerate(published(drive)):
        own = run.history[f"fiducial.temperature[{i}]"]
        plot.semilogx(
            1e9 * np.array(run.history["time"]), own, f"C{i}", lw=1, label=f"point {i + 1}"
        )
        plot.semilogx(times, temperatures, f"C{i}o", mfc="none", ms=5)
    plot.set(
        xlabel="time (ns)",
        ylabel="temperature (keV)",
        title=f"{drive} eV: Quintet (lines), published (circles)",
    )
    plot.legend(frameon=False)
    figure.savefig(Path(folder) / f"crooked_pipe_{drive}.png", dpi=90)


class CrookedPipe(PhotonCase):
    # The misses that docs/verification.md lists, in eV, by drive, refinement and point.
    LISTED_MISSES = {
        (300, 1, 1): 13.3,
        (300, 2, 1): 17.6,
        (300, 2, 2): 6.9,
        (500, 1, 1): 27.1,
        (500, 2, 1): 27.2,
        (500, 2, 2): 11.5,
    }

    def measure(self, drive, deck, refinement):
        run = self.solve(deck, f"define.n={refinement}", "imc.photons=5e4", threads=2)
        ours, theirs = smoothed(run), published(drive)
        errors = []
        for own, (times, values) in zip(ours[:2], theirs[:2], strict=True):
            # The initial rise ends half way to the last published temperature.
            late = values > (0.05 + values[-1]) / 2
            differences = 1e3 * (np.interp(times[late], *own) - values[late])
            errors.append(max(np.abs(differences)))
        arrivals = [
            (arrival(*own), arrival(*other))
            for own, other in zip(ours[2:], theirs[2:], strict=True)
        ]
        print(
            f"Crooked Pipe, {drive} eV, n = {refinement}:",
            f"points 1 and 2 within {errors[0]:.1f} eV and {errors[1]:.1f} eV;",
            "arrivals " + ", ".join(f"{own:.3g} ns ({other:.3g})" for own, other in arrivals),
            f"in {run.summary['performance']['solve_seconds']:.0f} s",
            flush=True,
        )
        # The curves at 500 eV were digitised to 10 eV. Those at 300 eV state no accuracy, and are
        # given the same share of the drive.
        limit = 0.02 * drive
        for point, error in enumerate(errors, 1):
            listed = self.LISTED_MISSES.get((drive, refinement, point))
            if error > limit:
                print(f"    point {point} MISSES its limit of {limit:g} eV")
                self.assertIsNotNone(listed, "the manual does not list this miss")
                self.assertLess(error, listed + limit, "the miss has grown")
        for own, other in arrivals:
            self.assertLess(abs(np.log(own / other)), np.log(2))
        return run

    def test_300_ev(self):
        draw(300, self.measure(300, "crooked_pipe", 1))
        self.measure(300, "crooked_pipe", 2)

    def test_500_ev(self):
        draw(500, self.measure(500, "crooked_pipe_500", 1))
        self.measure(500, "crooked_pipe_500", 2)

    def test_walls_that_are_not_graded_delay_the_wave(self):
        run = self.solve(
            "crooked_pipe", "mesh.r.ratio=1", "mesh.z.ratio=1", "imc.subcells=false", threads=2
        )
        ours = [arrival(*curve) for curve in smoothed(run)[2:]]
        print("Crooked Pipe, 300 eV, not graded: arrivals", np.round(ours))
        self.assertGreater(ours[0], arrival(*published(300)[2]))


if __name__ == "__main__":
    harness.main()
