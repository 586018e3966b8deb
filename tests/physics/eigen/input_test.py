"""Bad decks and files are refused with the place, the cause and the fix."""

import harness
from cases import EigenCase

NEON = {"nucleus": "Ne20", "interaction": "usdb"}
HELIUM = {"nucleus": "He4", "interaction": "minnesota", "nmax": 2, "hbar_omega": 20}
SNT = """1 1 2 2
1 0 1 3 -1
2 0 1 3 1
2 0
1 1 1.0
2 2 1.0
2 0
1 1 1 1 0 -2.0
1 2 1 2 1 -1.0
"""


class Input(EigenCase):
    def test_decks(self):
        for words, section in [
            ("give `nucleus` and `interaction`", {}),
            ("'Xx20' is not a nucleus", NEON | {"nucleus": "Xx20"}),
            ("holds 8 to 20 protons", NEON | {"nucleus": "C12"}),
            ("the core itself", NEON | {"nucleus": "16O"}),
            ("dimension 640, so there are not 641", NEON | {"states": 641}),
            ("dimension 46 for 0+", NEON | {"states": {"0+": 47}}),
            ("cannot have J = 1/2", NEON | {"states": {"1/2+": 1}}),
            ("such as 2+", NEON | {"states": {"2": 1}}),
            ("named twice", NEON | {"states": {"2+": 1, "2.0+": 1}}),
            ("remove this", NEON | {"states": {"2+": 1}, "two_m": 0}),
            ("cannot have M = 1/2", NEON | {"two_m": 1}),
            ("dimension 0", NEON | {"parity": "negative"}),
            ("did you mean '0d5/2'", NEON | {"limits": [{"orbits": "1d5/2", "max": 1}]}),
            ("single precision", NEON | {"tolerance": 1e-9}),
            ("only for .int files", NEON | {"interaction": {"name": "usdb", "convention": "xpn"}}),
            ("needs `hbar_omega`", {"nucleus": "He4", "interaction": "minnesota", "nmax": 2}),
            ("add `nmax`", {"nucleus": "He4", "interaction": "minnesota"}),
            (
                "already added",
                HELIUM | {"interaction": [{"name": "minnesota", "coulomb": True}] * 2},
            ),
        ]:
            with self.subTest(words):
                self.refused(words, **section)

    def test_files(self):
        for old, new, words in [
            ("1 0 1 3 -1", "1 0 1 5 -1", "a.snt:2: no orbit has"),
            ("1 1 1 1 0 -2.0", "1 1 1 3 0 -2.0", "a.snt:8: the orbit should be"),
            ("1 1 1 1 0 -2.0", "1 1 1 1 4 -2.0", "cannot couple to J = 4"),
            ("1 1 1 1 0 -2.0", "1 1 1 2 0 -2.0", "changes charge"),
            ("2 0\n1 1 1 1 0 -2.0", "2 10 20\n1 1 1 1 0 -2.0 0.1 0.2", "a line has two values"),
            ("-2.0", "-2.O", "should be a number, not '-2.O'"),
            ("1 2 1 2 1 -1.0\n", "", "ends after 1 of its 2"),
            ("-1.0\n", "-1.0\n1 2 1 2 2 1.0\n", "more two-body elements"),
            (SNT, "", "the file ends before"),
        ]:
            with self.subTest(words):
                self.write("a.snt", SNT.replace(old, new))
                self.refused(words, nucleus="Li6", interaction={"file": "a.snt"})
        self.write("a.txt", SNT)
        self.refused("add `format`", nucleus="Li6", interaction={"file": "a.txt"})

    def test_an_int_file_that_is_cut_short(self):
        self.write("s.sps", "iso\n1\n0 0 0.5 0\n")
        force = {"file": "a.int", "space": "s.sps", "core": "O16"}
        section = {"nucleus": "F18", "interaction": force}
        elements = ["1 1 1 1 0 1 -2.0\n", "1 1 1 1 1 0 -3.0\n"]
        self.write("a.int", "2 0.0\n" + elements[0])
        self.refused("seems to be cut short", **section)
        for text in ("999 0.0\n" + elements[0], "7 0.0\n" + "".join(elements)):
            self.write("a.int", text)
            self.assertIn("these are used", self.check(**section)["warnings"][0])

    def test_keys_that_cannot_act(self):
        for key, section in [
            ("nmax", {"nmax": 2}),
            ("limits", {"limits": [{"orbits": "s1/2", "max": 4}]}),
            ("center_of_mass", {"center_of_mass": 30}),
            ("transitions", {"transitions": "E2", "states": 1}),
            ("hbar_omega", {"hbar_omega": 12, "interaction": {"name": "usdb", "hbar_omega": 14}}),
        ]:
            with self.subTest(key):
                (warning,) = self.check(**NEON | section)["warnings"]
                self.assertRegex(warning, f"{key}.*has no effect")
        self.assertEqual(self.check(**NEON, limits=[{"orbits": "s1/2", "max": 3}])["warnings"], [])

    def test_the_estimate_of_the_stored_elements(self):
        # In the second, the Pauli principle blocks most of the pairs that a force could reach.
        for section in (NEON, HELIUM | {"nucleus": "F18", "nmax": 1}):
            section = section | {"apply": "stored", "states": 1, "tolerance": 0.1}
            stored = self.solve(**section).summary["performance"]["stored_elements"]
            estimate = self.check(**section)["sizes"]["stored elements"]
            self.assertAlmostEqual(estimate / stored, 1, delta=0.15)

    def test_a_basis_that_no_machine_holds(self):
        run = self.solve(status=2, **HELIUM | {"nucleus": "Ca40", "nmax": 12})
        self.assertIn("of memory", run.stderr)


if __name__ == "__main__":
    harness.main()
