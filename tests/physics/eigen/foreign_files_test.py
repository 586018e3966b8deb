"""Another code's file gives what that code would make of it, or a refusal that names the cause.

Two nucleons in one orbit have the energy of their element, plus their single-particle energies.
"""

from math import sqrt

import numpy as np

import harness
import oracle
import writers
from cases import EigenCase, column

SPACES = {
    "iso.sps": "iso\n1\n0 1 1.5 1\n",
    "two.sps": "iso\n2\n0 1 1.5 1\n0 1 0.5 1\n",
    "t.sp": "t\n4 2\n1\n1 1\n1 1 1 3\n",
    "pn.sp": "pn\n4 2\n2\n2 1 1\n1 1 1 3\n2 1 1 3\n",
}
BY_SPIN = {0: -3.0, 1: -2.5, 2: -1.5, 3: -4.0}
LINES = "".join(f"1 1 1 1 {j} {1 - j % 2} {value}\n" for j, value in BY_SPIN.items())
LIKE = "1 1 1 1 0 1 -3.0\n1 1 1 1 2 1 -1.5\n"
SNT = "1 1 2 2\n1 0 1 3 -1\n2 0 1 3 1\n2 0\n1 1 0.5\n2 2 0.25\n1 0\n1 2 1 2 3 -4.0\n"
MARKET = "%%MatrixMarket matrix coordinate real "


class FileCase(EigenCase):
    def section(self, text, nucleus="Li6", name="a.int", space="t.sp", more=None, **keys):
        self.write(name, text)
        if name.endswith(".int"):
            self.write(space, SPACES[space])
            keys |= {"space": space, "core": "He4"}
        return {"nucleus": nucleus, "interaction": {"file": name, **keys}, **(more or {})}

    def gives(self, expected, *arguments, warning=None, **keys):
        run = self.solve(states=len(expected), **self.section(*arguments, **keys))
        self.assert_energies(run, expected)
        self.assert_warns(run.summary["warnings"], warning)
        return run

    def assert_warns(self, warnings, words):
        self.assertEqual(len(warnings), 1 if words else 0, warnings)
        self.assertIn(words or "", "".join(warnings))

    def refuses(self, words, *arguments, **keys):
        self.refused(words, **self.section(*arguments, **keys))


