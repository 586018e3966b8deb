"""Mesh files: what is read from them, and what is refused."""

import json
import math
import unittest
from itertools import product

import numpy as np

import harness
import meshes
from cases import axis, filled
from element_cases import ElementCase, nodal
from harness import DATA

FORMATS = [{"version": v, "binary": b} for v, b in product((2.2, 4.1), (False, True))]


def two_parts():
    """A cube whose first third along x is "front", with a named face and a stray line."""
    cube = meshes.box("hexahedra", 3, jitter=0)
    cells = cube.groups.pop((3, "all"))
    cube.groups = {
        (1, "wire"): [cells[0][:2]],
        (2, "open end"): [cell[[0, 3, 7, 4]] for cell in cells[:9]],
        (3, "front"): cells[:9],
        (3, "back"): cells[9:],
    }
    return cube


def partitioned(version, saved):
    """A strip of three triangles, each a partition, with the elements of the partitions `saved`."""
    points = ["0 0 0", "1 0 0", "0 1 0", "1 1 0", "0 2 0"]
    corners = {part: f"{part} {part + 1} {part + 2}" for part in saved}
    sections = {"MeshFormat": ["2.2 0 8" if version == 2 else "4.1 0 8"]}
    sections["PhysicalNames"] = ["1", '2 1 "strip"']
    if version == 2:
        sections["Nodes"] = ["5", *(f"{i} {point}" for i, point in enumerate(points, 1))]
        rows = [f"{part} 2 4 1 1 1 {part} {nodes}" for part, nodes in corners.items()]
        sections["Elements"] = [str(len(rows)), *rows]
    else:
        sections["Entities"] = ["0 0 1 0", "1 0 0 0 1 2 0 1 1 0"]
        pieces = [f"{part + 1} 2 1 1 {part} 0 0 0 1 2 0 1 1 0" for part in (1, 2, 3)]
        sections["PartitionedEntities"] = ["3", "0", "0 0 3 0", *pieces]
        sections["Nodes"] = ["1 5 1 5", "2 2 0 5", "1 2 3 4 5", *points]
        rows = [f"2 {part + 1} 2 1 {part} {nodes}" for part, nodes in corners.items()]
        sections["Elements"] = [f"{len(rows)} {len(rows)} 1 3", *rows]
    lines = [line for name, body in sections.items() for line in (f"${name}", *body, f"$End{name}")]
    return "\n".join([*lines, ""]).encode()


class Reading(ElementCase):
    def test_every_format_gives_the_same_run(self):
        fluxes = []
        for options in FORMATS:
            mesh = self.saved(two_parts(), step=7, **options) | {"unit": "2 cm"}
            self.assert_close(self.volumes(mesh, ["front", "back"]), [8 / 3, 16 / 3], 1e-12)
            faces = {"open end": {"type": "incoming", "flux": [1]}}
            run = self.solve(filled({"total": [1]}, mesh, boundaries=faces))
            self.assertAlmostEqual(run.results["balance"]["inflow"], 4 / 4, delta=0.02)
            fluxes.append(nodal(run)[1])
        np.testing.assert_array_equal(fluxes, [fluxes[0]] * len(fluxes))

    def test_curved_elements_follow_a_circle(self):
        errors = [
            self.volumes(self.saved(meshes.quarter_ring(cells)), ["ring"])[0] - 0.75 * math.pi
            for cells in (2, 4)
        ]
        self.assertAlmostEqual(math.log2(errors[0] / errors[1]), 4, delta=0.1)

    def test_triangles_among_quadrilaterals_of_either_orientation(self):
        square = meshes.box("quadrilaterals", 3)
        cells = square.groups.pop((2, "all"))
        halves = [cell[corners] for cell in cells[:4] for corners in ([0, 1, 2], [0, 2, 3])]
        square.groups = {(2, "a"): halves, (2, "b"): [cell[::-1] for cell in cells[4:]]}
        self.assertAlmostEqual(sum(self.volumes(self.saved(square), "ab")), 1, delta=1e-12)

    @unittest.skipUnless((DATA / "meshes").is_dir(), "the meshes of other projects are absent")
    def test_files_from_elsewhere(self):
        # The spheres' volumes are sums of determinants, from NumPy.
        for name, expected in {
            "cube-hex": {"volume": 1},
            "hex27-f": {"hex8.msh_3_1": 1},
            "kobayashi_dog_leg": {"source": 1e3, "duct": 15e3, "shield": 344e3},
            "two_spheres_small": {"Inner": 516.2799352, "Shell": 3529.3381356},
        }.items():
            with self.subTest(name):
                found = self.volumes({"file": str(DATA / "meshes" / f"{name}.msh")}, expected)
                self.assert_close(found, list(expected.values()), 1e-9)


