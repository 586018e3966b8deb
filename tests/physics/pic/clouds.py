"""A Gaussian cloud of charge in uniform motion, and its exact fields."""

import numpy as np

import harness
from cases import EPSILON_0, Q_E, UM, C, axis, deck, snapshots

DENSITY, SIGMA = 1e16, 2.5 * UM
OUTPUT = {"every_steps": 1000, "fields": ["electric_field", "magnetic_field", "charge_density"]}


def cloud(names, momentum, centre=0, sigma=SIGMA, **more):
    """A round Gaussian, whose centre is displaced along the first axis."""
    squared = " + ".join(f"({a} - {centre * (a == names[0])})^2" for a in names)
    return {
        "particle": "proton",
        "number_density": f"{DENSITY} * exp(-({squared}) / {2 * sigma**2})",
        "per_cell": [1] * len(names),
        "momentum": list(momentum),
    } | more


def box(names, boundaries, cells=24, steps=1, **pic):
    mesh = {name: axis(-cells / 2 * UM, cells / 2 * UM, cells) for name in names}
    return deck(mesh, {"steps": steps}, boundaries, OUTPUT, **pic)


def exact_fields(state, names, momentum, centre, sigma=SIGMA):
    """E and c B of the cloud in free space. The potential is an integral of Gaussians that spread
    with the tensor 1 - v v. A particle in the middle of a cell adds a variance of a quarter."""
    own = ["xyz".index(a) for a in names]
    velocity = np.array(momentum) / np.sqrt(1 + np.dot(momentum, momentum))
    tensor = np.eye(3) - np.outer(velocity, velocity)
    rates, turn = np.linalg.eigh(tensor[np.ix_(own, own)])
    step = 0.7
    spreads = sigma**2 * np.exp(np.arange(-10, 45, step))

    def gradient(staggered):
        lines = [state.nodes(a) + 0.5 * UM * staggered("xyz".index(a)) for a in names]
        lines[0] = lines[0] - centre
        place = np.array(np.meshgrid(*lines[::-1], indexing="ij")[::-1]).T @ turn
        total = 0
        for spread in spreads:
            variance = sigma**2 + UM**2 / 4 + spread * rates
            weight = spread * np.exp(-(place**2) @ (0.5 / variance)) / np.sqrt(variance.prod())
            total -= weight[..., None] * place / variance
        scale = step * Q_E * DENSITY * sigma ** len(names) / (2 * EPSILON_0)
        return scale * total @ turn.T @ np.eye(3)[own]

    electric = [-(gradient(lambda a, c=c: a == c) @ tensor)[..., c].T for c in range(3)]
    magnetic = [np.cross(gradient(lambda a, c=c: a != c), velocity)[..., c].T for c in range(3)]
    return np.array(electric), np.array(magnetic)


def gauss_residual(state, names):
    """The charge density that div E asks for beyond the particles', over the largest of these."""
    field, rho = state["electric_field"], state["charge_density"]
    parts = [field["xyz".index(a)] for a in names]
    flux = sum(part - np.roll(part, 1, axis=-1 - i) for i, part in enumerate(parts))
    return (EPSILON_0 * flux / UM - rho) / np.abs(rho).max()


class Clouds:
    def first(self, text, *overrides, **more):
        run = self.run_deck(text, *overrides, **more)
        species = run.results["species"]
        return snapshots(run)[0], [entry.get("neutralised_by") for entry in species.values()]

    def check_cloud(self, names, momentum, tolerance=0.025, scale=1):
        """Second-order differences of a Gaussian 2.5 cells wide err by about 1.5%."""
        centre, sigma = 2 * scale * UM, scale * SIGMA
        species = {"p": cloud(names, momentum, centre, sigma)}
        state, _ = self.first(box(names, "absorb", 24 * scale, species=species, pml_cells=4))
        exact = np.array(exact_fields(state, names, momentum, centre, sigma))
        found = np.array([state["electric_field"], C * state["magnetic_field"]])
        error = np.abs(found - exact).max() / np.abs(exact).max()
        harness.show(f"Cloud on {names} with u = {momentum}: error {error:.2g}")
        self.assertLess(error, tolerance)
        inner = (slice(1, None),) * len(names)
        self.assertLess(np.abs(gauss_residual(state, names)[inner]).max(), 1e-7)
