"""Shock fronts stay smooth with the default Riemann solver, and contacts stay sharp."""

import json

import numpy as np

import cases
import harness
from cases import MhdCase, read_fields


def quirk_deck(along="x", across="y", *, isothermal=False, field=0):
    """Quirk's (1994) slow Mach 6 shock, with alternate cells behind it disturbed."""
    parity = " + ".join(f"floor(128 * {axis})" for axis in across)
    initial = {
        "density": "behind ? 3.692 - 0.135 * bump : 1",
        "velocity": [0, 0, 0],
        "magnetic_field": [0, 0, 0],
    }
    speed = "behind ? -0.625 + 0.219 * bump : -5"
    if isothermal:
        initial["density"] = "behind ? 36 - 1.3 * bump : 1"
        speed = "behind ? 0.1 - 1 / 6 + 0.05 * bump : 0.1 - 6"
    else:
        initial["pressure"] = "behind ? 26.85 - 1.31 * bump : 0.6"
    initial["velocity"]["xyz".index(along)] = speed
    initial["magnetic_field"]["xyz".index(along)] = field
    deck = {
        "physics": "mhd",
        "define": {
            "behind": f"128 * {along} < 51",
            "bump": f"floor(128 * {along}) == 50 and mod({parity}, 2) == 0",
        },
        "mesh": {along: {"edges": [0, 1], "cells": 128}}
        | {axis: {"edges": [0, 4 / 128], "cells": 4} for axis in across},
        "boundaries": dict.fromkeys(across, "periodic"),
        "time": {"end": 0.4},
        "mhd": {"initial": initial} | ({"sound_speed": 1} if isothermal else {}),
    }
    return json.dumps(deck)


class Carbuncle(MhdCase):
    def stripes(self, along="x", across="y", overrides=(), **options):
        """The largest difference in entropy across the flow, or if isothermal in log density."""
        fields = read_fields(self.run_deck(quirk_deck(along, across, **options), *overrides))
        values = fields["pressure"] / fields["density"] ** (5 / 3)
        if options.get("isothermal"):
            values = np.log(fields["density"])
        spread = np.ptp(values, axis=tuple("zyx".index(axis) for axis in across)).max()
        print(f"\nQuirk's test along {along}, across {across}, {overrides} {options}: {spread:.2g}")
        return spread

    def test_quirk(self):
        self.assertLess(self.stripes(), 0.05)
        self.assertLess(self.stripes(overrides=cases.scheme("plm", "rk2")), 0.05)
        self.assertLess(self.stripes("y", "x", field=0.1), 0.05)
        self.assertLess(self.stripes("z", "xy"), 0.05)

    def test_isothermal(self):
        for field in (0, 0.1):
            self.assertLess(self.stripes(isothermal=True, field=field), 0.05)

    def test_a_sheared_contact_stays_exact(self):
        initial = {"density": "y < 0 ? 1 : 10", "pressure": 1, "velocity": ["5 * sign(y)", 0, 0]}
        fields = read_fields(self.run_deck(cases.box_deck({"x": 8, "y": 16}, initial, end=0.2)))
        y = fields.centres[1]
        np.testing.assert_allclose(fields["density"], np.where(y < 0, 1, 10), rtol=1e-12)
        np.testing.assert_allclose(fields["velocity_x"], 5 * np.sign(y), rtol=1e-12)


if __name__ == "__main__":
    harness.main()
