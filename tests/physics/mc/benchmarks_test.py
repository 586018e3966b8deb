"""Published benchmarks, with few particles."""

import unittest

from published import Published

import harness
from cases import TRANSPORT, QuickCase, sized
from harness import DATA, needs_library


class Benchmarks(Published, QuickCase):
    def test_sood(self):
        self.sood()

    def test_takeda(self):
        self.takeda()

    def test_c5g7(self):
        self.c5g7()

    def test_reed(self):
        self.reed()

    @needs_library
    def test_godiva(self):
        self.godivas()

    @needs_library
    def test_other_materials(self):
        self.spheres()

    @unittest.skipUnless((DATA / "multigroup").is_dir(), "the multigroup libraries are absent")
    def test_multigroup_libraries(self):
        for name, expected in (("uo2", 1.5029618), ("u235_84g", 2.280431)):
            library = f"materials.fuel.library={DATA}/multigroup/{name}.h5"
            run = self.solve(TRANSPORT / "library.yaml", library, *sized(2000, 30, 3))
            self.check_k(f"{name}.h5", run, expected)


if __name__ == "__main__":
    harness.main()
