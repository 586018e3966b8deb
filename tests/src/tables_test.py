"""The deck's `tables`: their three forms, their mistakes, and their use in every package."""

import json

import h5py
import numpy as np

import harness

CENTRES = np.array([0.5, 1.5, 2.5, 3.5])


def gas(tables, formula):
    """A deck that writes a formula at CENTRES as the field `f`."""
    return json.dumps(
        {
            "physics": "mhd",
            "tables": tables,
            "mesh": {"x": {"edges": [0, 4], "cells": 4}},
            "time": {"steps": 1},
            "output": {"derived": {"f": formula}},
            "mhd": {"initial": {"density": 1, "pressure": 1}},
        }
    )


class TableCase(harness.TestCase):
    def values(self, table, formula="g(x)"):
        run = self.run_deck(gas({"g": table}, formula))
        with h5py.File(run.folder / "fields.h5") as file:
            return file["data/1/meshes/f"][()].ravel()

    def assert_refused(self, table, *phrases, formula="g(x)"):
        self.write("deck.yaml", gas({"g": table}, formula))
        message = self.quintet("check", "deck.yaml", status=2).stderr
        for phrase in phrases:
            self.assertIn(phrase, message)

    def csv(self, text, encoding="utf-8", **keys):
        (self.folder / "g.csv").write_bytes(text.encode(encoding))
        return {"file": "g.csv", **keys}


class Inline(TableCase):
    def test_ends_hold_in_either_order(self):
        for step in (1, -1):
            table = {"arguments": [1, 2, 3][::step], "values": [10, 20, 0][::step]}
            np.testing.assert_array_equal(self.values(table), [10, 15, 10, 0])

    def test_log_is_a_power_law(self):
        table = {"arguments": [0.1, 10], "values": [100, 0.01], "interpolation": "log"}
        np.testing.assert_allclose(self.values(table), CENTRES**-2, rtol=1e-14)
        np.testing.assert_allclose(self.values(table, "g(-x)"), 100, rtol=1e-14)

    def test_three_arguments(self):
        axes = [[0, 1, 4], [9, 0], [0, 2, 3, 8]]
        values = np.einsum("i,j,k->ijk", *(np.add(axis, 1) for axis in axes))
        table = {"arguments": axes, "values": values.tolist()}
        expected = (CENTRES + 1) * (2 * CENTRES + 1) * 3.5
        np.testing.assert_allclose(self.values(table, "g(x, 2 * x, 2.5)"), expected, rtol=1e-14)

    def test_mistakes(self):
        line = {"arguments": [1, 2], "values": [3, 4]}
        for table, phrase in (
            ({"arguments": [1, 2, 2], "values": [1, 2, 3]}, "arguments.2: the argument 2 is given"),
            ({"arguments": [1, 3, 2, 4], "values": [1, 2, 3, 4]}, "2 follows 3"),
            ({"arguments": [1, 2], "values": [1]}, "must be a list of 2 numbers"),
            ({"arguments": [1], "values": [1]}, "at least two points"),
            ({"arguments": [1, 2], "values": [1, "1 / 0"]}, "not finite"),
            ({"arguments": [1, 2], "values": [1, "x"]}, "must be a constant"),
            ({"arguments": [0, 2], "values": [1, 2], "interpolation": "log"}, "no logarithm"),
            ({"arguments": [1, 2]}, "needs `values`"),
            (line | {"file": "deck.yaml"}, "cannot go with `file`"),
            (line | {"units": [1, 1, 1]}, "needs 2 items"),
        ):
            with self.subTest(phrase):
                self.assert_refused(table, phrase)
        self.assert_refused(line, "g() takes 1 argument(s), not 2", formula="g(x, 1)")


