"""Unstructured meshes at full size. The curved ones are made with Gmsh."""

import json
import shutil
import subprocess
import unittest
from itertools import product

import numpy as np
import yaml

import harness
from cases import REFERENCE, filled, table
from element_cases import ElementCase
from harness import DATA, show

SHAPES = {
    "sphere": "Sphere(1) = {{0, 0, 0, {0}, 0, Pi / 2, Pi / 2}};",
    "cylinder": "Disk(2) = {{0, 0, 0, {0}}}; Rectangle(3) = {{0, 0, 0, 2 * {0}, 2 * {0}}};"
    "BooleanIntersection(1) = {{Surface{{2}}; Delete;}}{{Surface{{3}}; Delete;}};",
}


class Validation(ElementCase):
    def test_orders(self):
        for (kind, cells), order in product((("hexahedra", 8), ("tetrahedra", 6)), (1, 2, 3)):
            with self.subTest(kind, order=order):
                self.assert_order(kind, order, cells)

    def test_takeda(self):
        for channel, expected in (("rod", 0.9624), ("empty_channel", 0.978)):
            run = self.solve("takeda1_hexahedra", f"regions.channel.material={channel}")
            k = run.results["k_eff"]
            show(f"Takeda 1 on hexahedra, {channel}: {k:.5f} in {run.results['sweeps']} sweeps")
            self.assertAlmostEqual(k, expected, delta=1e-3)

    @unittest.skipUnless(shutil.which("gmsh"), "Gmsh is absent")
    def test_sood(self):
        reference = yaml.safe_load((REFERENCE / "sood.yaml").read_text(encoding="utf-8"))
        for (name, problem), recombine in product(reference["curved"].items(), (0, 1)):
            axes = "xyz" if problem["shape"] == "sphere" else "xy"
            if recombine and problem["shape"] == "sphere":
                continue
            shape = SHAPES[problem["shape"]].format(problem["radius"])
            script = f"""SetFactory("OpenCASCADE"); {shape}
                Mesh.MeshSizeMax = {problem["radius"] / 6}; Mesh.RecombineAll = {recombine};\n"""
            command = ["gmsh", f"-{len(axes)}", "-order", "2", "-bin", self.write("a.geo", script)]
            subprocess.run(command, check=True, capture_output=True)
            deck = filled(reference["materials"][problem["material"]], {"file": "a.msh"})
            deck["boundaries"] = {f"{axis}_low": "reflect" for axis in axes}
            deck["transport"] = {"element_order": 2, "quadrature": {"type": "product", "order": 16}}
            k = self.solve(deck, threads=2).results["k_eff"]
            show(f"Sood {name}{', quadrilaterals' * recombine}: {k:.6f}")
            with self.subTest(name):
                self.assertAlmostEqual(k, 1, delta=5e-4)

    @unittest.skipUnless((DATA / "meshes").is_dir(), "the dog-leg mesh is absent")
    def test_kobayashi_3(self):
        rows = table("kobayashi.csv")
        rows = rows[rows["problem"] == 3]
        run = self.solve(
            "kobayashi3",
            "mesh=null",
            f"mesh.file={DATA / 'meshes/kobayashi_dog_leg.msh'}",
            "regions=[{material: shield}, {material: duct, volume: duct}]",
            f"tallies.detectors.points={json.dumps(rows[['x', 'y', 'z']].tolist())}",
            "transport.element_order=2",
            threads=2,
        )
        ratios = np.array(run.tally("detectors")) / rows["case_ii"]
        for row, ratio in zip(rows, ratios, strict=True):
            show(
                f"{row[['x', 'y', 'z']]}: {ratio * row['case_ii']:.3e} against {row['case_ii']:.3e}"
            )
        errors = np.abs(ratios - 1)
        show(f"Kobayashi 3ii on elements: worst {errors.max():.1%}, median {np.median(errors):.1%}")
        self.assertLess(errors.max(), 0.1)
        self.assertLess(np.median(errors), 0.03)


if __name__ == "__main__":
    harness.main()
