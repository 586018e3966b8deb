"""Loading, conservation and the fate of particles at the faces."""

import itertools

import numpy as np

import harness
from cases import (
    EPSILON_0,
    FS,
    INPUTS,
    M_E,
    N0,
    Q_E,
    SKIN,
    UM,
    C,
    PicCase,
    axis,
    column,
    deck,
    hot_plasma,
    last,
    snapshots,
)

MESHES = ({"y": 70}, {"x": 18, "z": 11}, {"x": 6, "y": 5, "z": 9})


def free_particles(cells, time, boundaries="periodic", window=None, **species):
    return deck(
        {"x": axis(0, cells * UM, cells)},
        time,
        boundaries,
        {"species": "e", "fields": "e_density"},
        self_fields=False,
        species={"e": {"particle": "electron"} | species},
        **({"window": window} if window else {}),
    )


class Conservation(PicCase):
    def test_gauss_law_holds_for_every_shape_and_mesh(self):
        for cells, shape in itertools.product(MESHES, (1, 2, 3)):
            with self.subTest(cells=cells, shape=shape):
                run = self.run_deck(hot_plasma(cells, 25, shape=shape))
                self.assertLess(run.results["gauss_error"], 1e-11)
                self.assertGreater(run.results["gauss_error"], 0)
                total = column(run, "total_energy")
                self.assertLess(np.ptp(total) / total[0], 0.02)

    def test_and_with_walls_smoothing_and_the_trilinear_gather(self):
        walls = {"x": "reflect", "y": ["absorb", "conductor"]}
        for options in ({"smoothing": 2}, {"gather": "trilinear", "shape": 3}, {"shape": 1}):
            run = self.run_deck(hot_plasma({"x": 21, "y": 19}, 40, walls, **options))
            self.assertLess(run.results["gauss_error"], 1e-11)
            self.assertLess(run.results["particles"], column(run, "particles")[0])

    def test_the_files_obey_it_too(self):
        run = self.run_deck(hot_plasma(MESHES[2], 10, smoothing=1), "output={}")
        state = last(run)
        field, rho = state["electric_field"], state["charge_density"]
        flux = sum(field[a] - np.roll(field[a], 1, axis=2 - a) for a in range(3))
        divergence = 8.8541878128e-12 * flux / (0.3 * SKIN)
        np.testing.assert_allclose(divergence, rho, atol=1e-11 * Q_E * N0)
        self.assertGreater(np.abs(rho).max(), 0.01 * Q_E * N0)

    def test_single_precision_follows_double(self):
        for cells in MESHES:
            runs = [self.run_deck(hot_plasma(cells, 10, precision=p)) for p in ("double", "single")]
            self.assert_same(*map(last, runs), 1e-4)
            self.assertGreater(runs[1].results["gauss_error"], 1e-9)
            self.assertLess(runs[1].results["gauss_error"], 1e-5)

    def test_single_precision_is_safe_far_from_the_origin(self):
        start = [{"position": [1 + 1.25 * UM], "momentum": [0.01, 0, 0]}]
        text = free_particles(40, {"steps": 1000}, particles=start)
        state = last(self.run_deck(text, "mesh.x.edges=[1, 1.00004]", "pic.precision=single"))
        distance = state.species["e"]["position"][0, 0] - start[0]["position"][0]
        self.assert_near("Flight", distance, state.time * C * 0.01 / np.hypot(1, 0.01), 1e-5)

    def test_single_precision_loses_no_kick(self):
        # The second momentum is a power of two, where the gap between floats changes.
        starts = [20000, 2**17, 2**17 - 1]
        listed = [{"position": [UM], "momentum": [u, 0, 0]} for u in starts]
        text = free_particles(4, {"steps": 8000}, particles=listed)
        for pusher in ("boris", "vay", "higuera_cary"):
            field = "pic.external.electric_field=[-4e8, 0, 0]"
            state = last(self.run_deck(text, field, "pic.precision=single", f"pic.pusher={pusher}"))
            gains = state.species["e"]["u"][0] - starts
            np.testing.assert_allclose(gains, 4e8 * Q_E * state.time / (M_E * C), 0.01)

    def test_single_precision_loses_no_move(self):
        listed = [{"position": [1.5 * UM], "momentum": [u, 0, 0]} for u in (-1e-8, 1e-8)]
        text = free_particles(4, {"steps": 5000}, particles=listed)
        state = last(self.run_deck(text, "pic.precision=single"))
        moves = state.species["e"]["position"][0] - 1.5 * UM
        np.testing.assert_allclose(moves, np.array([-1e-8, 1e-8]) * C * state.time, 0.01)

    def test_smoothing_damps_a_wave_by_its_cosine(self):
        text = deck(
            {"x": axis(0, 8 * UM, 8)},
            {"steps": 1},
            species={
                "e": {
                    "particle": "electron",
                    "number_density": 1e10,
                    "per_cell": [4],
                    "momentum": [0, "1e-7 * sin(2 * pi * x / 8 um)", 0],
                }
            },
        )
        plain, smooth = (last(self.run_deck(text, f"pic.smoothing={n}")) for n in (0, 3))
        ratio = smooth["current_density"][1, 2] / plain["current_density"][1, 2]
        self.assert_near("Filter", ratio, np.cos(np.pi / 8) ** 6, 1e-12)


