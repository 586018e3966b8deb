"""Whatever goes wrong gives its exit status and one message, and loses nothing."""

import fcntl
import os
import resource

import harness
from decay_decks import STEADY, TRANSIENT


class Solve(harness.TestCase):
    def assert_failed_with_outputs(self, run: harness.Run, status: str, message: str) -> None:
        self.assertEqual(run.stderr.count(message), 1, run.stderr)
        self.assertEqual(run.summary["status"], status)
        self.assertIn(message, run.summary["reason"])
        self.assertIn(message, (run.folder / "report.html").read_text(encoding="utf-8"))
        self.assertTrue((run.folder / "fields.h5").exists())

    def test_no_convergence(self) -> None:
        run = self.run_deck(STEADY, "decay.max_iterations=4", status=3)
        self.assert_failed_with_outputs(run, "not_converged", "did not converge in 4 steps")

    def test_a_failed_step(self) -> None:
        run = self.run_deck(TRANSIENT, "decay.fault_step=4", ranks=2, status=3)
        self.assert_failed_with_outputs(run, "failed", "step 4: cell (0, 0, 0) blew up")
        self.assertEqual(run.history["step"], [1, 2, 3])
        self.assertEqual(list(run.folder.glob("checkpoint*")), [])

    def test_a_nan(self) -> None:
        run = self.run_deck(TRANSIENT, "decay={fault: nan, fault_step: 2}", status=3)
        self.assert_failed_with_outputs(run, "failed", "step 2: residual is not a number")

    def test_a_step_that_cannot_advance(self) -> None:
        run = self.run_deck(TRANSIENT, "time={steps: 3}", status=3)
        self.assert_failed_with_outputs(run, "failed", "cannot advance")

    def test_bad_input_in_a_step(self) -> None:
        for ranks in (1, 2):
            run = self.run_deck(
                TRANSIENT, "decay={fault: input, fault_step: 4}", ranks=ranks, status=2
            )
            self.assert_failed_with_outputs(run, "failed", "out of range (found in step 4)")
            self.assertEqual(run.history["step"], [1, 2, 3])

    def test_a_failed_initial_state_is_timed(self) -> None:
        run = self.run_deck(
            TRANSIENT, "decay={fault: start, pause: 0.2}", "output.every=0.5", status=3
        )
        self.assertEqual(run.summary["status"], "failed")
        self.assertIn("before the first step: there is no initial state", run.summary["reason"])
        self.assertGreaterEqual(run.summary["performance"]["solve_seconds"], 0.2)

    def test_results_that_cannot_be_had(self) -> None:
        run = self.run_deck(STEADY, "decay.fault=results", ranks=2, status=3)
        self.assertEqual(run.summary["status"], "failed")
        self.assertEqual(run.summary["reason"], "the sums overflow")
        self.assertEqual(len(run.history["step"]), 10)

    def test_failed_results_do_not_hide_a_failed_step(self) -> None:
        run = self.run_deck(STEADY, "decay.fault=results", "decay.fault_step=2", status=3)
        for text in (run.stderr, run.summary["reason"]):
            self.assertRegex(text, "step 2: .* blew up.*the sums overflow")


class Ranks(harness.TestCase):
    def test_bad_input_is_reported_once(self) -> None:
        run = self.run_deck(TRANSIENT, "decay.specis=3", ranks=3, status=2)
        self.assertEqual(run.stderr.count("did you mean 'species'"), 1)

    def test_some_ranks_failing_ends_them_all_with_one_message(self) -> None:
        run = self.run_deck(
            TRANSIENT, "decay={fault: other_ranks, fault_step: 2}", ranks=3, status=1
        )
        self.assertEqual(run.stderr.count("has had enough"), 1, run.stderr)

    def test_bad_input_on_some_ranks_hangs_nobody_and_keeps_the_history(self) -> None:
        for fault, status in [("root_input", "failed"), ("other_input", "running")]:
            options = f"decay={{fault: {fault}, fault_step: 2}}"
            run = self.run_deck(TRANSIENT, options, ranks=2, status=2)
            self.assertEqual(run.stderr.count("out of range"), 1, run.stderr)
            self.assertEqual(run.summary["status"], status)
            self.assertEqual(run.history["step"], [1])

    def test_a_rank_failing_inside_a_shared_file_hangs_nobody(self) -> None:
        run = self.run_deck(TRANSIENT, "decay.fault=one_rank_saving", ranks=2, status=1)
        self.assertEqual(run.stderr.count("has had enough (on rank 1)"), 1, run.stderr)

    def test_more_ranks_than_cells(self) -> None:
        run = self.run_deck(STEADY, "mesh.x.cells=1", ranks=2, status=2)
        self.assertEqual(run.stderr.count("fewer ranks"), 1)


class Resources(harness.TestCase):
    def test_a_run_too_large_for_memory_is_refused_before_it_starts(self) -> None:
        deck = self.write("a.yaml", TRANSIENT)
        sizes = (f"mesh.{axis}.cells=1e4" for axis in "xyz")
        self.assertIn("56 TB of memory", self.quintet(deck, *sizes, status=2).stderr)
        self.assertEqual(list(self.folder.iterdir()), [deck])

    def test_a_refused_run_leaves_no_folder(self) -> None:
        deck = self.write("a.yaml", TRANSIENT)
        self.quintet(deck, "--restart-from", deck, status=2)
        self.assertEqual(list(self.folder.iterdir()), [deck])

    def test_an_unwritable_folder(self) -> None:
        # Permissions do not stop root, but nobody can make a folder inside a file.
        output = self.write("file", "") / "out"
        run = self.run_deck(STEADY, output=output, ranks=2, status=1)
        self.assertEqual(run.stderr.count(f"cannot write {output}"), 1)
        self.assertIn("-o", run.stderr)

    def test_a_folder_in_use(self) -> None:
        descriptor = os.open(self.folder, os.O_RDONLY)
        self.addCleanup(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        self.assertIn("another run", self.run_deck(STEADY, output=self.folder, status=1).stderr)

    def test_running_out_of_space_keeps_the_last_checkpoint(self) -> None:
        def limit_file_size() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (10**7, 10**7))

        arguments = [self.write("a.yaml", TRANSIENT), "mesh.x.cells=4e4", "output=[]", "--restart"]
        self.quintet(*arguments, "time.end=0.2")
        # Open MPI 5's shared memory is a file too, and by default a larger one than the limit.
        environment = os.environ | {"OMPI_MCA_btl_sm_segment_size": str(2**22)}
        for ranks in (1, 2):
            done = self.quintet(
                *arguments, ranks=ranks, status=1, preexec_fn=limit_file_size, env=environment
            )
            self.assertEqual(done.stderr.count("ulimit -f"), 1, done.stderr)
            names = [file.name for file in (self.folder / "a.out").glob("checkpoint*")]
            self.assertEqual(names, ["checkpoint_000002.h5"])
        self.assertIn("Continuing after step 2", self.quintet(*arguments).stdout)


if __name__ == "__main__":
    harness.main()