class IntFiles(FileCase):
    def test_further_columns_and_padded_headers(self):
        levels = [-3, -2, -1.5, -0.5]
        self.gives(levels, "4 0.5 0. 0. 0. 0. 0.\n" + LINES.replace("\n", " 7 0.1\n") + "END\n")
        self.gives(levels, "4 0.5 17. 0.1\n" + LINES + "0 0 -4.0\n", warning="2 numbers more")
        self.gives(levels, "3 0.5\n" + LINES, warning="would stop at the count")
        self.refuses("decimal comma", "4 0.5\n" + LINES.replace("-2.5", "-2,5"))
        self.refuses("one label too many", "1 0.5\n1 1 1 1 0 1 0 -2.5\n")
        self.refuses("the line ends before the element", "1 0.5\n1 1 1 1 0 1\n")
        self.refuses("but more follow", "0 0.5\n" + LIKE + "stop\n" + LIKE)

    def test_the_count_is_no_energy(self):
        self.refuses("1 single-particle energies after", "4 0.5\n" + LINES, space="two.sps")
        self.refuses("0 single-particle energies after", "4\n" + LINES)
        self.refuses("ends with a mass scaling", "4 0.5 4 6 0.3\n" + LINES, space="two.sps")
        self.gives([2], "3\n" + LINES)

    def test_elements_too_large_for_single_precision(self):
        section = self.section("4 0.5\n" + LINES.replace("\n", "e8\n"))
        run = self.solve(status=3, **section)
        self.assertIn("far above the tolerance", run.summary["reason"])

    def test_mass_scaling(self):
        self.gives([-8], "-4 0.0 4 12 1.0 0. 0.\n" + LINES)
        self.refuses("mass_scaling: file", "-4 0.0 0. 4 12 1.0\n" + LINES)
        self.gives([-8], "-4 0.0 0. 4 12 1.0\n" + LINES, mass_scaling="file")
        self.gives([-4], "-4 0.0 10 12 1.0\n" + LINES, warning="its own core of 10")

    def test_pairs_in_any_order(self):
        orders = ("1 2 1 2", "2 1 2 1", "1 2 2 1", "2 1 1 2")
        for chosen in (orders, orders[2:3]):
            text = "".join(LINES.replace("1 1 1 1 ", order + " ") for order in chosen)
            self.gives([-4, -3, -2.5, -1.5], "0 0. 0.\n" + text, space="pn.sp", convention="upn")

    def test_a_turned_pair_in_an_xpn_file(self):
        text = "!xpn\n1 0. 0.\n{} -2.5\n"
        for labels in ("1 2 2 1 1 0", "2 1 1 2 1 0"):
            self.refuses("with the proton first", text.format(labels), space="pn.sp")
        for labels in ("2 1 2 1 1 0", "1 2 2 1 0 1"):
            self.gives([-2.5], text.format(labels), space="pn.sp")

    def test_repeats(self):
        self.refuses("a.int:6: this element was given on line 2", f"5 0.\n{LINES}1 1 1 1 0 1 -.5\n")
        self.gives([-4, -3], f"5 0.\n{LINES}1 1 1 1 0 1 -3.\n", warning="counts once")
        self.refuses("given twice", f"4 0.\n{LINES}2\n1 1 1.0\n1 1 1.0\n")
        both = "!xpn\n2 0. 0.\n1 2 1 2 0 1 -1.0\n1 2 1 2 0 0 -2.0\n"
        self.gives([-3], both, space="pn.sp")

    def test_tags_choose_the_convention(self):
        text = "1 0. 0. 0. 0.\n1 4 1 4 1 0 -2.0\n"
        self.gives([-2], "#XPN\n" + text, space="two.sps")
        self.gives([-1], "!upn\n" + text, space="two.sps")
        self.refuses("tags the file as upn", "!upn\n" + text, space="two.sps", convention="xpn")
        self.refuses("MFD format", "!mfd\n" + text, space="two.sps")

    def test_files_for_one_species(self):
        text = "2 1.0 0.0\n" + LIKE
        self.gives([-1], text, "Be6", space="pn.sp")
        self.gives([0], text, "He6", space="pn.sp")
        self.gives([-1], text, "He6", space="t.sp")
        self.refuses("on protons alone", text, "He6", space="iso.sps")
        self.refuses("cannot have T = 0", "!upn\n1 0. 0.\n1 1 1 1 0 0 -3.0\n", space="pn.sp")

    def test_endings_choose_the_species(self):
        for ending, lowest in {
            "pp": (-2, 0.5, 0),
            "nn": (0, 0.5, -2),
            "pn": (0, -4, 0),
            "isov": (-0.5, 0, -0.25),
            "isot": (-0.5, 0, -0.5),
        }.items():
            for nucleus, energy in zip(("Be6", "Li6", "He6"), lowest, strict=True):
                with self.subTest(ending, nucleus=nucleus):
                    self.gives([energy], "4 0.5\n" + LINES, nucleus, f"a.{ending}.int")
        self.gives([0, 0, 0.5, 1], "4 0.5\n" + LINES, name="a.isot.int")
        # Only the proton in orbit 1 with the neutron in orbit 2 is bound, by half the element.
        self.gives([-1, 0], "1 0. 0.\n1 2 1 2 1 0 -2.0\n", name="a.pn.int", space="two.sps")
        self.refuses("name it .pp.int", "4 0.5\n" + LINES, name="a.coul.int")
        self.refuses("joins T = 0 to T = 1", "4 0.5\n" + LINES, name="a.mixed.int")

    def test_a_file_without_a_core_that_lacks_pairs(self):
        self.write("sp.sps", writers.sps(writers.oscillator_levels(1)))
        self.write("a.int", "1 0. 0. 0.\n1 1 1 1 0 1 -7.0\n")
        force = {"file": "a.int", "space": "sp.sps", "core": {"protons": 0, "neutrons": 0}}
        for nucleus, words in (("He4", None), ("Li6", "seems too small")):
            found = self.check(nucleus=nucleus, nmax=0, hbar_omega=20, interaction=force)
            self.assert_warns(found["warnings"], words)

    def test_every_kind_of_sps(self):
        self.write("a.int", "3 0. 1.\n1 1 1 1 0 1 -2.\n1 1 2 2 0 1 -1.5\n2 2 2 2 0 1 -1.\n")
        force = {"file": "a.int", "space": "a.sps", "core": "Ca40"}
        orbits = "0 3 3.5 0\n1 1 1.5 {}\n"
        for text in (
            "pnw\n2\n0 3 3.5 0 0\n1 1 1.5 1 99\n",
            "WPN\n2\n" + orbits.format(1) + orbits.format(99),
            "pns\n2 2\n" + orbits.format(1) + orbits.format(99),
        ):
            self.write("a.sps", text)
            for nucleus, energy in (("Ca42", -2), ("Ti42", -0.5 - sqrt(4.5))):
                self.assert_energies(
                    self.solve(nucleus=nucleus, interaction=force, states=1), [energy]
                )
        self.write("a.sps", "iso\n2\n" + orbits.format(99))
        self.assertEqual(self.check(nucleus="Ti42", interaction=force)["sizes"]["dimension"], 4)
        self.refused("weight 99", nucleus="Ca49", interaction=force)


