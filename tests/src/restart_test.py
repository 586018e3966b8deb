"""Checkpoints, restarts, signals and the wall-time limit."""

import json
import os
import random
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import h5py

import harness
from decay_decks import STEADY, TRANSIENT

ENDLESS = ("time.end=1e6", "decay.pause=0.002")


def final_amount(run: harness.Run) -> Any:
    with h5py.File(run.folder / "fields.h5") as file:
        (step,) = file["data"].values()
        return step["meshes/amount/s1"][:].tolist()


class RestartCase(harness.TestCase):
    def setUp(self) -> None:
        super().setUp()
        self.output = self.folder / "out"

    def restart(self, *arguments: object, deck: str = TRANSIENT, **options: Any) -> harness.Run:
        return self.run_deck(deck, *arguments, "--restart", output=self.output, **options)

    def checkpoints(self) -> list[Path]:
        return sorted(self.output.glob("checkpoint_*.h5"))

    def assert_same_as_unbroken(self, run: harness.Run, *arguments: object) -> None:
        unbroken = self.run_deck(TRANSIENT, *arguments)
        self.assertEqual(run.history, unbroken.history)
        self.assertEqual(final_amount(run), final_amount(unbroken))


class Restart(RestartCase):
    def test_it_starts_continues_on_other_ranks_and_then_does_nothing(self) -> None:
        self.restart("time.steps=3", ranks=2)
        self.restart("time.steps=6", ranks=3)
        run = self.restart()
        self.assertIn("Continuing after step 6", run.stdout)
        self.assertEqual(run.summary["notes"], ["the first step is behind us"])
        self.assert_same_as_unbroken(run)

        before = {file: file.stat().st_mtime_ns for file in self.output.iterdir()}
        self.assertIn("already finished", self.restart(ranks=2).stdout)
        self.assertEqual({file: file.stat().st_mtime_ns for file in self.output.iterdir()}, before)

    def test_a_steady_run_goes_on_with_new_limits(self) -> None:
        self.restart("decay.max_iterations=4", deck=STEADY, status=3)
        self.restart("decay.max_iterations=4", deck=STEADY, status=3)
        self.restart(deck=STEADY)
        run = self.restart("decay.tolerance=1e-6", deck=STEADY)
        self.assertEqual(run.history["residual"], [0.5**n for n in range(1, 21)])

    def test_other_changes_are_refused_by_name(self) -> None:
        data = self.write("data.txt", "one")
        self.restart("decay.data=data.txt", "decay.fault_step=4", "checkpoint.every=0.2", status=3)
        run = self.restart("decay.data=data.txt", "decay.species=3", "time.step=0.2", status=2)
        self.assertRegex(run.stderr, r"changed in decay\.species\.")
        self.assertEqual(run.summary["status"], "failed")
        data.write_text("two")
        self.assertIn("data.txt has changed", self.restart("decay.data=data.txt", status=2).stderr)

    def test_a_data_file_may_move_but_not_change(self) -> None:
        data = self.write("data.txt", "one")
        self.restart("decay.data=data.txt", "time.steps=3")
        moved = data.rename(self.folder / "a $ign.txt")
        there = "decay.data=a $$ign.txt"
        self.assertIn("Continuing after step 3", self.restart(there).stdout)
        self.assertIn("already finished", self.restart(there).stdout)
        data.write_text("two")
        self.assertIn("in decay.data", self.restart("decay.data=data.txt", status=2).stderr)
        moved.write_text("two")
        self.assertIn("ign.txt has changed", self.restart(there, status=2).stderr)

    def test_a_data_file_may_change_if_its_key_may(self) -> None:
        notes = self.write("notes.txt", "one")
        self.restart("decay.notes=notes.txt", "time.steps=3")
        notes.write_text("two")
        changes = self.restart("decay.notes=notes.txt").summary["provenance"]["changes"]
        self.assertEqual([change["key"] for change in changes], ["time.steps", "decay.notes"])

    def test_a_run_keeps_the_defaults_that_it_began_with(self) -> None:
        self.restart("decay.max_iterations=4", deck=STEADY, status=3)
        with mock.patch.dict(os.environ, DECAY_LATER_VERSION="1"):
            self.restart("decay.max_iterations=5", deck=STEADY, status=3)
            run = self.restart(deck=STEADY)
            self.assertEqual(len(run.history["step"]), 10)
            self.assertIn("decay.species stays 2", run.stdout)
            changes = run.summary["provenance"]["changes"]
            self.assertEqual(
                [(change["key"], change["new"]) for change in changes],
                [("decay.max_iterations", "5"), ("decay.max_iterations", "100")],
            )
            self.assertIn(
                "back to 2", self.restart("decay.species=3", deck=STEADY, status=2).stderr
            )

    def test_a_finished_run_without_checkpoints_is_guarded_too(self) -> None:
        self.restart("checkpoint.at_end=false")
        self.assertEqual(self.checkpoints(), [])
        self.assertIn("decay.species", self.restart("decay.species=3", status=2).stderr)

    def test_only_the_latest_are_kept(self) -> None:
        self.restart("checkpoint={every_steps: 3, keep: 3}")
        self.assertEqual([file.stem[-2:] for file in self.checkpoints()], ["06", "09", "10"])
        self.restart("time.end=2", "checkpoint={wall_interval: 1 ns}")
        self.assertEqual([file.stem[-2:] for file in self.checkpoints()], ["19", "20"])

    def test_from_a_named_checkpoint(self) -> None:
        self.restart("checkpoint.every_steps=4")
        source = self.checkpoints()[0]
        self.assert_same_as_unbroken(self.run_deck(TRANSIENT, "--restart-from", source))
        run = self.run_deck(TRANSIENT, "--restart-from", source, "time.steps=9", output=self.output)
        self.assertEqual(run.history["step"], list(range(1, 10)))
        self.assertTrue((self.output / "previous-1/checkpoint_000010.h5").exists())

    def test_other_files_are_not_checkpoints(self) -> None:
        self.restart()
        for name in ("fields.h5", "deck.yaml"):
            run = self.run_deck(TRANSIENT, "--restart-from", self.output / name, status=2)
            self.assertIn("not an intact checkpoint", run.stderr)
        for path in (self.output / "missing.h5", self.output):
            run = self.run_deck(TRANSIENT, "--restart-from", path, status=2)
            self.assertIn("is not a file; name a checkpoint", run.stderr)

    def test_one_of_a_later_format_is_not_called_damaged(self) -> None:
        self.restart("checkpoint.every_steps=4")
        with h5py.File(self.checkpoints()[0], "r+") as file:
            file.attrs["format_version"] = 99
        run = self.run_deck(TRANSIENT, "--restart-from", self.checkpoints()[0], status=2)
        self.assertIn("is a checkpoint of format 99", run.stderr)

    def test_a_gap_in_the_history_is_told(self) -> None:
        self.restart("checkpoint.every_steps=4", "time.steps=4")
        self.assertNotIn("gap", self.restart("checkpoint.every_steps=4", "time.steps=8").stderr)
        history = self.output / "history.csv"
        history.write_text("".join(history.read_text().splitlines(keepends=True)[:3]))
        run = self.restart()
        self.assertIn("lacks steps 3 to 8", run.stderr)
        self.assertEqual(run.history["step"], [1, 2, 9, 10])

    def test_earlier_overrides_are_listed_while_they_hold(self) -> None:
        self.restart("checkpoint.every_steps=4", "decay.pause=1e-6", "time.steps=4")
        again = (self.output / "deck.yaml", "-o", self.output, "--restart")
        self.quintet(*again, "time.steps=8")
        self.assertEqual(
            json.loads((self.output / "summary.json").read_text())["provenance"]["overrides"],
            ["checkpoint.every_steps=4", "decay.pause=1e-6", "time.steps=8"],
        )
        run = self.restart("decay.pause=1e-6")
        self.assertEqual(run.summary["provenance"]["overrides"], ["decay.pause=1e-6"])

    def test_damaged_checkpoints_are_passed_over(self) -> None:
        self.restart("checkpoint={every_steps: 2, keep: 3}", "decay.fault_step=8", status=3)
        _, altered, truncated = self.checkpoints()
        truncated.write_bytes(truncated.read_bytes()[:-100])
        with h5py.File(altered, "r+") as file:
            file["amount"][1, 2, 3, 4] += 1e-9
        run = self.restart(ranks=2)
        self.assertIn("Continuing after step 2", run.stdout)
        self.assertEqual(run.stderr.count("not an intact checkpoint"), 2)
        self.assert_same_as_unbroken(run)

        for checkpoint in self.checkpoints():
            checkpoint.write_bytes(b"")
        self.assertIn("no earlier one", self.restart("time.end=2", status=2).stderr)