class Files(TableCase):
    def test_csv_as_people_save_it(self):
        plain = "x,g\n1,10.5\n2,20.5\n3,0.5\n"
        for text, encoding in (
            (plain, "utf-8"),
            (",x,g\n,\u22121,10.5\n,1,10.5\n,2,20.5\n,3,0.5\n", "utf-8"),
            (plain.replace("\n", "\r\n"), "utf-8-sig"),
            (plain.replace("\n", "\r").strip(), "latin-1"),
            (plain.replace(",", "\t"), "utf-16"),
            ("sep=;\n" + plain.replace(",", ";").replace(".", ","), "utf-8"),
            ('Table 3,,\n,,\n"x, µm","g",\n"1","10,5",\n2,"20,5",\n3,"0,5",\n,,\n', "cp1252"),
            ("# x  g\n  3.0D0   +5E-1\n\n  2.0D0\t2.05e1 # peak\n  1.0D0   1.05e1\n", "utf-8"),
        ):
            with self.subTest(text):
                values = self.values(self.csv(text, encoding))
                np.testing.assert_array_equal(values, [10.5, 15.5, 10.5, 0.5])

    def test_columns_and_grids(self):
        wide = "# n,x,low,high\n7,0,#N/A,0\n7,4,4,40\n"
        for columns in (["x", "high"], [2, 4]):
            np.testing.assert_allclose(self.values(self.csv(wide, columns=columns)), 10 * CENTRES)
        for text in ("a,b,g\n4,1,4\n0,1,0\n0,3,0\n4,3,12\n", ",1,3\n0,0,0\n4,4,12\n"):
            np.testing.assert_allclose(self.values(self.csv(text), "g(x, 2.5)"), 2.5 * CENTRES)

    def test_bad_csv_is_refused_with_its_line(self):
        for text, *phrases in (
            ("x,g\n1,1\n2,2O\n", "g.csv:3", "'2O', is not a number"),
            ("1,1O\n2,2\n3,3\n", "g.csv:1", "is not a number"),
            ("x g\n1 1\n2\n3 3\n", "g.csv:3", "has 1 cell(s)"),
            ("x,g\n1,1\n#N/A,2\n3,3\n", "g.csv:3", "'#N/A', is not a number"),
            ("x,g\n1,1\n2,#DIV/0!\n3,3\n", "g.csv:3", "is not a number"),
            ("x,g\n#REF!,#REF!\n2,2\n3,3\n", "g.csv:2", "neither a header nor numbers"),
            ("x,g\n1 cm,1 g\n2,2\n3,3\n", "g.csv:2", "neither a header nor numbers"),
            ("x,g\n1,1\n,2\n", "g.csv:3", "is empty"),
            ("x,g\n1,1\n2,nan\n", "g.csv:3", "not finite"),
            ("x,g\n1,1\n3,1\n2,1\n4,1\n", "g.csv:4", "2 follows 3"),
            ("x,g\n1,5,2,5\n2,5,3,5\n", "g.csv:2", "decimal commas"),
            ('x,g\n"1,000",1\n"2,000",2\n', "g.csv:2", "thousands"),
            ("x;g\n1.000;1,5\n2.000;2\n", "g.csv:2", "one decimal mark"),
            ("a,b,g\n0,0,1\n0,1,1\n1,0,1\n", "g.csv:4", "no row has the arguments (1, 1)"),
            ("a,b,g\n0,0,1\n0,1,1\n1,0,1\n1,1,1\n1,1,2\n", "g.csv:6", "also in line 5"),
            ("x,g\n", "at least two rows"),
        ):
            with self.subTest(text):
                self.assert_refused(self.csv(text), *phrases)

    def test_hdf5(self):
        x, y = np.linspace(0, 4, 9), np.array([3, 2, 0])
        with h5py.File(self.folder / "g.h5", "w") as file:
            file["x"], file["y"] = x, y
            file.create_dataset("gas/g", data=np.outer(x, y).astype("f4"), compression="gzip")
            file["holed"] = np.where(np.outer(x, y) == 8, np.nan, 1)
        table = {"file": "g.h5", "dataset": "/gas/g", "axes": ["x", "y"]}
        np.testing.assert_allclose(self.values(table, "g(x, 2.5)"), 2.5 * CENTRES)
        self.assert_refused(table | {"axes": ["y", "x"]}, "needs 9 positions")
        self.assert_refused(table | {"axes": ["x"]}, "for each index")
        self.assert_refused(table | {"dataset": "gas/h"}, "has no 'h'")
        self.assert_refused(table | {"dataset": "holed"}, "holed[8, 1], nan is not finite")
        self.assert_refused({"file": "g.h5"}, "give the table's `dataset`")