class SntFiles(FileCase):
    def test_imsrg(self):
        head = "! generated by IMSRG\n! e1max: 8  e2max: 16  hw: 20\n! Zero body term: -28.5\n"
        text = "-999 0.5 0.25 4 6 0.0\n1 2 1 2 3 0 -4.0\n"
        for run in (
            self.gives([-31.75], head + SNT, name="a.snt"),
            self.gives([-31.75], head + text, space="pn.sp"),
        ):
            self.assertEqual((run.results["hbar_omega"], run.results["zero_body"]), (20, -28.5))
        for line, hbar_omega in (
            ("1 0 16.0", 16),
            ("1 0 18 -0.3", 45 / 6 ** (1 / 3) - 25 / 6 ** (2 / 3)),
        ):
            run = self.gives([-3.25], SNT.replace("\n1 0\n", f"\n{line}\n"), name="a.snt")
            self.assertAlmostEqual(run.results["hbar_omega"], hbar_omega)

    def test_a_zero_body_term_that_is_no_number(self):
        head = "! generated by IMSRG\n! Zero body term: -nan\n"
        self.refuses("zero-body term is '-nan'", head + SNT, name="a.snt")
        self.refuses("zero-body term is '-nan'", head + "0 0. 0.\n" + LIKE, space="pn.sp")
        self.gives([-3.25], "! Zero body term: left out\n" + SNT, name="a.snt")

    def test_another_hbar_omega_than_the_files(self):
        text = SNT.replace("\n1 0\n", "\n1 0 20.0\n")
        for value, words in ((20, None), (16, "made for hbar omega = 20 MeV")):
            self.gives([-3.25], text, name="a.snt", more={"hbar_omega": value}, warning=words)

    def test_further_columns(self):
        self.gives([-3.25], SNT.replace("-4.0", "-4.0 0.3"), name="a.snt", warning="are ignored")
        self.refuses("one label too many", SNT.replace("3 -4.0", "3 3 -4.0"), name="a.snt")
        self.refuses("in one orbit", SNT.replace("1 2 1 2 3", "1 1 1 1 3"), name="a.snt")

    def test_species_that_alternate(self):
        orbits = "2 2 2 2\n1 0 1 3 -1\n2 0 1 3 1\n3 0 1 1 -1\n4 0 1 1 1\n"
        text = orbits + "2 0\n3 3 1.0\n2 2 0.5\n1 0\n2 3 2 3 2 -4.0\n"
        self.gives([-2.5], text, name="a.snt")
        self.refuses("a proton first", text.replace("3 -1", "3 1"), name="a.snt")

    def test_files_without_a_core(self):
        orbits = oracle.both_species(writers.oscillator_levels(1))
        kinetic = {(a, a): (orbit[2] + 1.5) / 2 * 15 for a, orbit in enumerate(orbits)}
        elements = {(0, 0, 0, 0, 0): -7.0}
        keys = {"name": "a.snt", "more": {"nmax": 0, "hbar_omega": 20}}
        self.refuses("lacks the pair", writers.snt(orbits, (0, 0), {}, elements), **keys)
        text = writers.snt(orbits, (0, 0), kinetic, elements)
        keys["name"] = "a.Akshell.snt"
        self.gives([38], text, "He4", **keys)
        self.refuses("for one mass number", text, "He3", **keys)


