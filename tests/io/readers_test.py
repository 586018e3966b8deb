"""What openPMD-viewer, Athena++'s reader and h5py need of a run's files."""

import h5py
import numpy as np

import harness

GAS = """
    physics: mhd
    mesh:
      x: {edges: [0, 1], cells: 16}
      y: {edges: [-1, 1], cells: 8}
    time: {end: 0.1}
    mhd:
      initial: {density: 10 + x + 2 * y, pressure: 1}
    """
STREAMS = "output=[{name: last2}, {name: movie, every: 0.05}]"


def series(folder):
    """The times in each stream's folder, where the viewer opens every file that it finds."""
    times = {}
    for link in sorted(folder.glob("openpmd/*/*")):
        with h5py.File(link) as file:
            (step,) = file["data"].values()
            assert file.attrs["openPMD"] == b"1.1.0"
            times.setdefault(link.parent.name, []).append(round(step.attrs["time"], 9))
    return times


class OpenPmdFolders(harness.TestCase):
    def test_they_survive_a_second_run_and_a_move(self):
        folder = self.run_deck(GAS, STREAMS, ranks=2).folder
        self.run_deck(GAS, "output={name: movie, every: 0.1}", output=folder)
        moved = folder.rename(self.folder / "moved")
        self.assertEqual(series(moved), {"movie": [0, 0.1]})
        self.assertEqual(series(moved / "previous-1"), {"last2": [0.1], "movie": [0, 0.05, 0.1]})
        self.assertEqual([path.name for path in moved.glob("openpmd/*")], ["movie"])
        self.assertTrue((moved / "previous-1/openpmd/last2/final.h5").is_symlink())

    def test_they_follow_a_restart_from_an_earlier_step(self):
        keep = "checkpoint={every: 0.05, keep: 5}"
        folder = self.run_deck(GAS, STREAMS, keep).folder
        first = min(folder.glob("checkpoint_*.h5"))
        self.run_deck(GAS, STREAMS, keep, "time.end=0.07", "--restart-from", first, output=folder)
        self.assertEqual(series(folder), {"last2": [0.07], "movie": [0, 0.05, 0.07]})
        self.assertEqual(series(folder / "previous-1"), {"movie": [0.1]})

    def test_a_file_in_their_place_stays(self):
        (self.folder / "out").mkdir()
        mine = self.write("out/openpmd", "mine")
        self.assertIn("cannot be made", self.run_deck(GAS, output=mine.parent).summary["notes"][-1])
        self.assertEqual(mine.read_text(), "mine")

    def test_uneven_cells_have_none(self):
        run = self.run_deck(harness.INPUTS / "transport/sood_slab.yaml", "output.coarsen=7")
        self.assertIn("narrower last cell", run.summary["notes"][-1])
        self.assertEqual(series(run.folder), {})


class Files(harness.TestCase):
    def test_athdf_has_the_centre_of_each_value(self):
        refine = "mesh.refine={levels: 1, regions: {box: {x: [0.1, 0.2]}, level: 1}}"
        for overrides in ([], [refine, "mesh.block=8", "output.coarsen=2"]):
            run = self.run_deck(GAS, "time.end=1e-12", *overrides)
            with h5py.File(run.folder / "fields.athdf") as file:
                density = file["prim"][list(file.attrs["VariableNames"]).index(b"rho")]
                x, y, z = (file[f"x{axis}v"][:] for axis in (1, 2, 3))
            np.testing.assert_allclose(density[:, 0], 10 + x[:, None, :] + 2 * y[:, :, None])
            np.testing.assert_array_equal(z, np.zeros((len(x), 1)))

    def test_accented_labels_read_as_text(self):
        deck = """
            physics: transport
            mesh: {}
            materials: {béton: {total: [1]}}
            regions: [{material: béton}]
            sources: [{rate_density: [1]}]
            tallies: {all: {by: material, score: flux}}
            """
        with h5py.File(self.run_deck(deck).folder / "tallies.h5") as file:
            self.assertEqual(file["all/flux/material"].asstr()[0], "béton")


if __name__ == "__main__":
    harness.main()