class InPackages(harness.TestCase):
    def assert_same_history(self, deck, table, call, formula, rtol=1e-9):
        """A table of a straight line gives what its formula gives."""
        plain = self.run_deck(deck.replace("EXPRESSION", formula)).history
        tabulated = self.run_deck(
            f"tables: {{f: {table}}}\n" + deck.replace("EXPRESSION", call), ranks=2
        )
        self.assertEqual(tabulated.summary["warnings"], [])
        for name in plain:
            scale = max(map(abs, plain[name]))
            if name == "energy_error":  # which is round-off
                self.assertLess(max(map(abs, tabulated.history[name])), 1e-12)
            elif "energy" in name or name == "population":
                np.testing.assert_allclose(tabulated.history[name], plain[name], atol=rtol * scale)

    def test_plasma_with_units(self):
        deck = """physics: pic
mesh: {x: {edges: [0, 8 um], cells: 64}, block: 32}
boundaries: {x: periodic}
time: {steps: 20}
pic:
  external: {electric_field: [0, "1e9 * t / 1 fs * (EXPRESSION) / (1e24 /m3)", 0]}
  species: {e: {particle: electron, number_density: "EXPRESSION", per_cell: 2}}
"""
        formula = "1e18 /cm3 * x / 1 um"
        self.write("f.csv", "x,n\n0,0\n10,10\n")
        for table in (
            "{arguments: [0, 2 um, 0.01 mm], values: [0, 2e24 /m3, 1e19 /cm3]}",
            "{file: f.csv, units: [um, 1e18 /cm3]}",
        ):
            self.assert_same_history(deck, table, "f(x)", formula)
        wrong = self.write(
            "wrong.yaml", f"tables: {{f: {table}}}\n" + deck.replace("EXPRESSION", "f(t)")
        )
        self.assertIn(
            "argument 1 of f() is in units of '1 um'", self.quintet("check", wrong, status=2).stderr
        )

    def test_opacity_in_thermal_units(self):
        deck = """physics: imc
mesh: {x: {edges: [0, 1], cells: 4}}
materials: {foam: {density: 1, specific_heat: 1e15, absorption: "EXPRESSION"}}
time: {end: 10 ps, step: 5 ps}
imc: {initial_temperature: 500 eV, photons: 1000}
"""
        table = "{arguments: [10 eV, 1 keV], values: [1e6, 1], interpolation: log}"
        self.assert_same_history(deck, table, "f(T)", "T^-3", rtol=1e-6)

    def test_neutron_sources(self):
        deck = """physics: transport
tables: {f: {arguments: [0, 1 m], values: [0, 100]}}
mesh: {x: {edges: [0, 2], cells: 8}}
boundaries: {x: reflect}
materials: {m: {total: [1]}}
sources: {rate_density: f(x)}
tallies: {all: {score: absorption}}
mc: {particles: 1000, batches: {active: 10}}
"""
        self.assertAlmostEqual(self.run_deck(deck).tally("all", "absorption")[0], 2, delta=1e-5)
        sampled = self.run_deck(deck, "physics=mc").tally("all", "absorption")[0]
        self.assertAlmostEqual(sampled, 2, delta=0.1)

    def test_a_peak_within_a_cell(self):
        deck = """physics: transport
tables: {f: {arguments: [0, 0.2, 0.25, 0.3, 4], values: [0, 0, 20, 0, 0]}}
mesh: {x: {edges: [0, 4], cells: 8}}
boundaries: {x: reflect}
materials: {m: {total: [1], speed: [10]}}
sources: {rate_density: f(x)}
tallies: {all: {score: absorption}}
"""
        self.assertAlmostEqual(self.run_deck(deck).tally("all", "absorption")[0], 1, delta=2e-3)

    def test_points_in_other_units_than_the_mesh(self):
        deck = self.write(
            "deck.yaml",
            """physics: pic
tables: {f: {arguments: [0, 5, 20], values: [0, 1e23, 0]}}
mesh: {x: {edges: [0, 20 um], cells: 80}}
time: {steps: 1}
pic: {species: {e: {particle: electron, number_density: f(x), per_cell: 1}}}
""",
        )
        self.assertIn(
            "from about 0 to 2e-05, but its points run from 0 to 20",
            self.quintet("check", deck).stdout,
        )
        self.assertNotIn("its points", self.quintet("check", deck, "tables.f.units=[um, 1]").stdout)


class Restarts(harness.TestCase):
    DECK = """physics: mhd
tables: {start: {file: start.csv}, loss: {file: loss.csv}}
mesh: {x: {edges: [0, 1], cells: 8}}
boundaries: {x: periodic}
time: {end: 1}
mhd: {gamma: 2, initial: {density: 1, pressure: start(x)}, cooling: loss(density)}
"""

    def test_a_table_may_change_where_its_key_may(self):
        for name, value in (("start", 1), ("loss", 0.25)):
            self.write(f"{name}.csv", f"0,{value}\n2,{value}\n")
        folder = self.run_deck(self.DECK).folder
        self.write("loss.csv", "0,0.5\n2,0.5\n")
        run = self.run_deck(self.DECK, "time.end=2", "--restart", output=folder)
        np.testing.assert_allclose(run.profile["pressure"], 0.25, rtol=1e-12)
        self.assertIn("loss.csv", run.stdout + run.stderr)
        self.write("start.csv", "0,2\n2,2\n")
        run = self.run_deck(self.DECK, "time.end=3", "--restart", output=folder, status=2)
        self.assertIn("start.csv has changed", run.stderr)


if __name__ == "__main__":
    harness.main()
