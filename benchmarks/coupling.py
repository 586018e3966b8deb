#!/usr/bin/env python3
"""Times coupled runs: the gain from CADIS weight windows, and scaling to two threads and ranks.

    benchmarks/coupling.py [--repeats N] [windows] [scaling]

Run it on an idle machine, with OPENMC_CROSS_SECTIONS set.
"""

from typing import Any

from bench import ROOT, Bench, print_table, run_parts, seconds

EXAMPLES = ROOT / "inputs" / "coupling"
DUCT = ROOT / "inputs" / "transport" / "kobayashi3.yaml"
SHIELD = EXAMPLES / "shield.yaml"
CADIS = "physics=[transport, mc]"


def estimate(summary: Any, name: str, score: str) -> tuple[float, float]:
    result = summary["results"]["tallies"][name][score]
    return result["mean"][0], result["sigma"][0]


def row(label: str, summary: Any, name: str, score: str) -> list[str]:
    mean, sigma = estimate(summary, name, score)
    return [
        label,
        f"{mean:.4g} ± {sigma / mean:.1%}",
        f"{seconds(summary):.1f}",
        f"{summary['performance'].get('transport_seconds', 0):.1f}",
        f"{(mean / sigma) ** 2 / seconds(summary):.3g}",
    ]


def windows(bench: Bench) -> None:
    """Many small batches, since a figure of merit is only as good as its sigma."""
    lean = "tallies.detectors=null"  # point detectors would take most of the time
    analog = bench.run(DUCT, lean, "physics=mc", "mc.particles=1e5", "mc.batches.active=300")
    rows = [row("Duct, analog", analog, "exit", "flux")]
    for seed in range(1, bench.repeats + 1):
        size = ("mc.particles=1e4", "mc.batches.active=500", f"mc.seed={seed}")
        cadis = bench.run(DUCT, lean, CADIS, "coupling.tally=exit", *size)
        rows.append(row(f"Duct, CADIS, seed {seed}", cadis, "exit", "flux"))

    # No analog particle gets through. If a share p of histories score, n of them have a relative
    # variance of at least 1 / (n p), and p is at most the share that enters the tally.
    short = ("mc.target=null", "mc.particles=2000", "mc.batches.active=100")
    cadis = bench.run(SHIELD, "coupling.tally=dose", *short)
    analog = bench.run(SHIELD, "physics=mc", *short)
    # The flux there is the length of their tracks, whose mean in 10 cm of void is far above 1 cm.
    share = estimate(cadis, "back", "flux")[0] / cadis["results"]["mc"]["source_rate"]
    bound = share * analog["performance"]["particles_per_second"]
    rows.append(["Shield, analog", "none scores", f"{seconds(analog):.1f}", "0", f"< {bound:.1g}"])
    rows.append(row("Shield, CADIS", cadis, "dose", "response"))
    print_table(["Run", "Tally", "Seconds", "In the adjoint", "Figure of merit"], rows)


def scaling(bench: Bench) -> None:
    rays = EXAMPLES / "cosmic_rays.yaml"
    pushes = bench.best(rays, "time.steps=150")["performance"]["pushes_per_second"]
    print(f"Test particles: {pushes:.3g} pushes a second on one core\n")
    bench.print_scaling(
        {
            "Duct, CADIS": (EXAMPLES / "kobayashi3.yaml", ["mc.batches.active=8"]),
            "Radiative shock": (EXAMPLES / "radiative_shock.yaml", ["time.steps=100"]),
            "Cosmic rays": (rays, ["time.steps=150"]),
        }
    )


if __name__ == "__main__":
    run_parts(__doc__, None, {"windows": windows, "scaling": scaling})
