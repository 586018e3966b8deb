"""A short run of each package and coupling, for the tests that treat them all alike."""

from dataclasses import dataclass
from pathlib import Path

import harness


@dataclass(frozen=True)
class SmallRun:
    example: str
    overrides: tuple[str, ...]
    tolerance: float  # between runs on different ranks, as a share of a value's largest size

    @property
    def deck(self) -> Path:
        return harness.INPUTS / f"{self.example}.yaml"


def cells(**counts):
    return tuple(f"mesh.{axis}.cells={count}" for axis, count in counts.items())


SMALL_RUNS = {
    "transport": SmallRun("transport/takeda1", cells(x=10, y=10, z=10), 1e-6),
    "kinetics": SmallRun("transport/kinetics", (*cells(x=5, y=5, z=5), "time.steps=12"), 1e-5),
    "elements": SmallRun(
        "transport/twisted_box",
        (*cells(x=4, y=4, z=4), "transport={element_order: 1, tolerance: 1e-9}"),
        1e-8,
    ),
    "mc": SmallRun(
        "mc/sood_sphere", ("mc.particles=500", "mc.batches={inactive: 5, active: 15}"), 1e-10
    ),
    "imc": SmallRun(
        "imc/hohlraum", ("imc.photons=1000", "time.steps=12", "output.every=0.1 ns"), 1e-10
    ),
    "mhd": SmallRun("mhd/rotor", ("define.n=16", "mesh.block=8", "time.steps=20"), 0),
    "pic": SmallRun(
        "pic/wakefield",
        (
            "mesh={x: {edges: [0, 12 um], cells: 128}, y: {edges: [-8 um, 8 um], cells: 16}}",
            "time={steps: 60}",
            "pic.window.start=5 fs",
            "pic.lasers.0={face: x_low, wavelength: 1.6 um, a0: 2, waist: 3 um, "
            "duration_fwhm: 3 fs, peak_time: 5 fs}",
            "pic.species.electrons.number_density=1e25",
        ),
        1e-10,
    ),
    "eigen": SmallRun("eigen/magnesium24", ("eigen.nucleus=Ne21", "eigen.tolerance=1e-5"), 1e-3),
    "radiating gas": SmallRun(
        "coupling/radiative_shock", (*cells(x=64), "imc.photons=1000", "time.steps=15"), 1e-10
    ),
    "test particles": SmallRun(
        "coupling/cosmic_rays", (*cells(x=16, y=16), "mesh.block=8", "time.steps=12"), 1e-10
    ),
    # The windows follow the adjoint's last digits, so other ranks give other histories.
    "windows": SmallRun(
        "coupling/kobayashi3",
        (*cells(x=6, y=10, z=6), "mc={particles: 500, batches: {active: 12}}"),
        0,
    ),
}
