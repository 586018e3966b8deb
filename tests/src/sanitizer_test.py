"""Short runs of every package are clean under NVIDIA's compute-sanitizer."""

import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor

from reference_test import CASES

import harness
from small_runs import cells

FEW_STEPS = "time.steps=3"
ONE_SWEEP = "transport.max_sweeps=1"
FIRST_TEAM_KERNELS = ("--kernel-name", "kns=TeamPolicy", "--launch-count", "40")
FOUND_A_FAULT = 9
NOT_CONVERGED = 3


def shortened(name, *overrides):
    return *CASES[name].arguments, *overrides


def example(name, *overrides):
    return harness.INPUTS / f"{name}.yaml", *overrides


RUNS = [
    shortened("transport", *cells(x=5, y=5, z=5), "transport.max_sweeps=4"),
    shortened("transport_1d", "transport.max_sweeps=6"),
    *(shortened(f"elements_{order}", *cells(x=2, y=1, z=1), ONE_SWEEP) for order in (1, 2, 3)),
    shortened("kinetics", *cells(x=2, y=2, z=2), "time.steps=1", "transport.tolerance=0.1"),
    example("transport/kobayashi3", *cells(x=6, y=10, z=6), ONE_SWEEP),
    *(shortened(name, "mc.batches={inactive: 1, active: 2}") for name in ("mc", "mc_events")),
    *(shortened(name, FEW_STEPS) for name in CASES if name.startswith(("imc", "pic"))),
    example("imc/two_layers", "imc.photons=1000", FEW_STEPS),
    shortened("mhd", "time.steps=6"),
    shortened("mhd_blast", "define.n=64"),
    example("mhd/sedov", "time={steps: 1}"),
    example("pic/nitrogen", "time={steps: 3}"),
    example("pic/hydrogen_kinetics", "time.steps=2"),
    *(shortened(name, "eigen.nucleus=F19", "eigen.states=2") for name in ("eigen", "eigen_stored")),
    *(shortened(name, FEW_STEPS) for name in ("radiating_gas", "test_particles")),
    shortened("windows", "mc={particles: 100, batches: {active: 2}}"),
]
if harness.LIBRARY.is_file():
    RUNS.append(shortened("mc_continuous", "mc.batches={inactive: 1, active: 2}"))


class Sanitizer(harness.TestCase):
    def assert_clean(self, tool, *options):
        if "Cuda" not in self.quintet("--version").stdout or not shutil.which("compute-sanitizer"):
            self.skipTest("this needs a CUDA build and compute-sanitizer")
        launcher = ["compute-sanitizer", "--tool", tool, "--print-limit", "20", *options]
        launcher += ["--error-exitcode", str(FOUND_A_FAULT)]

        def run(arguments):
            output = ("-o", tempfile.mkdtemp(dir=self.folder), "--quiet", "--threads", 1)
            command = [*launcher, *harness.command(*arguments, *output)]
            return subprocess.run(command, capture_output=True, text=True, check=False)

        with ThreadPoolExecutor(8) as pool:
            for arguments, done in zip(RUNS, pool.map(run, RUNS), strict=True):
                with self.subTest(arguments):
                    self.assertRegex(done.stdout, r"SUMMARY: 0 (errors|hazards)", done.stderr)
                    self.assertIn(done.returncode, (0, NOT_CONVERGED), done.stderr)
        harness.show(f"{tool}: {len(RUNS)} runs")

    def test_memory_accesses(self):
        self.assert_clean("memcheck")

    def test_reads_of_unset_memory(self):
        self.assert_clean("initcheck")

    def test_races_in_scratch_memory(self):
        self.assert_clean("racecheck", *FIRST_TEAM_KERNELS)


if __name__ == "__main__":
    harness.main()