class Refusals(ElementCase):
    def refused(self, words, mesh, *overrides):
        section = mesh if isinstance(mesh, dict) else self.saved(mesh)
        deck = filled({"total": [1]}, section, sources=[{"rate_density": [1]}])
        with self.subTest(words):
            done = self.run_deck(json.dumps(deck), *overrides, status=2)
            self.assertRegex(done.stderr, words)

    def test_files_that_are_cut_short(self):
        for options in FORMATS:
            text = two_parts().encoded(**options)
            for share in (0.02, 0.3, 0.9, 0.995):
                self.refused(r"\.msh.*(ends|cut short)", text[: int(share * len(text))])

    def test_a_file_cut_in_its_last_number_or_between_sections(self):
        for options in FORMATS:
            text = two_parts().encoded(**options)
            self.refused("truncated", text[: text.index(b"$EndElements") - 2])
            self.refused("truncated", text[: text.index(b"$Elements")])

    def test_parts_of_a_mesh(self):
        for version in (2, 4):
            whole = self.saved(partitioned(version, [1, 2, 3]))
            self.assertAlmostEqual(self.volumes(whole, ["strip"])[0], 1.5, delta=1e-12)
            self.refused("only partition 2 of a mesh", partitioned(version, [2]))
        self.refused("only partition 1, 2 of a mesh", partitioned(4, [1, 2]))
        square = meshes.box("quadrilaterals", 2)
        for version in (2.2, 4.1):
            text = square.encoded(version).replace(b'1\n2 1 "all"', b'2\n2 1 "all"\n3 2 "fuel"')
            self.refused("Physical Volume, but no volume elements", text)
        entities = b"$Entities\n0 0 0 2\n7 0 0 0 0 0 0 1 1 0\n"
        text = meshes.box("hexahedra", 1).encoded(4.1).replace(b"$Entities\n0 0 0 1\n", entities)
        self.refused("volume 7 is in a physical group but has no elements", text)

    def test_other_files(self):
        text = two_parts().encoded()
        self.refused("no Gmsh mesh", b"solid cube\n")
        self.refused("version 4,", text.replace(b"2.2 0 8", b"4 0 8"))
        self.refused(r"\.msh:14:", text.replace(b"\n2 0.0 ", b"\n2 O.0 "))
        self.refused("has the node 2,", text.replace(b"\n2 0.0 ", b"\n200 0.0 "))

    def test_bad_elements(self):
        def changed(change):
            cube = meshes.box("hexahedra", 2)
            change(cube, cube.groups[3, "all"])
            return cube

        def invert(_, cells):
            cells[2] = np.roll(cells[2], 4)

        def detach(cube, cells):
            cube.points = np.vstack([cube.points, cube.points[cells[0]]])
            cells[0] = np.arange(27, 35)

        def embed(cube, cells):
            cube.points = np.vstack([cube.points, 0.1 + 0.2 * np.array(meshes.CUBE)])
            cells.append(np.arange(27, 35))

        self.refused("overlaps", changed(embed))
        self.refused("element 3, .* inverted", changed(invert))
        self.refused("not conforming", changed(detach))
        self.refused("overlap", changed(lambda _, cells: cells.append(cells[0])))
        self.refused("element 1 is a prism", meshes.Mesh(np.eye(6), {(3, "a"): [range(6)]}))

    def test_bad_decks(self):
        cube = self.saved(two_parts())
        plane = {"x": axis(1, 2), "y": axis(1, 2)}
        self.refused("did you mean 'front'", cube, "sources.0.volume=frnt")
        self.refused("did you mean 'open end'", cube, "boundaries={open_end: reflect}")
        self.refused("has a flux", cube, "boundaries={open end: incoming}")
        self.refused("depends on time", cube, "boundaries={open end: {type: incoming, flux: t}}")
        self.refused("is for transport, not for mc", cube, "physics=mc")
        self.refused("elements have none", cube, "transport.fixup=true")
        self.refused("no match", meshes.box("hexahedra", 2), "boundaries.x=periodic")
        square = meshes.box("quadrilaterals", 1)
        square.groups[1, "left"] = [[0, 1]]
        self.refused("which is periodic", square, "boundaries={x: periodic, left: vacuum}")
        self.refused("axes x, y and z", plane | {"elements": "hexahedra"})
        self.refused("has no elements", plane, "transport.element_order=2")
        self.refused("inverted", plane | {"z": axis(1, 1), "elements": "tetrahedra", "twist": 3})

    def test_a_bad_file_on_the_first_rank_stops_all_ranks(self):
        file = self.write("empty.msh", "")
        deck = self.write("deck.yaml", json.dumps(filled({"total": [1]}, {"file": str(file)})))
        self.assertEqual(self.quintet(deck, ranks=3, status=2).stderr.count("empty.msh"), 1)

    def test_only_the_first_rank_needs_room_for_the_whole_mesh(self):
        deck = harness.INPUTS / "transport" / "twisted_box.yaml"
        fine = [f"mesh.{name}.cells=200" for name in "xyz"]
        report = json.loads(self.quintet("check", deck, *fine, "--ranks", 8000, "--json").stdout)
        self.assertGreater(report["first_rank_extra_bytes"], 400 * 200**3)
        self.assertLess(report["memory_bytes_per_rank"], 100 * 200**3)


if __name__ == "__main__":
    harness.main()
