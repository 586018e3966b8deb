"""A damaged mesh or multigroup library neither crashes nor hangs a run."""

import json
from itertools import product

import harness
import meshes
from cases import filled
from fuzzing import FuzzCase, damage_hdf5, damaged_bytes, damaged_text
from multigroup import library_bytes


class Files(FuzzCase):
    def test_gmsh(self):
        shapes = {"ring": meshes.quarter_ring(2), "cube": meshes.box("tetrahedra", 1)}
        for (shape, mesh), version, binary in product(shapes.items(), (2.2, 4.1), (False, True)):
            name = f"{shape} {version} {binary}.msh"
            deck = filled({"total": [1]}, {"file": name}, sources=[{"rate_density": [1]}])
            self.fuzz_file(
                name,
                mesh.encoded(version, binary),
                self.write("deck.yaml", json.dumps(deck)),
                "transport.quadrature.order=2",
                trials=5,
                damage=damaged_bytes if binary else damaged_text,
            )

    def test_multigroup_library(self):
        deck = harness.INPUTS / "transport/library.yaml"
        for physics in ("transport", "mc"):
            name = f"{physics}.h5"
            options = (f"materials.fuel.library={name}", f"physics={physics}", "mc.particles=50")
            self.fuzz_file(name, library_bytes(), deck, *options, trials=10, damage=damage_hdf5)


if __name__ == "__main__":
    harness.main()
