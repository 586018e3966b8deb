"""Discontinuous elements against exact solutions."""

from itertools import product

import numpy as np

import harness
import meshes
from cases import ALONE, FUEL, PRODUCTION, REMOVAL, TIGHT, axis, filled
from element_cases import ElementCase, nodal
from harness import show

S4 = "transport.quadrature.order=4"
ORDERS = (1, 2, 3)
OPEN = {"type": "incoming", "flux": [3]}


def grid(kind, cells, length=1, **more):
    axes = "xyz"[: meshes.DIMENSIONS[kind]]
    return dict.fromkeys(axes, axis(length, cells)) | {"elements": kind} | more


class Accuracy(ElementCase):
    def test_orders_in_a_plane(self):
        for kind, order in product(("triangles", "quadrilaterals"), ORDERS):
            with self.subTest(kind, order=order):
                self.assert_order(kind, order, 8)

    def test_orders_in_space(self):
        for kind in ("tetrahedra", "hexahedra"):
            with self.subTest(kind):
                self.assert_order(kind, 1, 4)

    def test_many_groups_take_another_kernel_to_the_same_answer(self):
        for kind, order in product(meshes.DIMENSIONS, ORDERS):
            mesh = self.saved(meshes.box(kind, 2))
            fluxes = []
            for totals in ([0, 1, 300], [0, 1, 300] * 3):
                deck = filled(
                    {"total": totals}, mesh, sources=[{"rate_density": [1] * len(totals)}]
                )
                deck["transport"] = {"element_order": order, "quadrature": {"order": 4}}
                fluxes.append(nodal(self.solve(deck, TIGHT))[1] / len(totals))
            with self.subTest(kind, order=order):
                self.assert_close(*fluxes, 1e-8)

    def test_the_thick_diffusion_limit(self):
        # As the mean free path e goes to 0, -div grad flux / 3 + flux = source / e.
        for kind, thin in product(("tetrahedra", "hexahedra"), (1e-3, 1e-4)):
            deck = filled(
                {"total": [1 / thin], "scatter": [[1 / thin - thin]]},
                self.saved(meshes.box(kind, 5)),
                sources=[{"rate_density": f"{thin} * sin(pi * x) * sin(pi * y) * sin(pi * z)"}],
                transport={"element_order": 2, "quadrature": {"order": 4}, "tolerance": 1e-5},
            )
            run = self.solve(deck)
            points, flux = nodal(run)
            error = np.abs(flux * (1 + np.pi**2) - np.sin(np.pi * points).prod(axis=1)).max()
            show(f"{kind}, mean free path {thin}: {error:.2%} in {run.results['sweeps']} sweeps")
            with self.subTest(kind, thin=thin):
                self.assertLess(error, 0.02)
                self.assertLess(run.results["sweeps"], 100)

    def test_every_closed_box_has_k_infinity(self):
        expected = np.linalg.eigvals(np.linalg.solve(REMOVAL, PRODUCTION)).real.max()
        for kind, boundary in product(meshes.DIMENSIONS, ("reflect", "periodic")):
            faces = dict.fromkeys("xyz"[: meshes.DIMENSIONS[kind]], boundary)
            with self.subTest(kind, boundary=boundary):
                run = self.solve(filled(FUEL, grid(kind, 2, 3), boundaries=faces), TIGHT, S4)
                self.assert_close(run.results["k_eff"], expected, 1e-9)

    def test_equilibrium_stays_flat_on_twisted_and_curved_elements(self):
        twisted = grid("hexahedra", 3, twist=0.8), dict.fromkeys("xyz", OPEN)
        ring = meshes.quarter_ring(2)
        ring.groups[1, "arcs"] = [[i, i + 10] for i in (0, 10, 4, 14)]
        curved = self.saved(ring), {"cut": "reflect", "arcs": OPEN}
        for (mesh, faces), order in product((twisted, curved), ORDERS):
            deck = filled({"total": [2], "scatter": [[1.5]]}, mesh, boundaries=faces)
            deck |= {"sources": [{"rate_density": [1.5]}], "transport": {"element_order": order}}
            with self.subTest(list(faces), order=order):
                self.assert_close(nodal(self.solve(deck, TIGHT, S4))[1], 3, 1e-8)

    def test_a_mesh_with_cycles(self):
        ring = meshes.turbine()
        deck = filled({"total": [1]}, self.saved(ring), sources=[{"rate_density": ["3 + x"]}])
        run = self.solve(deck, TIGHT)
        # Without lagged faces, one sweep would solve an absorber.
        self.assertGreater(run.history["residual"][1], 1e-6)
        # The answer does not depend on which faces are lagged, and a half turn changes those.
        turned = meshes.Mesh(ring.points * [-1, -1, 1], {(3, "ring"): ring.groups[3, "ring"][::-1]})
        deck |= {"mesh": self.saved(turned), "sources": [{"rate_density": ["3 - x"]}]}
        for ranks in (1, 3):
            other = self.solve(deck, TIGHT, ranks=ranks)
            self.assert_close(np.sort(nodal(other)[1]), np.sort(nodal(run)[1]), 1e-9)


