"""Seeded damage to files, and what a run must do with any of it.

QUINTET_FUZZ_TRIALS multiplies the number of trials, and QUINTET_FUZZ_SEED chooses other ones.
"""

import os
import random
import re
import shutil
import struct
import subprocess
import tempfile

import h5py
import numpy as np

import harness

SCALE = float(os.environ.get("QUINTET_FUZZ_TRIALS", "1"))
SEED = os.environ.get("QUINTET_FUZZ_SEED", "0")

INTEGERS = (0, 1, -1, 2, 3, 7, 64, 255, 1000, 65536, 2**31 - 1, -(2**31))
REALS = (0.0, -1.0, 0.5, 1e-300, 1e-30, 1e30, 1e300, np.inf, np.nan)
WORDS = (*map(str, (*INTEGERS, *REALS, 2**31, 2**63, 10**30)), "", "-", "x", "1e", '"', "\0", "é")


def damaged_text(data: bytes, pick: random.Random) -> bytes:
    """Changes words or lines, most often early on, where the counts are."""
    lines = data.split(b"\n")
    for _ in range(pick.choice((1, 1, 2, 4))):
        at = int(len(lines) * pick.random() ** pick.choice((1, 3)))
        action = pick.random()
        if action < 0.1 and len(lines) > 1:
            del lines[at]
        elif action < 0.2:
            lines.insert(at, pick.choice(lines))
        elif action < 0.25:
            lines = [*lines[:at], lines[at][: len(lines[at]) // 2]]
        elif words := lines[at].split():
            other = pick.choice(words) if action < 0.4 else pick.choice(WORDS).encode()
            words[pick.randrange(len(words))] = other
            lines[at] = b" ".join(words)
    return b"\n".join(lines)


def damaged_bytes(data: bytes, pick: random.Random) -> bytes:
    at = int(len(data) * pick.random() ** pick.choice((1, 3)))
    if pick.random() < 0.1:
        return data[:at]
    patch = pick.choice(
        (
            bytes([data[at] ^ 1 << pick.randrange(8)]),
            struct.pack("<i", pick.choice(INTEGERS)),
            struct.pack("<q", pick.choice((*INTEGERS, 2**40, 2**63 - 1))),
            struct.pack("<d", pick.choice(REALS)),
        )
    )
    at -= at % 4 if pick.random() < 0.5 else 0
    return data[:at] + patch + data[at + len(patch) :]


def damaged_value(value, pick: random.Random):
    array = np.array(value)
    if array.dtype.kind not in "fiu" or array.size == 0:
        return pick.choice((np.bytes_("other"), np.bytes_(""), 3, np.array([b"a", b"b"])))
    if pick.random() < 0.6:
        array = array.astype(float if array.dtype.kind == "f" else np.int64)
        array.flat[pick.randrange(array.size)] = pick.choice(
            REALS if array.dtype.kind == "f" else INTEGERS
        )
        return array
    flat = array.ravel()
    shapes = (flat[:0], flat[:1], flat[:-1], flat[::-1], np.tile(flat, 2), array[None], array.T)
    return pick.choice((*shapes, np.zeros_like(array), -array, np.bytes_("text")))


def damage_hdf5(path, pick: random.Random) -> None:
    """Leaves a sound HDF5 file, in which one dataset or attribute is missing or wrong."""
    with h5py.File(path, "r+") as file:
        names = []
        file.visit(names.append)
        keys = [(name, key) for name in ["/", *names] for key in file[name].attrs]
        name, key = pick.choice(keys + [(name, None) for name in names])
        item, removes = file[name], pick.random() < 0.15
        if key is not None and removes:
            del item.attrs[key]
        elif key is not None:
            item.attrs[key] = damaged_value(item.attrs[key], pick)
        elif removes or isinstance(item, h5py.Group):
            del file[name]
        else:
            value, attributes = damaged_value(item[()], pick), dict(item.attrs)
            del file[name]
            file.create_dataset(name, data=value).attrs.update(attributes)


class FuzzCase(harness.TestCase):
    forbidden = ("Sanitizer", "HDF5 library crashed")

    def trials(self, count, label=""):
        """A random generator for each trial."""
        for trial in range(max(1, round(count * SCALE))):
            yield random.Random(f"{SEED} {self.id()} {label} {trial}")

    def survive(self, *arguments, allowed=(0, 2)):
        """The command must end, by itself, with an allowed status and at most one error."""
        line = harness.command(*arguments)
        try:
            done = subprocess.run(
                line, cwd=self.folder, capture_output=True, check=False, timeout=120
            )
            status, text = done.returncode, done.stderr.decode(errors="replace")
        except subprocess.TimeoutExpired:
            status, text = None, "it did not end"
        errors = len(re.findall("^error: ", text, re.MULTILINE))
        is_clean = not any(words in text for words in self.forbidden)
        if status in allowed and errors == (status in (1, 2, 3)) and is_clean:
            return done
        kept = shutil.copytree(self.folder, tempfile.mkdtemp(prefix="fuzz-"), dirs_exist_ok=True)
        return self.fail(f"status {status} from {line[1:]}, on the files in {kept}:\n{text[:2000]}")

    def survive_a_step(self, *arguments):
        """With no time at all, a run still sets up, makes one step and writes its outputs."""
        shutil.rmtree(self.folder / "step.out", ignore_errors=True)
        options = ("-o", "step.out", "--walltime", "0:00:00", "--threads", "1")
        return self.survive(*arguments, *options, allowed=(0, 2, 3, 75))

    def fuzz_file(self, name, data, *arguments, trials, damage=damaged_text):
        """`arguments` make a run that reads the file. It must accept `data` undamaged."""
        file = self.folder / name
        file.write_bytes(data)
        sound = self.survive_a_step(*arguments)
        self.assertIn(sound.returncode, (0, 75), sound.stderr)
        for pick in self.trials(trials, name):
            if damage is damage_hdf5:
                file.write_bytes(data)
                damage_hdf5(file, pick)
            else:
                file.write_bytes(damage(data, pick))
            with self.subTest(name):
                self.survive_a_step(*arguments)
        file.write_bytes(data)
