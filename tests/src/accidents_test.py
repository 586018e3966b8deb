"""A slip on the command line, a limit or a signal costs the user no input and no result."""

import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

import harness
from decay_decks import STEADY, TRANSIENT
from limits import file_limit, limited

# The checkpoint takes 1.3 MB, and each of the three rows of the fields half of that.
LARGE = "mesh.x.cells=4000"
ENDLESS = ("time.end=1e6", "decay.pause=0.002")


class Case(harness.TestCase):
    def setUp(self):
        super().setUp()
        self.output = self.folder / "out"
        self.output.mkdir()
        self.write("a.yaml", TRANSIENT)

    def go(self, *arguments, deck="a.yaml", **options):
        done = self.quintet(deck, *arguments, "-o", "out", "--threads", 1, **options)
        return harness.Run(self.output, done.stdout, done.stderr)

    def names(self, pattern="*"):
        return sorted(file.name for file in self.output.glob(pattern))


class Inputs(Case):
    def assert_refused(self, *arguments, **options):
        def contents():
            return {file: file.is_file() and file.read_bytes() for file in self.folder.rglob("*")}

        before = contents()
        run = self.go(*arguments, status=2, **options)
        self.assertEqual(run.stderr.count("would move or replace it"), 1, run.stderr)
        self.assertEqual(contents(), before)

    def test_a_deck_or_an_include(self):
        self.write("out/deck.yaml", "include: ../a.yaml")
        self.assert_refused(deck="out/deck.yaml")
        self.assert_refused("--restart", deck="out/../out/deck.yaml", ranks=2)
        self.write("middle.yaml", "include: out/deck.yaml")
        self.assert_refused(deck=self.write("outer.yaml", "include: middle.yaml"))

    def test_data_under_any_name_of_an_output(self):
        streams = "output=[{name: movie, every: 0.5}, {name: at_000001}]"
        for name in ("profile.csv", "movie_000005.h5", "at_000001.h5", "tallies.h5.partial"):
            data = self.write(f"out/{name}", "numbers")
            self.assert_refused(streams, f"decay.data=out/{name}")
            data.unlink()

    def test_through_links(self):
        self.write("data", "numbers")
        (self.output / "fields.h5").symlink_to("../data")
        (self.folder / "alias").symlink_to("out")
        (self.folder / "link").symlink_to("alias/fields.h5")
        self.assert_refused("decay.data=link")

    def test_other_names_and_earlier_runs_may_be_read(self):
        deck = self.write("out/mine.yaml", TRANSIENT)
        self.go(deck=deck)
        self.go(deck=deck)
        self.assert_refused("decay.data=out/fields.h5")
        self.go("decay.data=out/previous-1/fields.h5", deck=deck)
        self.assertIn("fields.h5", self.names("previous-1/*"))

    def test_the_deck_of_an_earlier_run(self):
        self.go()
        deck = self.output / "deck.yaml"
        first = deck.read_text()
        self.assertEqual(self.go("time.end=0.5", deck=deck).results["steps"], 5)
        self.assertEqual((self.output / "previous-1/deck.yaml").read_text(), first)
        self.assertIn("already finished", self.go("--restart", deck=deck).stdout)

    def test_an_edited_deck_counts_and_stays(self):
        self.go()
        deck = self.write("out/deck.yaml", "# Mine" + TRANSIENT.replace("end: 1", "end: 2"))
        mine = deck.read_text()
        self.assert_refused("decay.species=3", deck=deck)
        for arguments in (["--restart"], []):
            run = self.go(*arguments, deck=deck)
            self.assertEqual(run.history["step"], list(range(1, 21)))
            self.assertEqual(deck.read_text(), mine)

    def test_the_checkpoint_to_restart_from(self):
        self.go("time.steps=2")
        checkpoint = self.output / "checkpoint_000002.h5"
        saved = checkpoint.read_bytes()
        (self.folder / "latest").symlink_to(checkpoint)
        self.go("time.steps=2", "--restart-from", checkpoint)
        run = self.go("checkpoint={every_steps: 1, keep: 1}", "--restart-from", "latest", ranks=2)
        self.assertEqual(run.history["step"], list(range(1, 11)))
        self.assertEqual(self.names("checkpoint*"), [checkpoint.name, "checkpoint_000010.h5"])
        self.assertEqual(checkpoint.read_bytes(), saved)
        later = checkpoint.rename(self.output / "checkpoint_000007.h5")
        self.assert_refused("--restart-from", later)


