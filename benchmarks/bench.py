"""What the benchmarks share: running the executable, the tables, and the command line."""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]


def seconds(summary: Any) -> float:
    return float(summary["performance"]["solve_seconds"])


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(row) + " |")
    print(flush=True)


@dataclass(frozen=True)
class Bench:
    quintet: Path
    peer: Path | None
    folder: Path
    repeats: int

    def run(
        self,
        deck: Path,
        *overrides: str,
        threads: int = 1,
        ranks: int = 1,
        statuses: Sequence[int] = (0,),
        history: Path | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> Any:
        """The summary of one run, which must end with one of `statuses`, and its `history`."""
        launcher = ["mpiexec", "-n", str(ranks)] if ranks > 1 else []
        root = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        with tempfile.TemporaryDirectory(dir=self.folder) as output:
            options = ["-o", output, "--threads", str(threads), "--quiet"]
            command = [*launcher, str(self.quintet), str(deck), *overrides, *options]
            variables = {**os.environ, **root, **(environment or {})}
            done = subprocess.run(command, check=False, env=variables, stderr=subprocess.PIPE)
            if done.returncode not in statuses:
                raise RuntimeError(f"{command} failed: {done.stderr.decode()}")
            if history:
                (Path(output) / "history.csv").replace(history)
            return json.loads((Path(output) / "summary.json").read_text(encoding="utf-8"))

    def best(self, deck: Path, *overrides: str, threads: int = 1, ranks: int = 1) -> Any:
        runs = [
            self.run(deck, *overrides, threads=threads, ranks=ranks) for _ in range(self.repeats)
        ]
        return min(runs, key=seconds)

    def print_scaling(self, problems: Mapping[str, tuple[Path, Sequence[str]]]) -> None:
        """The efficiency of two threads and of two ranks, for decks with their overrides."""
        rows = []
        for name, (deck, overrides) in problems.items():
            alone = seconds(self.best(deck, *overrides))
            threads = seconds(self.best(deck, *overrides, threads=2))
            ranks = seconds(self.best(deck, *overrides, ranks=2))
            shares = [f"{alone / both / 2:.0%}" for both in (threads, ranks)]
            rows.append([name, f"{alone:.2f}", *shares])
        print_table(["Problem", "One core, s", "Two threads", "Two ranks"], rows)


def run_parts(
    description: str, peer: str | None, parts: Mapping[str, Callable[[Bench], None]]
) -> None:
    """Runs the parts that the command line names. The option `peer` gives the peer's executable."""
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"{', '.join(parts)}; by default all")
    parser.add_argument("--quintet", type=Path, default=ROOT / "build" / "quintet")
    parser.set_defaults(peer=None)
    if peer:
        parser.add_argument(f"--{peer}", type=Path, dest="peer", help="the peer's executable")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    for name in arguments.parts:
        if name not in parts:
            parser.error(f"there is no part '{name}'")
    with tempfile.TemporaryDirectory() as folder:
        executable = arguments.peer and arguments.peer.resolve()
        bench = Bench(arguments.quintet.resolve(), executable, Path(folder), arguments.repeats)
        for name in arguments.parts or parts:
            parts[name](bench)
