"""A package holds all that its examples need, and nothing points back at the checkout."""

import os
import subprocess
from pathlib import Path

import harness

BUILD = Path(harness.EXECUTABLE).parent
EXAMPLES = ("transport/sood_sphere", "eigen/pairing", "eigen/ring", "pic/hydrogen_kinetics")


def output_of(*line, **options):
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


class Install(harness.TestCase):
    def test_an_unpacked_archive_runs_its_examples(self):
        cpack = os.environ["QUINTET_CPACK"]
        output_of(cpack, "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (archive,) = self.folder.glob("quintet-*.tar.gz")
        output_of("tar", "-xf", archive, "--strip-components=1", cwd=self.folder)
        executable = self.folder / "bin/quintet"
        libraries = output_of("ldd", executable)
        self.assertNotIn(str(harness.ROOT), libraries)
        self.assertNotIn("not found", libraries)

        for example in EXAMPLES:
            deck = self.folder / f"share/quintet/inputs/{example}.yaml"
            run = harness.Run(self.folder / f"{deck.stem}.out", "", "")
            done = subprocess.run(
                [executable, deck, "--walltime", "0:00:00", "--quiet"], cwd=self.folder, check=False
            )
            self.assertIn(done.returncode, (0, 75))
            self.assertNotIn(str(harness.ROOT), (run.folder / "deck.yaml").read_text())
            self.assertTrue(run.summary["provenance"]["data_files"])
        for name in ("doc/quintet/docs/running.md", "quintet/slurm/requeue.sh"):
            self.assertTrue((self.folder / "share" / name).is_file(), name)


if __name__ == "__main__":
    harness.main()