class Shapes(ElementCase):
    def test_thin_shapes_keep_their_volume(self):
        foil = {"box": {"x": [0.412, 0.4121]}}
        corner = {"half_space": {"point": [0.7, 0, 0], "normal": [1, 1, 0]}}
        wire = {"cylinder": {"axis": "z", "center": [0.4, 0.6], "radius": 0.02}}
        for kind in meshes.DIMENSIONS:
            exact = 1e-10 if kind in ("triangles", "tetrahedra") else 2e-3
            cases = ((foil, 1e-4, exact), (corner, 0.245, exact), (wire, np.pi * 4e-4, 5e-3))
            for shape, volume, limit in cases:
                deck = filled({"total": [1]}, self.saved(meshes.box(kind, 2)))
                deck["sources"] = [shape | {"rate_density": [1]}]
                run = self.solve(deck, "transport.quadrature.order=2")
                with self.subTest(kind, shape=list(shape)):
                    self.assert_close(run.results["balance"]["source"], volume, limit)

    def test_the_smaller_surface_wins(self):
        ring = meshes.quarter_ring(2)
        ring.groups[1, "side"] = ring.groups[1, "cut"][:2]
        deck = filled({"total": [1]}, self.saved(ring), sources=[{"rate_density": [1]}])
        run = self.solve(deck | {"boundaries": {"cut": "reflect", "side": "vacuum"}})
        self.assertGreater(run.results["balance"]["leakage_by_face"]["side"], 0.05)


