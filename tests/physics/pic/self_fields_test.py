"""Charges start with their own fields, unless something is taken to neutralise them."""

import json

import numpy as np
from clouds import DENSITY, SIGMA, Clouds, box, cloud, exact_fields, gauss_residual

import harness
from cases import EPSILON_0, M_E, N0, Q_E, SKIN, UM, C, PicCase, axis, deck, last, snapshots


class SelfFields(Clouds, PicCase):
    def test_a_cloud_has_the_boosted_coulomb_field_of_free_space(self):
        self.check_cloud("y", (0, 0, 0))
        self.check_cloud("z", (3e3, 0, 1e4))
        self.check_cloud("xz", (0, 0, -1e4))
        self.check_cloud("xy", (1, -2, 2))

    def test_an_oblique_beam_has_its_field_of_free_space_in_2d(self):
        # The potential grows with the distance L to the walls. Its mixed differences add an error
        # of up to L dx^2 / (24 sigma^3), which is 4% on the coarse mesh and under 1% on the fine.
        for momentum in ((6e3, 8e3, 0), (-30, 10, 0), (100, -100, 0), (50, 400, 40), (1e3, 10, 0)):
            self.check_cloud("xy", momentum, tolerance=0.025 + 0.04)
            self.check_cloud("xy", momentum, scale=2)
        text = box("xy", "absorb", species={"p": cloud("xy", (30, -10, 5))})
        self.assert_same(self.first(text)[0], self.first(text, "mesh.block=8", ranks=3)[0], 1e-8)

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
        thin = {"number_density": f"({electrons['number_density']}) / 100"}
        dopant = species(None, element="N", charge=5, field_ionization=True, electrons="s0") | thin
        single = {"particle": "proton", "particles": [{"position": [0]}]}

        def carbon(factor):
            density = f"({electrons['number_density']}) * {factor}"
            return species(None, element="C", charge=6, number_density=density)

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
            ("absorb", [electrons, species("proton", 400) | thin], [fixed, "nothing"]),
            ("absorb", [electrons, single], [fixed, "nothing"]),
            ("absorb", [single | {"particle": "electron"}, single], [mutual] * 2),
            ("absorb", [electrons, dopant], [fixed] * 2),
            ("absorb", [electrons, carbon(0.167)], [mutual] * 2),
            ("absorb", [electrons, carbon(0.16)], ["nothing"] * 2),
            ("absorb", [electrons, carbon("(1 + 1e-3 * sin(x / 1 um)) / 6")], ["nothing"] * 2),
            ("periodic", [beam | uniform], ["uniform_background"]),
        ):
            with self.subTest(members=members):
                named = {
                    f"s{i}": {key: value for key, value in member.items() if value is not None}
                    for i, member in enumerate(members)
                }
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

    def test_a_window_meets_a_cloud_with_its_whole_field(self):
        """Beside the 2.5% of the differences, the layers beyond the mesh may cost 1.5%. Over a
        long path, the perfectly matched layers must be thick to absorb what grazes them."""
        for names, drift, start, cells, steps in (
            ("xy", 0, 30, 32, 45),
            ("xy", 0, 150, 32, 225),
            ("xy", 0, 14, 32, 15),
            ("xy", -1, 60, 32, 50),
            ("xy", 0.3, 30, 32, 60),
            ("xyz", 0, 20, 20, 36),
        ):
            with self.subTest(names=names, drift=drift, start=start):
                lattice = {"per_cell": [4 if drift else 1] + [1] * (len(names) - 1)}
                species = {"p": cloud(names, (drift, 0, 0), start * UM, **lattice)}
                text = box(names, "absorb", cells, steps, species=species, window={})
                state = last(self.run_deck(text, f"pic.pml_cells={20 if start > 100 else 10}"))
                centre = start * UM + C * state.time * drift / np.hypot(1, drift)
                exact = np.array(exact_fields(state, names, (drift, 0, 0), centre))
                found = np.array([state["electric_field"], C * state["magnetic_field"]])
                error = np.abs(found - exact)[..., :-1].max() / np.abs(exact).max()
                harness.show(f"Cloud on {names} from {start} um, u = {drift}: error {error:.2g}")
                self.assertLess(error, 0.04)

    def test_looking_ahead_is_the_same_on_ranks_and_after_a_restart(self):
        species = {"p": cloud("zx", (1, 0, -2), 40 * UM)}
        text = box("xz", "absorb", steps=40, species=species, window={"axis": "z"})
        begun = self.run_deck(text, "mesh.block=8", "time.steps=25", ranks=3)
        ended = self.run_deck(text, "mesh.block=8", "--restart", output=begun.folder, ranks=2)
        self.assert_same(last(self.run_deck(text, threads=2)), last(ended), 1e-8)

    def test_a_window_meets_a_charged_slab(self):
        for drift in (0, -3):
            slab = cloud("x", (drift, 0, 0), 35 * UM, per_cell=[4])
            steps = 35 if drift == 0 else 19
            text = box("x", "absorb", 40, steps, species={"p": slab}, window={"start": 0})
            field = last(self.run_deck(text))["electric_field"][0]
            charge = Q_E * DENSITY * SIGMA * np.sqrt(2 * np.pi)
            self.assert_near("Jump", field[-2] - field[0], charge / EPSILON_0, 1e-3)

    def test_a_window_may_bring_in_far_more_field_than_it_started_with(self):
        slab = cloud("x", (0, 0, 0), 35 * UM, per_cell=[4], mobile=False)
        slab["number_density"] += " * 1e8"
        self.run_deck(box("x", "absorb", 40, 60, species={"p": slab}, window={}))

    def test_a_fast_ribbon_between_open_faces_drifts_freely(self):
        species = {"e": cloud("xy", (1000, 0, 0), particle="electron")}
        text = box("xy", "absorb", 32, 300, species=species, window={})
        states = snapshots(self.run_deck(text, "output.species=e"))
        ribbon = states[-1].species["e"]
        # This is the kick that E would give if B did not cancel it.
        kick = Q_E * np.abs(states[0]["electric_field"]).max() * states[-1].time / (M_E * C)
        change = ribbon["u"].T - [1000, 0, 0]
        drag, deflection, _ = np.average(change, 0, ribbon["weighting"]) / kick
        harness.show(f"Drag {drag:.2g} and deflection {deflection:.2g}, over the electric kick")
        # A ribbon 2.5 cells long loses about 1% to numerical Cherenkov radiation.
        self.assertLess(abs(drag), 0.015)
        self.assertLess(abs(deflection), 1e-4)

    def test_a_sheet_drives_the_linear_wake(self):
        driver = {"particle": "proton", "per_cell": [2], "momentum": [400, 0, 0]}
        driver["number_density"] = f"(abs(x) < {3 * SKIN}) * {N0 / 1e3} * exp(-2 * (x / {SKIN})^2)"
        plasma = {"particle": "electron", "per_cell": [4]}
        plasma["number_density"] = f"(x > {3 * SKIN}) * {N0}"
        exact = Q_E * N0 / 1e3 * SKIN * np.sqrt(np.pi / 2) * np.exp(-1 / 8) / EPSILON_0
        for high, window in ((4, {"window": {}}), (28, {})):
            mesh = {"x": axis((high - 32) * SKIN, high * SKIN, 640)}
            species = {"driver": driver, "plasma": plasma}
            text = deck(mesh, {"steps": 400}, "absorb", species=species, **window)
            state = last(self.run_deck(text))
            behind = np.abs(state.nodes("x") - 12 * SKIN) < 4 * SKIN
            self.assert_near("Wake", state["electric_field"][0][behind].max(), exact, 0.01)

    def test_a_neutral_current_has_its_magnetic_field(self):
        drift = (0, 0, 1)
        species = {"a": cloud("xy", drift), "b": cloud("xy", (0, 0, 0), particle="electron")}
        state, assumed = self.first(box("xy", "absorb", species=species))
        self.assertEqual(assumed, ["other_species"] * 2)
        exact = exact_fields(state, "xy", drift, 0)[1]
        self.assertLess(np.abs(C * state["magnetic_field"] - exact).max(), 0.025 * exact.max())
        self.assertLess(np.abs(state["electric_field"]).max(), 1e-9 * exact.max())

    def test_a_window_keeps_the_magnetic_field_of_a_neutral_current(self):
        for drift in ((0, 0, 1), (-1, 0, 0)):
            both = {"per_cell": [4, 1]}
            still = cloud("y", (0, 0, 0), particle="electron", **both)
            species = {"a": cloud("y", drift, **both), "b": still}
            states = snapshots(
                self.run_deck(box("xy", "absorb", 32, 150, species=species, window={}))
            )
            exact = exact_fields(states[0], "y", drift, 0)[1]
            for state in (states[0], states[-1]):
                found = C * state["magnetic_field"][..., 8:-1].mean(-1)
                error = np.abs(found - exact).max() / np.abs(exact).max()
                harness.show(f"Neutral current with u = {drift}: error {error:.2g}")
                self.assertLess(error, 0.025)
                electric = state["electric_field"][..., 8:-1]
                self.assertLess(np.abs(electric).max(), 0.025 * exact.max())

    def test_check_counts_the_poisson_solver_only_where_it_runs(self):
        def memory(*members):
            species = {f"s{i}": member for i, member in enumerate(members)}
            path = self.write("deck.json", box("xy", "absorb", 200, species=species))
            return json.loads(self.quintet("check", path, "--json").stdout)["memory_bytes_per_rank"]

        ions, current = cloud("xy", (0, 0, 0)), cloud("xy", (0, 0, 1))
        electrons = ions | {"particle": "electron"}
        neutral, charged = memory(ions, electrons), memory(ions, ions)
        self.assertGreater(charged, 1.3 * neutral)
        self.assertEqual(memory(current, electrons), charged)
        carbon = {"element": "C", "charge": 6, "per_cell": [1, 1]}
        carbon["number_density"] = f"{ions['number_density']} * 0.167"
        self.assertEqual(memory(carbon, electrons), neutral)

    def test_a_uniform_field_goes_on_beyond_open_faces(self):
        fields = {"electric_field": [1e8, -2e8, 3e8], "magnetic_field": [1, 2, -3]}
        for window in ({}, {"window": {}}):
            text = box("xy", "absorb", 12, 100, initial=fields, **window)
            begun = self.run_deck(text, "time.steps=10")
            state = last(self.run_deck(text, "--restart", output=begun.folder, ranks=2))
            # With no window, the wall behind a layer takes a little of the E along it.
            for name, values in fields.items():
                tolerance = 1e-12 if window else 3e-3
                np.testing.assert_allclose(state[name].T / values, 1, tolerance)

    def test_a_window_keeps_the_density_of_a_stream_with_a_spread(self):
        stream = {"particle": "electron", "number_density": DENSITY, "per_cell": 8, "test": True}
        stream["momentum"] = ["-1 + 0.05 * random_normal()", 0, 0]
        run = self.run_deck(box("x", "absorb", 100, 200, species={"e": stream}, window={}))
        self.assert_near("Particles", run.results["species"]["e"]["particles"], 800, 0.02)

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