class Interruption(RestartCase):
    def start(self, *arguments: object, ranks: int = 1) -> "subprocess.Popen[bytes]":
        deck = self.write("deck.yaml", TRANSIENT)
        line = harness.command(deck, *arguments, "-o", self.output, "--restart", ranks=ranks)
        process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return process

    def wait_for(self, process: "subprocess.Popen[bytes]", condition: Callable[[], bool]) -> None:
        while not condition():
            self.assertIsNone(process.poll())
            time.sleep(0.01)

    def status(self) -> str:
        if not (self.output / "summary.json").exists():
            return "absent"
        return str(harness.Run(self.output, "", "").summary["status"])

    def finish_and_compare(self) -> None:
        steps = f"time.steps={int(self.checkpoints()[-1].stem.split('_')[1]) + 3}"
        self.assert_same_as_unbroken(self.restart("time.end=1e6", steps), "time.end=1e6", steps)

    def test_each_signal_stops_with_a_checkpoint(self) -> None:
        stops = [(signal.SIGTERM, 1), (signal.SIGINT, 1), (signal.SIGUSR1, 1), (signal.SIGUSR1, 2)]
        for stop, ranks in stops:
            process = self.start(*ENDLESS, ranks=ranks)
            self.wait_for(process, lambda: self.status() == "running")
            process.send_signal(stop)
            self.assertEqual(process.wait(), 75)
            self.assertEqual(self.status(), "stopped")
            self.assertIn(stop.name, harness.Run(self.output, "", "").summary["reason"])
        self.finish_and_compare()

    def test_walltime(self) -> None:
        run = self.restart(*ENDLESS, "--walltime", "0-00:00:01", ranks=2, status=75)
        self.assertIn("--walltime", run.summary["reason"])
        self.finish_and_compare()

    def test_no_time_at_all_still_makes_a_step(self) -> None:
        for steps in (1, 2):
            self.assertEqual(
                self.restart("--walltime", "0:00:00", status=75).results["steps"], steps
            )

    def test_a_kill_at_any_moment_leaves_a_checkpoint(self) -> None:
        # With a checkpoint after every step, nearly every kill falls in the middle of one.
        delays = random.Random(1)
        for _ in range(10):
            process = self.start("time.end=1e6", "checkpoint={every_steps: 1, keep: 1}")
            self.wait_for(process, lambda: bool(self.checkpoints()))
            time.sleep(delays.uniform(0, 0.3))
            process.kill()
            self.assertEqual(process.wait(), -signal.SIGKILL)
            self.assertTrue(self.checkpoints())
        self.finish_and_compare()
        self.assertEqual(list(self.output.glob("*.partial")), [])


if __name__ == "__main__":
    harness.main()
