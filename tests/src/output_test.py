"""The output folder and the formats of its files."""

import base64
import math
import re
import zlib
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import h5py
import numpy as np

import harness
from decay_decks import STEADY, TRANSIENT, initial

TALLIES = """
materials: {"<b>/&": {total: [1, 2], scatter: [[0, 0], [0, 0]]}}
regions: [{material: "<b>/&"}]
tallies:
  a<b: {by: material, energy: groups, score: flux}
  map: {mesh: {x: {edges: [0, 7], cells: 3}, y: {edges: [0, 5], cells: 2}}, score: flux}
"""


def names_in(folder: Path, pattern: str = "*") -> list[str]:
    return sorted(file.name for file in folder.glob(pattern))


def meshes_of(file: Any) -> Any:
    (step,) = file["data"].values()
    return step["meshes"]


def exact_on_grid(file: Any) -> Any:
    """The initial field is linear, so its average over any cell is its value at the centre."""
    x, y, z = ((file["grid"][axis][:-1] + file["grid"][axis][1:]) / 2 for axis in "xyz")
    return initial(x[None, None, :], y[None, :, None], z[:, None, None])


class Folder(harness.TestCase):
    def test_the_files_of_a_run(self) -> None:
        run = self.run_deck(STEADY, ranks=2)
        expected = "checkpoint_000010.h5 deck.yaml fields.h5 fields.xdmf history.csv openpmd"
        expected += " profile.csv report.html summary.json"
        self.assertEqual(names_in(run.folder), expected.split())
        self.assertEqual(run.summary["status"], "finished")
        self.assertEqual(run.summary["physics"], "decay")
        self.assertEqual(run.summary["notes"], ["the first step is behind us"])
        self.assertEqual(run.results["residual"], 2**-10)
        self.assertGreater(run.summary["performance"]["peak_memory_bytes"], 1e6)
        self.assertIn("solve_seconds", run.summary["performance"])
        self.assertEqual(list(run.history), ["step", "residual", "largest, of all"])
        self.assertEqual(run.history["residual"], [0.5**n for n in range(1, 11)])
        self.assertEqual(list(run.profile), ["x", "amount_s0", "amount_s1", "initial"])
        self.assertEqual(run.profile["initial"], [initial(i + 0.5) for i in range(6)])

    def test_the_filled_deck_runs_again_from_elsewhere(self) -> None:
        self.write("table.txt", "numbers")
        first = self.run_deck(TRANSIENT, "time.end=300 ms", "decay.data=table.txt")
        second = self.run_deck(first.folder / "deck.yaml")
        self.assertEqual(second.history, first.history)
        self.assertEqual(
            list(second.summary["provenance"]["data_files"].values()),
            [f"crc32:{zlib.crc32(b'numbers'):08x}"],
        )

    def test_an_earlier_run_moves_aside_and_other_files_stay(self) -> None:
        output = self.folder / "out"
        self.run_deck(TRANSIENT, "output={name: old, every: 0.5}", output=output)
        first = names_in(output)
        mine = ["notes.txt", "mine.h5", "mine.xdmf"]
        for name in mine:
            (output / name).write_text("mine")
        self.run_deck(STEADY, output=output)
        self.run_deck(STEADY, output=output, ranks=2)
        self.assertEqual(names_in(output / "previous-1"), first)
        self.assertEqual(
            set(names_in(output)),
            {*names_in(output / "previous-2"), *mine, "previous-1", "previous-2"},
        )