class Loading(PicCase):
    def test_the_density_follows_its_expression(self):
        density = "x < 10 um ? 0 : 1e20 * x / 1 um"
        for per_cell, error in (([2], 1e-12), (4000, 0.03)):
            text = free_particles(40, {"steps": 1}, number_density=density, per_cell=per_cell)
            run = self.run_deck(text)
            np.testing.assert_allclose(
                last(run)["e_density"][13:38], 1e20 * np.arange(13, 38), error
            )
            self.assertEqual(run.results["particles"], 30 * np.prod(per_cell))

    def test_random_is_drawn_for_each_particle(self):
        beam = {
            "number_density": "1e20 * (1 + random())",
            "per_cell": 100,
            "momentum": [0, "0.1 * random_normal()", "0.2 * random_normal()"],
        }
        text = free_particles(80, {"steps": 1}, **beam)
        state = last(self.run_deck(text))
        u, weights = state.species["e"]["u"][1:], state.species["e"]["weighting"]
        self.assertEqual([len(set(values)) for values in (*u, weights)], [8000] * 3)
        normal = u / [[0.1], [0.2]]
        np.testing.assert_allclose(np.cov(normal), np.eye(2), atol=0.05)
        self.assert_near("Kurtosis", (normal**4).mean(), 3, 0.08)
        self.assert_same(state, last(self.run_deck(text, "mesh.block=10", ranks=2)), 1e-14)

    def test_a_drifting_hot_plasma_has_the_moments_of_juttner(self):
        theta, drift = 0.8, np.array([0.5, -1, 2])
        rapidity = np.linspace(0, 8, 4001)
        weights = np.sinh(rapidity) ** 2 * np.cosh(rapidity) * np.exp(-np.cosh(rapidity) / theta)
        enthalpy = np.average(np.cosh(rapidity), weights=weights) + theta
        plasma = {"number_density": 1, "per_cell": 10000, "momentum": list(drift)}
        for quiet, error in ((True, 0.004), (False, 0.015)):
            heat = {"temperature": f"{theta} * m_e * c^2", "quiet": quiet}
            u = last(self.run_deck(free_particles(8, {"steps": 1}, **plasma, **heat))).species["e"][
                "u"
            ]
            gamma, bulk = np.sqrt(1 + (u**2).sum(0)), np.sqrt(1 + drift @ drift)
            np.testing.assert_allclose(u.mean(1), enthalpy * drift, atol=2 * error * enthalpy)
            self.assert_near("Mean gamma", gamma.mean(), bulk * enthalpy - theta / bulk, error)

    def test_a_quiet_start_has_no_current_and_a_sharp_temperature(self):
        heat = {
            "number_density": 1,
            "per_cell": 2000,
            "temperature": "(10 eV) * (x < 2 um ? 1 : 4)",
        }
        run = self.run_deck(free_particles(4, {"steps": 1}, mobile=False, **heat))
        u = last(run).species["e"]["u"].reshape(3, 4, -1)
        self.assertLess(np.abs(u.mean(2)).max(), 1e-16)
        expected = np.tile([10, 10, 40, 40], (3, 1))
        np.testing.assert_allclose((u**2).mean(2) * M_E * C**2 / Q_E, expected, rtol=0.015)

    def test_a_window_finds_the_plasma_that_a_long_mesh_has(self):
        plasma = {"number_density": "1e20 * (2 + sin(x / 3 um))", "per_cell": 3}
        time = {"end": 200 * FS}
        moving = last(self.run_deck(free_particles(40, time, "absorb", {"start": 0}, **plasma)))
        still = last(self.run_deck(free_particles(120, time, "absorb", **plasma))).species["e"]
        x = still["position"][0]
        seen = (x > moving.edges["x"][0]) & (x < moving.edges["x"][-1])
        self.assertGreater(moving.edges["x"][0], 58 * UM)
        np.testing.assert_array_equal(moving.species["e"]["id"], still["id"][seen])
        np.testing.assert_allclose(
            moving.species["e"]["weighting"], still["weighting"][seen], 1e-12
        )

    def test_a_streaming_plasma_keeps_its_density_in_a_window(self):
        for drift, per_cell in itertools.product((-5, -0.2, 0.5), ([3], 3)):
            plasma = {"number_density": 1e20, "per_cell": per_cell, "momentum": [drift, 0.3, 0]}
            text = free_particles(40, {"end": 500 * FS}, "absorb", {"start": 20 * FS}, **plasma)
            state = last(self.run_deck(text))
            travel = C * state.time * drift / (1.09 + drift**2) ** 0.5
            origins = np.floor((state.species["e"]["position"][0] - travel) / UM)
            self.assertEqual(list(np.unique(origins, return_counts=True)[1][1:39]), [3] * 38)
            self.assertEqual(len(set(state.species["e"]["id"])), len(origins))

    def test_the_current_moves_with_a_window(self):
        start = [{"position": [30.2 * UM], "momentum": [0, 1e-3, 0]}]
        text = free_particles(40, {"steps": 8, "cfl": 1}, "absorb", {"start": 0}, particles=start)
        state = last(self.run_deck(text, "pic.self_fields=true", "output={}"))
        velocity = state["current_density"][1, 21:24] / state["charge_density"][21:24]
        np.testing.assert_allclose(velocity, 1e-3 * C, 1e-4)


