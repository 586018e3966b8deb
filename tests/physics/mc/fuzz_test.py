"""A damaged continuous-energy library neither crashes nor hangs a run."""

import json
import re
import struct

import h5py
from library import write_library

import harness
from cases import filled, sized
from fuzzing import FuzzCase, damage_hdf5, damaged_bytes
from harness import LIBRARY, needs_library

FISSION = (1, {"yield": 0.9, "energy": 1e6}, {"yield": 0.1, "energy": 1e4, "decay": 0.5})
BANDS = [[[0.5, 1], [1, 3], [0.5, 1], [0.2, 1], [0.3, 1], [0, 0]]] * 2
NUCLIDE = {
    "reactions": {2: (2, {}), 102: (1,), 16: ([0, 0, 0, 0, 1, 1], {"energy": 10}), 18: FISSION},
    "mass": 9,
    "tables": (BANDS, {"interpolation": 2, "multiply_smooth": 1}),
}


def extent(count):
    """How HDF5 stores the length of a vector, and its limit."""
    return struct.pack("<2q", count, count)


class Files(FuzzCase):
    def medium(self, material):
        source = {"point": [0, 0, 0], "rate": 1, "energy": 14e6}
        deck = filled(
            material, sources=source, domain={"sphere": {"radius": 9}}, mc={"mode": "fixed_source"}
        )
        return self.write("deck.yaml", json.dumps(deck)), *sized(100, 2)

    def test_an_openmc_model(self):
        text = (harness.INPUTS / "mc" / "openmc_assembly" / "model.xml").read_text(encoding="utf-8")
        text = re.sub(r"U23\d|H1|O16", "Aa1", re.sub(r"<sab.*|<nuclides.*", "", text))
        library = write_library(self.folder, Aa1=NUCLIDE)
        self.fuzz_file("model.xml", text.encode(), "model.xml", library, *sized(100, 2), trials=25)

    def test_a_written_library(self):
        run = (*self.medium({"nuclides": {"Aa1": 1}}), write_library(self.folder, Aa1=NUCLIDE))
        index, nuclide = "cross_sections.xml", "data/Aa1.h5"
        self.fuzz_file(index, (self.folder / index).read_bytes(), *run, trials=8)
        data = (self.folder / nuclide).read_bytes()
        self.fuzz_file(nuclide, data, *run, trials=25, damage=damage_hdf5)

    def test_the_bytes_of_a_written_library(self):
        """Its format has no checksums, so HDF5 may crash. That too must end in a message."""
        self.forbidden = ("ERROR: AddressSanitizer",)
        run = (*self.medium({"nuclides": {"Aa1": 1}}), write_library(self.folder, Aa1=NUCLIDE))
        data = (self.folder / "data/Aa1.h5").read_bytes()
        self.fuzz_file("data/Aa1.h5", data, *run, trials=15, damage=damaged_bytes)

    def test_a_wild_yield_is_refused(self):
        wild = NUCLIDE | {"reactions": {2: (2, {}), 18: (1, {"yield": 1e300, "energy": 1e6})}}
        run = (*self.medium({"nuclides": {"Aa1": 1}}), write_library(self.folder, Aa1=wild))
        self.assertIn(b"more than 1000 neutrons", self.survive_a_step(*run).stderr)

    def refusal(self, true, wild):
        """The message for a library in which some bytes are replaced."""
        run = (*self.medium({"nuclides": {"Aa1": 1}}), write_library(self.folder, Aa1=NUCLIDE))
        path = self.folder / "data/Aa1.h5"
        with h5py.File(path, "r+") as file:
            file.attrs["version"] = [3] * 1237
        path.write_bytes(path.read_bytes().replace(true, wild))
        done = self.survive_a_step(*run)
        self.assertEqual(done.returncode, 2)
        return done.stderr.decode()

    def test_an_attribute_larger_than_its_file_is_refused(self):
        # Its bytes, at 8 a value, wrap around to the true number, so HDF5 sees nothing wrong.
        message = self.refusal(extent(1237), extent(2**61 + 1237))
        self.assertRegex(message, "Aa1.h5.*attribute 'version'")

    def test_a_dataset_larger_than_its_file_is_refused_unread(self):
        # HDF5 1.14 refuses to open it.
        self.assertRegex(self.refusal(extent(6), extent(2**27)), "too small|cannot open '")

    def test_numbers_of_more_bits_than_their_bytes_are_refused(self):
        for start in (b"\x10\x08\0\0", b"\x11\x20\x3f\0"):  # an integer, and a real
            true, wild = (start + struct.pack("<I2H", 8, 0, bits) for bits in (64, 1856))
            self.assertRegex(
                self.refusal(true, wild), "no standard integer or real|cannot (open|look)"
            )

    @needs_library
    def test_evaluated_data(self):
        """Between them, these files have every angle-energy law."""
        materials = {
            "B10": {"nuclides": {"B10": 0.01}},
            "O16": {"nuclides": {"O16": 0.1}},
            "U238": {"nuclides": {"U238": 0.05}},
            "c_H_in_H2O": {"nuclides": {"H1": 0.1}, "thermal": "c_H_in_H2O"},
            "c_Graphite": {"nuclides": {"C0": 1}, "thermal": "c_Graphite"},
        }
        for name, material in materials.items():
            index = LIBRARY.read_text(encoding="utf-8")
            index = index.replace('path="', f'path="{LIBRARY.parent}/')
            self.write("index.xml", index.replace(f"{LIBRARY.parent}/{name}.h5", f"{name}.h5"))
            data = (LIBRARY.parent / f"{name}.h5").read_bytes()
            run = (*self.medium(material), "mc.library=index.xml")
            self.fuzz_file(f"{name}.h5", data, *run, trials=3, damage=damage_hdf5)


if __name__ == "__main__":
    harness.main()