class Fields(harness.TestCase):
    def assert_xdmf_matches_its_data(self, path: Path) -> None:
        items = list(ElementTree.parse(path).iter("DataItem"))
        self.assertGreater(len(items), 3)
        for item in items:
            name, dataset = str(item.text).split(":")
            with h5py.File(path.parent / name) as file:
                extents = map(int, item.attrib["Dimensions"].split())
                self.assertEqual(file[dataset].size, math.prod(extents))

    def test_values_and_averages_on_any_rank_count(self) -> None:
        streams = "output=[{}, {name: two, coarsen: 2}, {name: all, coarsen: 9, fields: initial}]"
        uneven = "mesh.x={edges: [0, 1, 7], cells: [4, 3]}"
        for ranks in (1, 3):
            run = self.run_deck(TRANSIENT, streams, uneven, ranks=ranks)
            for name, shape in [("fields", (4, 5, 7)), ("two", (2, 3, 4)), ("all", (1, 1, 1))]:
                with (
                    self.subTest(ranks=ranks, name=name),
                    h5py.File(run.folder / f"{name}.h5") as f,
                ):
                    meshes, exact = meshes_of(f), exact_on_grid(f)
                    self.assertEqual(meshes["initial"].shape, shape)
                    np.testing.assert_allclose(meshes["initial"], exact, rtol=1e-13)
                    self.assertEqual("amount" in meshes, name != "all")
                    self.assertEqual("openPMD" in f.attrs, name == "all")
                    if "amount" in meshes:
                        np.testing.assert_allclose(meshes["amount/s1"], 2 * exact / math.e)
                    self.assert_xdmf_matches_its_data(run.folder / f"{name}.xdmf")

    def test_any_axes_may_be_omitted(self) -> None:
        for omitted, shape in [("y", (4, 7)), ("xz", (5,)), ("xyz", (1,))]:
            run = self.run_deck(TRANSIENT, *(f"mesh.{axis}=null" for axis in omitted))
            with self.subTest(omitted), h5py.File(run.folder / "fields.h5") as file:
                values = meshes_of(file)["initial"]
                np.testing.assert_allclose(values, exact_on_grid(file).reshape(shape))
                self.assert_xdmf_matches_its_data(run.folder / "fields.xdmf")
                self.assertEqual((run.folder / "profile.csv").exists(), len(omitted) == 2)

    def test_openpmd_attributes(self) -> None:
        run = self.run_deck(TRANSIENT, "mesh.y=null", "mesh.x.edges=[-7, 7]")
        with h5py.File(run.folder / "fields.h5") as file:
            self.assertEqual(file.attrs["openPMD"], b"1.1.0")
            self.assertEqual(file.attrs["openPMDextension"].dtype, np.uint32)
            self.assertEqual(file["data/10"].attrs["time"], 1)
            record = meshes_of(file)["amount"]
            self.assertEqual(list(record.attrs["axisLabels"]), [b"z", b"x"])
            self.assertEqual(list(record.attrs["gridSpacing"]), [1, 2])
            self.assertEqual(list(record.attrs["gridGlobalOffset"]), [0, -7])
            self.assertEqual(list(record.attrs["unitDimension"]), [-3, 0, 0, 0, 0, 0, 0])
            self.assertAlmostEqual(record.attrs["gridUnitSI"], 0.01)
            self.assertAlmostEqual(record["s0"].attrs["unitSI"], 1e6)

    def test_steps_land_on_output_times_without_slivers(self) -> None:
        streams = "output=[{name: a, every: 0.25}, {name: b, every_steps: 4}]"
        run = self.run_deck(TRANSIENT, "time.end=0.6", streams)
        np.testing.assert_allclose(run.history["time"], [0.1, 0.2, 0.25, 0.35, 0.45, 0.5, 0.6])
        self.assertEqual(names_in(run.folder, "a_*.h5"), [f"a_{n:06}.h5" for n in (0, 3, 6, 7)])
        self.assertEqual(names_in(run.folder, "b_*.h5"), [f"b_{n:06}.h5" for n in (0, 4, 7)])
        series = re.findall(r'href="(.*?)"', (run.folder / "a.xdmf").read_text())
        self.assertEqual(series, names_in(run.folder, "a_*.xdmf"))

    def test_rounding_changes_no_step(self) -> None:
        run = self.run_deck(TRANSIENT, "time={end: 0.9, step: 0.01}", "output.every=0.3")
        self.assertEqual(run.history["dt"], [0.01] * 90)
        self.assertEqual(run.results["time"], 0.9)
        run = self.run_deck(TRANSIENT, "time.step=1e-6", "mesh=null")
        self.assertEqual(run.results["steps"], 10**6)


class TalliesAndReport(harness.TestCase):
    def test_the_tally_file_matches_the_summary(self) -> None:
        run = self.run_deck(TRANSIENT + TALLIES, ranks=2)
        with h5py.File(run.folder / "tallies.h5") as file:
            self.assertEqual(file["a<b/flux/mean"][:].tolist(), run.tally("a<b"))
            self.assertEqual(file["a<b/flux/material"][0], b"<b>/&")
            self.assertEqual(file["map/flux/mean"][:].tolist(), [[1, 2], [3, 4], [5, 6]])
            self.assertEqual(file["map/flux/y"][:].tolist(), [0, 2.5, 5])

    def test_the_report_stands_alone_and_deck_text_stays_text(self) -> None:
        run = self.run_deck(TRANSIENT + TALLIES + "title: <script>é</script>\n")
        page = (run.folder / "report.html").read_text(encoding="utf-8")
        self.assertEqual(run.summary["title"], "<script>é</script>")
        self.assertIn("<h1>&#60;script&#62;é", page)
        self.assertNotIn("<script", page)
        self.assertNotIn("<b>/&", page)
        self.assertIn("amount_s1 [1/cm3] at z = 3.5 cm", page)
        links = re.findall(r'(?:href|src)="(.*?)"', page)
        self.assertGreater(len(links), 10)
        for link in links:
            png = base64.b64decode(link.removeprefix("data:image/png;base64,"), validate=True)
            self.assertTrue(png.startswith(b"\x89PNG") and png.endswith(b"IEND\xaeB`\x82"))

    def test_pictures_do_not_depend_on_the_ranks(self) -> None:
        pages = [(self.run_deck(TRANSIENT, ranks=n).folder / "report.html") for n in (1, 3)]
        one, three = (re.findall("<svg.*</svg>", page.read_text("utf-8")) for page in pages)
        self.assertEqual(len(one), 2 + 2 * 3 + 1)
        self.assertEqual(one, three)

    def test_many_components_keep_the_report_small(self) -> None:
        run = self.run_deck(TRANSIENT, "decay.species=64")
        page = (run.folder / "report.html").read_text(encoding="utf-8")
        self.assertIn("amount_s63", page)
        self.assertLess(page.count("<svg"), 15)


if __name__ == "__main__":
    harness.main()