class Motion(PicCase):
    def test_faces_wrap_reflect_and_absorb(self):
        start = [{"position": [3.3 * UM], "momentum": [u, 0.2, 0]} for u in (-2, 2)]
        for kind in ("periodic", "reflect", "absorb"):
            state = last(self.run_deck(free_particles(10, {"steps": 12}, kind, particles=start)))
            x, u = state.species["e"]["position"][0] / UM, state.species["e"]["u"][0]
            free = 3.3 + np.array([-2, 2]) / 5.04**0.5 * C * state.time / UM
            expected = {"periodic": (free % 10, [-2, 2]), "reflect": ([0, 20] - free, [2, -2])}
            np.testing.assert_allclose((x, u), expected.get(kind, ([], [])), 1e-12)

    def test_external_fields_follow_time_and_place(self):
        start = [{"position": [x * UM]} for x in (2.2, 6.7)]
        text = free_particles(10, {"steps": 50}, particles=start)
        field = "pic.external.electric_field=[0, 1e3 * x / 1 um * t / 1 fs, 0]"
        state = last(self.run_deck(text, field))
        # The momenta are half a step old, and the first kick is half as long.
        impulse = 1e3 / FS * (state.time / 50) ** 2 * 49 * 50 / 2
        expected = -Q_E * impulse * np.array([2.2, 6.7])
        np.testing.assert_allclose(state.species["e"]["momentum"][1], expected, 1e-9)

    def test_a_mirror_holds_one_test_particle_which_makes_no_field(self):
        run = self.run_deck(INPUTS / "magnetic_mirror.yaml", "time.end=0.4 ns", "output.every=4 ps")
        orbits = [state.species["electrons"] for state in snapshots(run, "orbits")]
        self.assertEqual([len(orbits[i]["id"]) for i in (0, -1)], [2, 1])
        turning = max(orbit["position"][2, 0] for orbit in orbits)
        self.assert_near("Turning point", turning, 0.02 * 0.3 / 0.5, 0.02)
        self.assertEqual(column(run, "total_energy").max(), 0)


class Departure(PicCase):
    @staticmethod
    def pair(momentum, steps, boundaries="absorb", names="xz", cells=32):
        """Two heavy, opposite charges fly apart from the middle."""
        species = {
            name: {
                "mass": "m_p",
                "charge": sign,
                "particles": [
                    {"position": [0] * len(names), "momentum": [sign * u for u in momentum]}
                ],
            }
            for name, sign in (("a", 1), ("b", -1))
        }
        mesh = dict.fromkeys(names, axis(-8 * UM, 8 * UM, cells))
        output = {"fields": "electric_field"}
        return deck(mesh, {"steps": steps}, boundaries, output, species=species)

    def test_particles_take_their_field_with_them(self):
        at_one_cell = Q_E / (2 * np.pi * EPSILON_0 * 0.5 * UM)
        for momentum in ([2, 0, 0], [0.1, 0.1, 0.2], [1, 0, 1]):
            run = self.run_deck(self.pair(momentum, 900), "pic.smoothing=1")
            left = np.abs(last(run)["electric_field"]).max() / at_one_cell
            harness.show(f"Field left by {momentum}: {left:.2g}")
            self.assertLess(left, 0.01)

    def test_a_conductor_takes_the_whole_charge(self):
        text = self.pair([2, 0, 0], 40, "conductor", "x")
        for shape in (2, 3):
            field = last(self.run_deck(text, f"pic.shape={shape}"))["electric_field"][0]
            np.testing.assert_allclose(field, -Q_E / EPSILON_0, 1e-9)

    def test_ranks_and_restarts_keep_them(self):
        text = hot_plasma({"x": 20, "y": 12}, 30, {"x": "absorb", "y": ["conductor", "absorb"]})
        small = ("mesh.block=8", "pic.balance_every_steps=5")
        whole = last(self.run_deck(text, *small))
        first = self.run_deck(text, *small, "time.steps=14", ranks=3)
        rest = self.run_deck(text, *small, "--restart", output=first.folder, ranks=2)
        self.assert_same(whole, last(rest), 1e-10)


if __name__ == "__main__":
    harness.main()
