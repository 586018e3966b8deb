"""Tallies, and the files through which ParaView and yt read the fields."""

import xml.etree.ElementTree as ET

import h5py
import numpy as np

import harness
from cases import MhdCase, box_deck, read_fields

STILL = {"density": "3 + x + 2 * y", "pressure": 1}
REFINED = ("mesh.block=8", "mesh.refine={levels: 2, regions: {box: {x: [0, 0.1], y: [0, 0.1]}}}")


class Tallies(MhdCase):
    def test_shapes_and_points(self):
        tallies = """tallies={
            all: {score: [density, density * x]},
            box: {box: {x: [0.01, 0.33], y: [-0.2, 9]}, score: {area: 1}},
            disc: {cylinder: {radius: 0.3, center: [0.1, 0]}, score: {area: 1, mass: density}},
            mean: {half_space: {point: [0, 0], normal: [1, 1]}, score: density, average: true},
            probe: {points: [[0.013, 0.2], [-0.31, -0.001]], score: 1e3 * temperature}}"""
        run = self.run_deck(
            box_deck({"x": 32, "y": 32}, STILL, end=1e-9, boundary="outflow"), *REFINED, tallies
        )
        self.assertAlmostEqual(run.tally("all", "density")[0], 3, delta=1e-12)
        self.assertAlmostEqual(run.tally("all", "density * x")[0], 1 / 12, delta=1e-4)
        self.assertAlmostEqual(run.tally("box", "area")[0], 0.32 * 0.7, delta=1e-12)
        self.assertAlmostEqual(run.tally("disc", "area")[0], np.pi * 0.09, delta=1e-4)
        self.assertAlmostEqual(run.tally("disc", "mass")[0], np.pi * 0.09 * 3.1, delta=3e-4)
        self.assertAlmostEqual(run.tally("mean", "density")[0], 2.5, delta=1e-3)
        np.testing.assert_allclose(
            run.tally("probe", "1e3 * temperature"), [1e3 / 3.413, 1e3 / 2.688]
        )
        self.assertEqual(run.history["disc.mass"], run.tally("disc", "mass"))

    def test_time_bins_are_means(self):
        deck = box_deck({"x": 8}, {"density": 1, "pressure": 1}, end=1, gravity=[0, 2, 0])
        run = self.run_deck(deck, "tallies={a: {score: velocity_y, time: [0.1, 0.3, 0.8, 2, 3]}}")
        np.testing.assert_allclose(run.tally("a", "velocity_y"), [[0.4, 1.1, 1.8, 0]], atol=1e-12)


class Files(MhdCase):
    def setUp(self):
        super().setUp()
        self.deck = box_deck({"x": 32, "y": 16}, STILL, end=1e-9, boundary="outflow")

    def test_xdmf_points_at_the_values_of_each_block(self):
        run = self.run_deck(self.deck, *REFINED, ranks=2)

        def read(item):
            count = np.prod([int(extent) for extent in item.get("Dimensions").split()])
            return np.fromfile(run.folder / item.text, count=count, offset=int(item.get("Seek")))

        area = 0
        for block in ET.parse(run.folder / "fields.xdmf").findall("Domain/Grid/Grid"):
            x, y, _ = map(read, block.findall("Geometry/DataItem"))
            exact = 3 + (x[1:] + x[:-1]) / 2 + (y[1:] + y[:-1])[:, None]
            np.testing.assert_allclose(
                read(block.find("Attribute[@Name='density']/DataItem")), exact.ravel()
            )
            area += np.ptp(x) * np.ptp(y)
        self.assertEqual(area, 1)

    def test_the_index_for_yt(self):
        for overrides in ((), REFINED, (*REFINED, "output.coarsen=2")):
            run = self.run_deck(self.deck, *overrides)
            moved = run.folder.rename(run.folder.with_suffix(".moved"))
            with h5py.File(moved / "fields.athdf") as file:
                x, y = (file[name][:] for name in ("x1f", "x2f"))
                exact = (
                    3 + (x[:, 1:] + x[:, :-1])[:, None, :] / 2 + (y[:, 1:] + y[:, :-1])[:, :, None]
                )
                density = file["prim"][list(file.attrs["VariableNames"]).index(b"rho")]
                np.testing.assert_allclose(density[:, 0], exact)
                blocks = (file.attrs["RootGridSize"] // file.attrs["MeshBlockSize"])[0] << file[
                    "Levels"
                ][:]
                np.testing.assert_allclose(x[:, 0], file["LogicalLocations"][:, 0] / blocks - 0.5)

    def test_a_refined_profile_is_in_order(self):
        run = self.example(
            "sod",
            "mesh.x.cells=64",
            "mesh.block=8",
            "mesh.refine={levels: 2, fields: density}",
            ranks=2,
        )
        fields = read_fields(run)
        np.testing.assert_allclose(run.profile["x"], fields.centres[0].ravel())
        self.assertGreater(np.diff(run.profile["x"]).min(), 0)
        self.assertEqual(run.profile["density"], list(fields["density"].ravel()))

    def test_a_second_run_moves_the_indices_too(self):
        folder = self.run_deck(self.deck).folder
        self.run_deck(self.deck, output=folder)
        self.assertTrue((folder / "previous-1" / "fields.athdf").is_file())


if __name__ == "__main__":
    harness.main()
