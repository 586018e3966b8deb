"""Charges start with their own fields, unless something is taken to neutralise them."""

import numpy as np
from clouds import DENSITY, SIGMA, Clouds, box, cloud, exact_fields, gauss_residual

import harness
from cases import EPSILON_0, Q_E, UM, C, PicCase, last, snapshots


class SelfFields(Clouds, PicCase):
    def test_a_cloud_has_the_boosted_coulomb_field_of_free_space(self):
        self.check_cloud("y", (0, 0, 0))
        self.check_cloud("z", (3e3, 0, 1e4))
        self.check_cloud("xz", (0, 0, -1e4))
        self.check_cloud("xy", (1, -2, 2))

    def test_a_conductor_takes_all_the_flux_from_an_open_face(self):
        text = box("x", {"x": ["conductor", "absorb"]}, 40, species={"p": cloud("x", (0, 0, 0))})
        field = self.first(text)[0]["electric_field"][0]
        charge = Q_E * DENSITY * SIGMA * np.sqrt(2 * np.pi)
        self.assert_near("Field at the wall", field[0], -charge / EPSILON_0, 1e-4)
        self.assertLess(abs(field[-1] / field[0]), 1e-4)

    def test_a_cloud_at_rest_keeps_its_field(self):
        species = {"p": cloud("xy", (0, 0, 0), 2 * UM, mobile=False)}
        for faces in ("absorb", "conductor", {"x": "periodic", "y": ["absorb", "reflect"]}):
            states = snapshots(self.run_deck(box("xy", faces, 32, 300, species=species)))
            before, after = (state["electric_field"] for state in (states[0], states[-1]))
            change = np.abs(after - before).max() / np.abs(before).max()
            self.assertLess(change, 5e-3, faces)

    def test_a_periodic_box_has_a_uniform_background(self):
        species = {"a": cloud("xz", (2, 1, 3)), "b": cloud("xz", (0, 0, 1e4), 3 * UM, per_cell=3)}
        state, assumed = self.first(box("xz", "periodic", species=species, smoothing=1, shape=3))
        rho = state["charge_density"]
        # The potential of the mean over each plane grows as gamma^2, which costs eight digits.
        np.testing.assert_allclose(gauss_residual(state, "xz"), -rho.mean() / rho.max(), atol=1e-5)
        self.assertEqual(assumed, ["uniform_background"] * 2)

    def test_what_is_neutralised(self):
        def species(particle, drift=0, **more):
            return cloud("x", (drift, 0, 0), particle=particle) | more

        fixed, mutual = "fixed_background", "other_species"
        electrons, beam = species("electron"), species("electron", 5)
        ions = species("proton", 0.1, per_cell=3)
        uniform = {"number_density": DENSITY, "per_cell": 3}
        for faces, members, expected in (
            ("absorb", [species("electron", "0.1 * sin(x / 1 um)")], [fixed]),
            ("absorb", [beam], ["nothing"]),
            ("absorb", [beam | {"neutralised": True}], [fixed]),
            ("absorb", [electrons | {"neutralised": False}], ["nothing"]),
            ("absorb", [electrons, species("positron", 5)], [fixed, "nothing"]),
            ("absorb", [electrons, species("positron")], [mutual] * 2),
            ("absorb", [electrons, ions], [mutual] * 2),
            ("absorb", [electrons, ions, beam], [mutual, mutual, "nothing"]),
            ("absorb", [electrons, ions | uniform], ["nothing"] * 2),
            ("absorb", [electrons, ions | {"test": True}], [fixed, None]),
            ("periodic", [beam | uniform], ["uniform_background"]),
        ):
            with self.subTest(members=members):
                named = {f"s{i}": member for i, member in enumerate(members)}
                state, assumed = self.first(box("x", faces, species=named))
                self.assertEqual(assumed, expected)
                self.assertEqual(state["electric_field"].any(), "nothing" in expected)

    def test_a_field_that_the_deck_gives_is_not_doubled(self):
        text = box("x", "conductor", species={"p": cloud("x", (0, 0, 0))})
        state, _ = self.first(text, "pic.initial.electric_field=[500 * tanh(x / 3 um), 0, 0]")
        self.assertLess(np.abs(gauss_residual(state, "x")[1:]).max(), 1e-10)

    def test_a_window_brings_in_the_fields_of_a_charged_column(self):
        for faces, drift in (("conductor", 0), ("absorb", 0), ("conductor", -3), ("absorb", 0.5)):
            with self.subTest(faces=faces, drift=drift):
                column = cloud("y", (drift, 0, 0), per_cell=[1, 1])
                states = snapshots(
                    self.run_deck(
                        box("xy", faces, 32, 150, species={"p": column}, window={"start": 0})
                    )
                )
                exact = np.array(exact_fields(states[0], "y", (drift, 0, 0), 0))
                found = np.array([states[-1]["electric_field"], C * states[-1]["magnetic_field"]])
                # A stream enters a particle at a time, which leaves a ripple from cell to cell.
                error = np.abs(found[..., 8:-1].mean(-1) - exact).max() / np.abs(exact).max()
                harness.show(f"Column with u = {drift} and {faces} faces: error {error:.2g}")
                self.assertLess(error, 0.05)

    def test_a_window_meets_a_charged_slab(self):
        for drift in (0, -3):
            slab = cloud("x", (drift, 0, 0), 35 * UM, per_cell=[4])
            steps = 35 if drift == 0 else 19
            text = box("x", "absorb", 40, steps, species={"p": slab}, window={"start": 0})
            field = last(self.run_deck(text))["electric_field"][0]
            charge = Q_E * DENSITY * SIGMA * np.sqrt(2 * np.pi)
            self.assert_near("Jump", field[-2] - field[0], charge / EPSILON_0, 1e-3)

    def test_ranks_threads_and_restarts_agree(self):
        faces = {"x": "periodic", "y": ["conductor", "absorb"]}
        text = box(
            "xy", faces, steps=12, species={"p": cloud("xy", (3, -2, 1))}, window={"axis": "y"}
        )
        alone = self.run_deck(text)
        begun = self.run_deck(text, "mesh.block=8", "time.steps=3", ranks=3)
        ended = self.run_deck(text, "mesh.block=8", "--restart", output=begun.folder)
        for run in (ended, self.run_deck(text, threads=2)):
            self.assert_same(last(alone), last(run), 1e-8)
            self.assertEqual(run.results["species"]["p"]["neutralised_by"], "nothing")


if __name__ == "__main__":
    harness.main()