class Names(FileCase):
    """The name in the deck says how a file is read. He6 feels nothing of a .pp.int file."""

    def linked(self, name, target, text="4 0.5\n" + LINES):
        section = self.section(text, "He6", name)
        (self.folder / "store").mkdir(exist_ok=True)
        (self.folder / name).rename(self.folder / "store" / target)
        (self.folder / name).symlink_to(f"store/{target}")
        return section | {"states": 1}

    def test_links(self):
        for name, target, energy in (
            ("a.pp.int", "v2.int", 0),
            ("b.pp.int", "blob", 0),
            ("c.int", "c.pp.int", -2),
        ):
            with self.subTest(name):
                section = self.linked(name, target)
                run = self.solve("checkpoint.at_end=true", **section)
                self.assert_energies(run, [energy])
                self.assert_energies(self.run_deck(run.folder / "deck.yaml"), [energy])
                again = self.solve("--restart", output=run.folder, densities=True, **section)
                self.assert_energies(again, [energy])

    def test_a_link_whose_name_tells_nothing(self):
        section = self.linked("current", "a.snt", SNT) | {"nucleus": "Li6"}
        self.assert_energies(self.solve(**section), [-3.25])

    def test_a_restart_under_another_name(self):
        def run(name, *arguments, **keys):
            section = self.section("4 0.5\n" + LINES, "He6", name)
            return self.solve(*arguments, states=1, **section, **keys)

        folder = run("v1.1.int", "checkpoint.at_end=true").folder
        keys = {"output": folder, "densities": True}
        refusal = run("v1.1.pp.int", "--restart", status=2, **keys)
        self.assertIn("has changed in eigen.interaction", refusal.stderr)
        self.assert_energies(run("v1.2.int", "--restart", **keys), [-2])


class LastNumbers(FileCase):
    def test_a_last_number_without_a_line_end(self):
        h2 = writers.h2([(0, 1, 3)], {(0, 1, 0, 1, 3): -4.25}, 15200, False).decode()
        relative = "1\n0 0 0 0 0\n0 1\n0 0 0 1 1 0 0 0 1 1 0 -1.25\n"
        no_core = {"nucleus": "H2", "more": {"nmax": 0}, "hbar_omega": 20}
        for name, text, keys in (
            ("a.int", "4 0.5\n" + LINES, {}),
            ("a.snt", SNT, {}),
            ("a.dat", h2, {"core": "He4"}),
            ("b.dat", relative, no_core),
            ("a_0_0_0.me3j", "title\n" + "0.0 " * 24 + "0.25\n", no_core | {"nucleus": "H3"}),
        ):
            for cut, words in ((None, None), (-2, "may be cut short")):
                with self.subTest(name, cut=cut):
                    found = self.check(**self.section(text[:cut], name=name, **keys))
                    self.assert_warns(found["warnings"], words)
        file = self.write("a.mtx", MARKET + "symmetric\n1 1 1\n1 1 -1")
        self.assert_warns(self.check(matrix=file)["warnings"], "may be cut short")


class Matrices(FileCase):
    def test_a_large_entry_hides_no_asymmetry(self):
        for entries in ("2 3 -1\n3 2 -500\n", "1 2 -1\n3 3 1\n"):
            file = self.write("a.mtx", MARKET + "general\n3 3 4\n1 1 1e15\n2 2 2\n" + entries)
            self.refused("not symmetric", matrix=file)

    def test_rounding_is_no_asymmetry(self):
        file = self.write("a.mtx", MARKET + "general\n2 2 3\n1 1 1\n2 2 2\n2 1 1e-16\n")
        np.testing.assert_allclose(column(self.solve(matrix=file)), [1, 2])

    def test_both_triangles_of_a_symmetric_file(self):
        file = self.write("a.mtx", MARKET + "symmetric\n2 2 2\n1 2 1\n2 1 1\n")
        run = self.solve(matrix=file)
        self.assert_energies(run, [-1, 1])
        self.assert_warns(run.summary["warnings"], "both sides of the diagonal")


if __name__ == "__main__":
    harness.main()