class FileLimit(Case):
    def fail_to_write(self, *arguments, size=10**6, **options):
        run = self.go(*arguments, status=1, **file_limit(size), **options)
        self.assertEqual(run.stderr.count("File too large"), 1, run.stderr)
        self.assertEqual(self.names("*.partial"), [])
        return run

    def test_only_what_does_not_fit_is_lost(self):
        streams = "output=[{name: large}, {name: small, coarsen: 4}]"
        for ranks in (1, 2):
            run = self.fail_to_write(LARGE, streams, ranks=ranks)
            self.assertIn("residual", run.stdout)
            self.assertEqual((run.summary["status"], run.results["steps"]), ("finished", 10))
            self.assertEqual(list(run.summary["unwritten"]), ["the last checkpoint", "large.h5"])
            self.assertEqual(self.names("*.h*"), ["report.html", "small.h5"])

    def test_a_restart_makes_what_is_missing(self):
        self.fail_to_write(LARGE, size=17 * 10**5)
        run = self.go(LARGE, "--restart")
        self.assertIn("Continuing after step 10", run.stdout)
        self.assertNotIn("unwritten", run.summary)
        self.assertIn("fields.h5", self.names())

    def test_checkpoints_on_the_way_give_one_warning(self):
        often = "checkpoint={every_steps: 2, at_end: false}"
        run = self.go(LARGE, often, "output=[]", **file_limit(10**6))
        self.assertEqual(len(run.summary["warnings"]), 1)
        self.assertEqual(run.results["steps"], 10)

    def test_a_stop_without_a_checkpoint_is_a_failure_and_keeps_the_one_before(self):
        arguments = (LARGE, "output=[]", "--restart", "--walltime", "0:00:00")
        self.go(*arguments, status=75)
        run = self.fail_to_write(*arguments)
        self.assertEqual((run.summary["status"], run.results["steps"]), ("failed", 2))
        self.assertEqual(self.names("checkpoint*"), ["checkpoint_000001.h5"])

    def test_a_snapshot_ends_the_run_unless_it_is_the_last(self):
        self.write("a.yaml", STEADY)
        large = "mesh={x: {edges: [0, 1], cells: 300}, y: {edges: [0, 1], cells: 300}}"
        for steps, status in ((4, "failed"), (10, "finished")):
            run = self.fail_to_write(large, f"output.every_steps={steps}")
            self.assertEqual((run.summary["status"], run.results["residual"]), (status, 0.5**steps))

    def test_the_history_keeps_whole_rows(self):
        arguments = ("time.step=1e-4", "output=[]", "checkpoint.at_end=false")
        run = self.fail_to_write(*arguments, size=2 * 10**5)
        self.assertEqual(run.results["steps"], 10**4)
        self.assertEqual(list(run.summary["unwritten"]), ["history.csv"])
        self.assertTrue((self.output / "history.csv").read_text().endswith("\n"))


class Memory(Case):
    def run_with_room(self, kind, mapped, *arguments):
        """Limits a run to 150 MB beyond what it has mapped when it opens its deck, a pipe."""
        deck = self.folder / "pipe"
        os.mkfifo(deck)
        line = harness.command(deck, *arguments, "-o", self.output, "--threads", 1, "--quiet")
        with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
            with deck.open("w") as pipe:
                status = Path(f"/proc/{process.pid}/status").read_text().split()
                limit = 1024 * int(status[status.index(mapped) + 1]) + 150 * 10**6
                resource.prlimit(process.pid, kind, (limit, limit))
                pipe.write(TRANSIENT)
            deck.unlink()
            return process.stderr.read(), process.wait()

    def test_limits_of_the_process_count_less_what_is_mapped(self):
        for limit in ((resource.RLIMIT_AS, "VmSize:"), (resource.RLIMIT_DATA, "VmData:")):
            message, status = self.run_with_room(*limit, "mesh.x.cells=1.5e5")
            self.assertEqual(status, 2)
            self.assertRegex(message, r"ulimit.* only 1[45]\d MB is available")
            self.assertEqual(self.run_with_room(*limit), ("", 0))

    def test_an_allocation_that_fails_all_the_same(self):
        for ranks in (1, 2):
            run = self.go("decay={fault: memory, fault_step: 2}", ranks=ranks, status=1)
            self.assertEqual(run.stderr.count("error: out of memory"), 1, run.stderr)
            self.assertNotIn("Kokkos", run.stderr + run.summary["reason"])


class Signals(Case):
    def start(self, *arguments, ranks=1, **options):
        (self.output / "summary.json").unlink(missing_ok=True)
        line = harness.command("a.yaml", *arguments, "-o", "out", "--threads", 1, ranks=ranks)
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        process = subprocess.Popen(line, cwd=self.folder, **(quiet | options))
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        while not (self.output / "summary.json").exists():
            self.assertIsNone(process.poll())
            time.sleep(0.01)
        return process

    def assert_stopped_by(self, process, stop):
        self.assertEqual(process.wait(timeout=60), 75)
        self.assertIn(stop.name, harness.Run(self.output, "", "").summary["reason"])
        self.assertEqual(len(self.names("checkpoint*")), 1)

    def test_each_stops_with_a_checkpoint(self):
        for stop, ranks in ((signal.SIGXCPU, 1), (signal.SIGUSR2, 1), (signal.SIGUSR2, 2)):
            process = self.start(*ENDLESS, ranks=ranks)
            process.send_signal(stop)
            self.assert_stopped_by(process, stop)

    def test_a_closed_terminal(self):
        window, terminal = pty.openpty()
        process = self.start(
            *ENDLESS,
            stdout=terminal,
            stderr=terminal,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
        )
        os.close(terminal)
        os.close(window)
        process.send_signal(signal.SIGHUP)
        self.assert_stopped_by(process, signal.SIGHUP)

    def test_nohup_and_a_closed_pipe_change_nothing(self):
        process = self.start(
            "decay.pause=0.03",
            stdout=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
        )
        process.stdout.close()
        process.send_signal(signal.SIGHUP)
        self.assertEqual(process.wait(timeout=60), 0)

    def test_a_hard_limit_on_cpu_time(self):
        process = self.start("time.end=1e6", LARGE, **limited(resource.RLIMIT_CPU, 2))
        self.assert_stopped_by(process, signal.SIGXCPU)

    def test_a_restart_says_when_it_has_no_checkpoint(self):
        said = "no checkpoint; starting from the beginning"
        self.assertIn(said, self.go("--restart", "time.steps=2").stdout)
        self.assertNotIn(said, self.go("--restart").stdout)


if __name__ == "__main__":
    harness.main()
