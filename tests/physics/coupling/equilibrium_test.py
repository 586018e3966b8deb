"""A gas whose pressure is mostly radiation: equilibrium holds, and small waves are not drowned."""

import numpy as np

import harness
from cases import LIGHT, RADIATION, CoupledCase, axis, last_step
from harness import show

GROUPS = [0.1, 1, 2, 3, 4.5, 7, 20]


def light_speed(ratio):
    """In the units of gas(), such that sound has about 3% of it."""
    return np.sqrt(2 + 4 * ratio / 3) / 0.03


def gas(ratio, cells, material, axes="x", faces="periodic", initial=None, **sections):
    """A gas at 1 keV, with density and pressure 1, whose radiation has the pressure `ratio`."""
    speed = LIGHT / light_speed(ratio)
    units = {"length": "1 cm", "time": f"{1 / speed} s"}
    units["density"] = f"{RADIATION / (3 * ratio) / speed**2} g/cm3"
    return {
        "physics": ["mhd", "imc"],
        "mesh": {name: axis(0, 1, cells) for name in axes},
        "boundaries": dict.fromkeys(axes, faces),
        "materials": {"gas": {"specific_heat": 1.5, **material}},
        "mhd": {"units": units, "initial": {"density": 1, "pressure": 1, **(initial or {})}},
        "time": {"steps": 60},
        **sections,
    }


def warming_spectrum(edges):
    """The share of each group in the derivative of the Planck spectrum at 1 keV."""
    x = np.arange(0.0005, 40, 0.001)
    weights = x**4 / np.sinh(x / 2) ** 2
    return np.bincount(np.searchsorted(edges[1:-1], x), weights) / weights.sum()


def linear_wave(ratio, opacities, shares, start, time):
    """Solves the linearised equations of gas and radiation, to first order in v / c and in 16
    directions, for the wavelength 1. `start` and the result are the density, velocity and pressure.
    """
    c, k, energy = light_speed(ratio), 2j * np.pi, 3 * ratio
    cosines, weights = np.polynomial.legendre.leggauss(16)
    mu, w = np.tile(cosines, len(shares)), np.tile(weights / 2, len(shares))
    sigma, warming = np.repeat(opacities, 16), 4 * energy * np.repeat(shares, 16)
    # Each intensity relaxes to the black body that moves with the gas.
    black_body = np.stack([-warming, warming * mu / c, warming], axis=1)
    emission = c * sigma[:, None] * np.hstack([black_body, -np.eye(len(mu))])
    rates = np.vstack([np.zeros((3, 3 + len(mu))), emission]).astype(complex)
    rates[3:, 3:] -= np.diag(k * c * mu)
    rates[1], rates[2] = -(w * mu / c) @ emission, -w @ emission / 1.5
    rates[0, 1] -= k
    rates[1, 2] -= k
    rates[2, 1] -= 5 / 3 * k
    values, vectors = np.linalg.eig(rates)
    state = np.concatenate([start, warming * (start[2] - start[0])])
    return (vectors @ (np.exp(values * time) * np.linalg.solve(vectors, state)))[:3]


class Equilibrium(CoupledCase):
    def density(self, deck):
        run = self.solve(deck)
        return last_step(run.folder / "fields.h5")["meshes/density"].squeeze()

    def test_a_uniform_gas_stays_as_it_is(self):
        walls = [{"face": face, "temperature": "1 keV"} for face in ("x_low", "x_high")]
        grouped = {"absorption": "100 * density / E", "scattering": 10}
        for deck in (
            gas(10, 64, {"absorption": "64 * density"}, "xy"),
            gas(100, 64, {"absorption": "64 * density"}),
            gas(1000, 4, grouped, "xyz", "reflect", imc={"groups": GROUPS}),
            gas(100, 16, grouped, "x", "outflow", imc={"groups": GROUPS}, sources=walls),
        ):
            np.testing.assert_allclose(self.density(deck), 1, atol=1e-9)

    def test_a_moving_gas_picks_up_its_radiation_quietly(self):
        deck = gas(100, 32, {"absorption": 32}, initial={"velocity": [1, 1, 0]})
        deck["imc"] = {"photons": 1000}
        np.testing.assert_allclose(self.density(deck), 1, atol=0.01)

    def test_noise_does_not_feed_on_itself_with_few_photons(self):
        ripple = {"density": "1 + 1e-6 * sin(2 * pi * x)"}
        deck = gas(100, 6, {"absorption": 12}, "xy", initial=ripple, imc={"photons": 10})
        np.testing.assert_allclose(self.density(deck), 1, atol=1e-5)

    def test_both_sides_of_a_front_are_quiet(self):
        deck = gas(10, 128, {"absorption": 384}, "x", "reflect", {"pressure": "x < 0.5 ? 1 : 0.5"})
        density = self.density(deck | {"time": {"steps": 12}, "imc": {"photons": 4000}})
        self.assertGreater(np.ptp(density[56:72]), 0.2)
        np.testing.assert_allclose(density[:24], 1, atol=0.01)
        np.testing.assert_allclose(density[-24:], 1, atol=0.01)

    def test_groups_give_the_same_bits_on_other_ranks_and_through_a_restart(self):
        front = {"pressure": "x < 0.5 ? 1 : 0.6"}
        deck = gas(10, 32, {"absorption": "300 / E"}, "x", "outflow", front, time={"steps": 6})
        deck["imc"] = {"groups": GROUPS, "photons": 1000}
        restarted = self.restarted(deck, ["time.steps=3"], ranks=2)
        found = last_step(restarted.folder / "fields.h5")["meshes/density"].squeeze()
        np.testing.assert_array_equal(found, self.density(deck))


