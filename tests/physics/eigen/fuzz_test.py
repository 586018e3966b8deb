"""No interaction or matrix file, however damaged, crashes or hangs a run."""

import gzip

import numpy as np

import harness
import oracle
import writers
from cases import EXAMPLES, deck
from fuzzing import FuzzCase, damaged_bytes, damaged_text

LEVELS = [(0, 1, 3), (0, 1, 1)]
ORBITS = oracle.both_species(LEVELS)
ISOSPIN = oracle.random_isospin_force(LEVELS, 3)
ELEMENTS = oracle.without_isospin(LEVELS, ISOSPIN)
SINGLES = {(a, a): 1.5 * a for a in range(len(ORBITS))}
NO_CORE = {"nucleus": "He4", "nmax": 0, "hbar_omega": 10, "states": 1}


class Files(FuzzCase):
    def fuzz(self, name, text, damage=damaged_text, **section):
        file = self.write("deck.yaml", deck(**section))
        data = text if isinstance(text, bytes) else text.encode()
        self.fuzz_file(name, data, file, trials=6, damage=damage)

    def test_snt(self):
        text = "!namelist gs=4.0,-2.0\n" + writers.snt(
            ORBITS, (2, 2), SINGLES, ELEMENTS, (1, 6, -0.3)
        )
        self.fuzz("a.snt", text, nucleus="Li7", interaction={"file": "a.snt"})
        packed = gzip.compress(text.encode(), mtime=0)
        self.fuzz(
            "b.snt.gz", packed, damaged_bytes, nucleus="Li7", interaction={"file": "b.snt.gz"}
        )

    def test_int_and_its_spaces(self):
        text = writers.nushell((-len(ISOSPIN), 1, 2, 4, 6, 0.3), ISOSPIN)
        self.write("a.int", text)
        spaces = {"a.sps": writers.sps(LEVELS), "a.sp": "t\n4 2\n2\n1 2\n1 1 1 3\n2 1 1 1\n"}
        for name, space in spaces.items():
            force = {"file": "a.int", "space": name}
            self.fuzz(name, space, nucleus="Li7", interaction=force)
        self.fuzz("a.int", text, nucleus="Li7", interaction=force)

    def test_h2(self):
        for version in (15099, 15200):
            for end, damage in (("dat", damaged_text), ("bin", damaged_bytes)):
                name = f"{version}.{end}"
                data = writers.h2(LEVELS, ELEMENTS, version, end == "bin")
                self.fuzz(
                    name, data, damage, nucleus="Li7", interaction={"file": name, "core": "He4"}
                )

    def test_relative(self):
        waves = [(0, 0, 0, 1), (0, 1, 1, 0), (1, 0, 1, 0), *((1, 1, j, 1) for j in range(3))]
        rows = [(0, wave[0], *wave, wave[0], *wave, -1.5) for wave in waves]
        text = writers.lines([1], (0, 0, 0, 0, 0), (1, 2), *rows)
        self.fuzz("a.dat", text, interaction={"file": "a.dat", "hbar_omega": 10}, **NO_CORE)

    def test_me3j(self):
        states = len(oracle.states_of(oracle.both_species(writers.oscillator_levels(1))))
        text = writers.me3j((1, 1, 1), np.zeros((states,) * 4))
        force = {"file": "a.me3j", "hbar_omega": 10, "truncation": [1, 1, 1]}
        self.fuzz("a.me3j", text, interaction=["minnesota", force], **NO_CORE)

    def test_matrix_market(self):
        self.fuzz("a.mtx", (EXAMPLES / "data/ring.mtx").read_bytes(), matrix="a.mtx")


if __name__ == "__main__":
    harness.main()