class Rays(ElementCase):
    def test_a_point_source_falls_off_exactly(self):
        points, source = np.array([[0.7, 0.2, 0.1], [0.1, 0.9, 0.8]]), [0.25, 0.35, 0.2]
        distance = np.linalg.norm(points[:, None] - [source, [0.25, 0.35, -0.2]], axis=2)
        expected = np.sum(2 * np.exp(-2 * distance) / (4 * np.pi * distance**2), axis=1)
        for kind, flag in product(("tetrahedra", "hexahedra"), (False, True)):
            deck = filled({"total": [2]}, self.saved(meshes.box(kind, 4)))
            deck |= {"boundaries": {"z_low": "reflect"}, "sources": [{"point": source, "rate": 2}]}
            deck["tallies"] = {"at": {"points": points.tolist()}}
            run = self.solve(deck, f"transport.first_collision={flag}")
            self.assert_close(run.tally("at"), expected, 3e-3)

    def test_a_point_source_between_mirrors_or_periodic_faces(self):
        points, source = np.array([[0.4, 0.35, 0.2], [0.1, 0.9, 0.8]]), [0.25, 0.35, 0.2]
        for face, signs in (("reflect", (1, -1)), ("periodic", (1,))):
            images = [[0.25, 0.35, 0.2 * s + len(signs) * n] for s in signs for n in range(-20, 21)]
            distance = np.linalg.norm(points[:, None] - images, axis=2)
            expected = np.sum(np.exp(-distance / 2) / (4 * np.pi * distance**2), axis=1)
            deck = filled({"total": [0.5]}, grid("tetrahedra", 3, 1), boundaries={"z": face})
            deck["sources"] = [{"point": source, "rate": 1}]
            deck["tallies"] = {"at": {"points": points.tolist()}}
            with self.subTest(face):
                self.assert_close(self.solve(deck).tally("at"), expected, 3e-3)

    def test_first_collision_agrees_with_a_fine_quadrature(self):
        ring = meshes.quarter_ring(3)
        ring.groups[1, "inner"] = [[i, i + 14] for i in (0, 14, 28)]
        entering = {"type": "incoming", "flux": ["1 + x", 0, 1]}
        for mesh, faces in (
            (self.saved(ring), {"cut": "reflect", "inner": entering}),
            (grid("triangles", 6, 2), {"x_low": entering, "y": "periodic"}),
        ):
            deck = filled(FUEL, mesh, boundaries=faces)
            deck["sources"] = [{"box": {"y": [0.5, 1]}, "rate_density": ["x", 0, 0.5]}]
            deck["tallies"] = {
                "strips": {"mesh": {"x": axis(2, 2)}, "energy": "groups"},
                "at": {"points": [[1.1, 1.2]]},
            }
            deck["transport"] = {"element_order": 2, "quadrature": {"type": "product", "order": 24}}
            swept, traced = (
                self.solve(deck, f"transport.first_collision={f}") for f in (False, True)
            )
            for name in ("strips", "at"):
                with self.subTest(name, faces=list(faces)):
                    self.assert_close(traced.tally(name), swept.tally(name), 5e-3)


class SharedIteration(ElementCase):
    def test_anisotropic_scattering_agrees_with_the_grid(self):
        deck = filled(FUEL, {"x": axis(9, 180), "y": axis(9, 180)})
        expected = self.solve(deck).results["k_eff"]
        deck |= {"mesh": grid("triangles", 10, 9), "transport": {"element_order": 3}}
        for option in ("adjoint=true", "solver=source_iteration", "acceleration=none"):
            with self.subTest(option):
                run = self.solve(deck, f"transport.{option}")
                self.assert_close(run.results["k_eff"], expected, 1e-4)

    def test_forward_and_adjoint_responses_agree(self):
        mesh = ("mesh.elements=triangles", "mesh.x.cells=20", "mesh.y.cells=4", ALONE)
        adjoint = self.solve("detector_adjoint", *mesh).results["response"]
        forward = self.solve(
            "detector_adjoint", *mesh, "transport.adjoint=false", "transport.response=null"
        )
        self.assert_close(adjoint, forward.tally("detector", "response")[0], 1e-7)

    def test_a_transient_agrees_with_the_grid(self):
        fuel = FUEL | {"speed": [3, 2, 1], "delayed": [{"fraction": 0.1, "decay_constant": 0.5}]}
        deck = filled(fuel, {"x": axis(4, 80), "y": axis(4, 80)}, time={"end": 2, "step": 0.25})
        deck["sources"] = [{"box": {"x": [0, 2]}, "rate_density": [1, 0, 0], "time": [0, 1]}]
        deck["transport"] = {"fixup": False}
        expected = self.solve(deck).history["population"]
        run = self.solve(deck | {"mesh": grid("quadrilaterals", 8, 4)}, "transport.element_order=2")
        self.assert_close(run.history["population"], expected, 1e-3)

    def test_the_other_examples(self):
        self.assertAlmostEqual(self.solve("sood_sphere", ALONE).results["k_eff"], 1, delta=5e-4)
        run = self.solve("twisted_box", "mesh.z.cells=3", "transport.element_order=1", ALONE)
        self.assertIn("image/png", (run.folder / "report.html").read_text(encoding="utf-8"))


if __name__ == "__main__":
    harness.main()
