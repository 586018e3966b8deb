"""The commands, their options, and what they print."""

import contextlib
import json
import os
import pty
import subprocess

import harness
from decay_decks import STEADY, TRANSIENT


class Commands(harness.TestCase):
    def test_version(self) -> None:
        text = self.quintet("--version").stdout
        self.assertRegex(text, r"^Quintet \d+\.\d+\.\d+\n")
        for item in ("commit", "back end", "SIMD width", "Kokkos", "hdf5", "mpi"):
            self.assertRegex(text, rf"\n  {item} +\S")

    def test_help(self) -> None:
        self.assertIn("describe", self.quintet("--help").stdout)
        self.assertIn("--walltime", self.quintet("run", "--help").stdout)

    def test_describe(self) -> None:
        self.assertIn("checkpoint", self.quintet("describe").stdout)
        self.assertIn("30 min", self.quintet("describe", "checkpoint.wall_interval").stdout)
        self.assertIn("'output'", self.quintet("describe", "outptu", status=2).stderr)
        schema = json.loads(self.quintet("describe", "--json-schema", ranks=2).stdout)
        self.assertIn("decay", schema["properties"])

    def test_check_sizes_a_run_without_making_it(self) -> None:
        deck = self.write("a.yaml", TRANSIENT)
        self.assertRegex(self.quintet("check", deck).stdout, r"cells +140\n")
        large = ["check", deck, "--json", *(f"mesh.{axis}.cells=1e4" for axis in "xyz")]
        one = json.loads(self.quintet(*large).stdout)
        many = json.loads(self.quintet(*large, "--ranks", 1000).stdout)
        self.assertEqual(one["sizes"], {"cells": 10**12, "species": 2, "steps": 10})
        self.assertAlmostEqual(
            one["memory_bytes_per_rank"] / many["memory_bytes_per_rank"], 1000, delta=1
        )
        self.assertIn("memory", one["warnings"][0])
        self.assertEqual(list(self.folder.iterdir()), [deck])

    def test_run_is_the_default_and_names_its_folder_after_the_deck(self) -> None:
        self.write("my deck.yaml", STEADY)
        self.assertIn("Finished", self.quintet("my deck.yaml").stdout)
        quiet = self.quintet("run", "my deck.yaml", "--quiet", "-o", "a/b")
        self.assertEqual(quiet.stdout + quiet.stderr, "")
        self.assertTrue((self.folder / "my deck.out/summary.json").exists())
        self.assertTrue((self.folder / "a/b/summary.json").exists())

    def test_overrides_apply_in_order_around_options(self) -> None:
        overrides = ["mesh.x.cells=3", "mesh.x.edges=[0, 2]", "mesh.x.cells=2"]
        run = self.run_deck(STEADY, overrides[0], "--quiet", *overrides[1:])
        self.assertEqual(run.profile["x"], [0.5, 1.5])
        self.assertEqual(run.summary["provenance"]["overrides"], overrides)

    def test_only_listed_packages_can_be_chosen(self) -> None:
        deck = self.write("a.yaml", STEADY)
        self.assertIn("unknown choice 'MC'", self.quintet(deck, "physics=MC", status=2).stderr)
        self.assertIn(
            "cannot be coupled", self.quintet(deck, "physics=[decay, mc]", status=2).stderr
        )

    def test_bad_input_is_named(self) -> None:
        self.write("t.yaml", TRANSIENT)
        self.write("s.yaml", STEADY)
        cases: list[tuple[list[str], str]] = [
            ([], "no deck"),
            (["missing.yaml"], "missing.yaml"),
            (["t.yaml", "--fast"], "unknown option '--fast'"),
            (["t.yaml", "stray"], "stray"),
            (["t.yaml", "--threads", "0"], "--threads"),
            (["t.yaml", "--walltime", "90"], "[D-]HH:MM:SS"),
            (["t.yaml", "--walltime", "1:75:00"], "[D-]HH:MM:SS"),
            (["t.yaml", "--restart", "--restart-from", "x"], "--restart"),
            (["t.yaml", "physics=decoy"], "'decay'"),
            (["t.yaml", "physics=null"], "physics"),
            (["t.yaml", "time=null"], "`time` section"),
            (["t.yaml", "output.fields=[amout]"], "did you mean 'amount'"),
            (["t.yaml", "output.name=../up"], "letters, digits"),
            (["t.yaml", "output.name=tallies"], "another name"),
            (["t.yaml", "output=[{}, {coarsen: 2}]"], "its own name"),
            (["s.yaml", "output.every=1"], "every_steps"),
        ]
        for arguments, message in cases:
            with self.subTest(arguments):
                self.assertIn(message, self.quintet(*arguments, status=2).stderr)


class Threads(harness.TestCase):
    def threads(self, *arguments: object, ranks: int = 1, **variables: str) -> int:
        environment = {k: v for k, v in os.environ.items() if not k.endswith("_NUM_THREADS")}
        deck = self.write("a.yaml", STEADY)
        self.quintet(deck, *arguments, ranks=ranks, env=environment | variables)
        summary = harness.Run(self.folder / "a.out", "", "").summary
        if "OpenMP" not in summary["provenance"]["versions"]["back_end"]:
            self.skipTest("this build has no OpenMP")
        return int(summary["performance"]["threads"])

    def test_the_option_beats_the_environment(self) -> None:
        self.assertEqual(self.threads(OMP_NUM_THREADS="3"), 3)
        self.assertEqual(self.threads("--threads", 2, OMP_NUM_THREADS="3"), 2)

    def test_ranks_share_the_cores(self) -> None:
        alone = self.threads()
        self.assertLessEqual(alone, len(os.sched_getaffinity(0)))
        self.assertEqual(self.threads(OMP_PROC_BIND="true"), alone)
        for ranks in (2, 3):
            self.assertEqual(self.threads(ranks=ranks), max(1, alone // ranks))


class Progress(harness.TestCase):
    def test_a_log_gets_a_few_plain_lines(self) -> None:
        run = self.run_deck(TRANSIENT, "time.step=1e-4")
        self.assertNotIn("\x1b", run.stdout)
        self.assertIn("step 1, t 0.0001 s, residual", run.stdout)
        self.assertLess(run.stdout.count("\n"), 100)

    def test_a_terminal_gets_one_line_with_the_time_left(self) -> None:
        screen, terminal = pty.openpty()
        line = harness.command(self.write("a.yaml", TRANSIENT), "decay.pause=0.05")
        environment = os.environ | {"TERM": "xterm"}
        shown = b""
        with subprocess.Popen(
            line, cwd=self.folder, stdout=terminal, stderr=terminal, env=environment
        ):
            os.close(terminal)
            with contextlib.suppress(OSError):  # how Linux reports that the other end has closed
                while piece := os.read(screen, 4096):
                    shown += piece
        os.close(screen)
        self.assertRegex(shown, rb"\r\x1b\[K *\d+%  step \d+[^\n\r]* s left\r\x1b\[K")


if __name__ == "__main__":
    harness.main()