class SmallWaves(CoupledCase):
    def compare(self, name, opacities, start, end):
        amplitude, cells = 1e-6, 32
        wave = [f"1 + {amplitude * part} * cos(2 * pi * x)" for part in start]
        imc = {"photons": 2000} | ({"groups": GROUPS} if len(opacities) > 1 else {})
        material = {"absorption": opacities if len(opacities) > 1 else opacities[0]}
        initial = {"density": wave[0], "pressure": wave[2]}
        time = {"end": end, "cfl": 0.2}
        run = self.solve(gas(10, cells, material, initial=initial, imc=imc, time=time))
        shape = np.cos(2 * np.pi * (np.arange(cells) + 0.5) / cells)
        fields = last_step(run.folder / "fields.h5")
        found = 2 * np.mean((fields["meshes/density"].squeeze() - 1) * shape) / amplitude
        shares = warming_spectrum(GROUPS) if len(opacities) > 1 else [1]
        exact = linear_wave(10, opacities, shares, start, end)[0].real
        show(f"{name}: the density's amplitude is {found:.3f} ({exact:.3f})")
        self.assertAlmostEqual(found, exact, delta=0.04)

    def test_sound_in_an_opaque_gas(self):
        self.compare("Sound, gray", [300], [1, 0, 4 / 3], 0.13)

    def test_sound_in_groups(self):
        self.compare("Sound, in groups", [400, 300, 200, 120, 80, 40], [1, 0, 4 / 3], 0.13)

    def test_a_ripple_of_temperature_moves_the_gas(self):
        self.compare("A ripple", [60], [0, 0, 0.5], 0.1)


class Doppler(CoupledCase):
    def test_compression_keeps_trapped_radiation_a_black_body(self):
        push = {"velocity": ["1e-3 * sin(2 * pi * x)", 0, 0]}
        imc = {"groups": GROUPS, "photons": 3000}
        deck = gas(10, 8, {"scattering": 200}, initial=push, imc=imc, time={"end": 0.05})
        groups = {"box": {"x": [0.25, 0.75]}, "energy": "groups", "score": "radiation_energy"}
        deck["tallies"] = {"spectrum": groups}
        after, before = (
            np.ravel(self.solve(deck, *still).tally("spectrum", "radiation_energy"))
            for still in ([], ["mhd.initial.velocity=[0, 0, 0]"])
        )
        gained = (after - before) / np.sum(after - before)
        np.testing.assert_allclose(gained, warming_spectrum(GROUPS), atol=0.04)

    def test_a_gas_that_meets_a_beam_sees_it_in_a_higher_group(self):
        deck = gas(1e-6, 4, {"absorption": [0, 1e3]}, "x", "outflow", time={"steps": 1})
        deck["mhd"]["initial"]["velocity"] = [-0.1 * light_speed(1e-6), 0, 0]
        deck["materials"]["gas"]["specific_heat"] = 1.5e3
        deck["sources"] = {"box": {"x": [0, 1]}, "power_density": 1e-6, "energy": "1.95 keV"}
        deck["imc"] = {"groups": [1.9, 2, 9], "photons": 20000}
        deck["imc"]["initial_radiation_temperature"] = "0 keV"
        results = self.solve(deck).results["imc"]
        kept = (results["radiation_energy"] + results["leaked_energy"]) / results["source_energy"]
        # A photon is absorbed if gamma (1 + 0.1 cosine) times its energy is above 2 keV.
        cosines = (2 / np.geomspace(1.9, 2, 1001) * np.sqrt(1 - 0.1**2) - 1) / 0.1
        self.assertAlmostEqual(kept, np.mean(1 + cosines) / 2, delta=0.015)


if __name__ == "__main__":
    harness.main()
