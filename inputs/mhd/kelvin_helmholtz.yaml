# The smooth shear layers of McNally, Lyra and Passy (2012), with a dye that marks the dense gas.
title: Kelvin-Helmholtz instability
physics: mhd

define:
  n: 128
  d: abs(y - 0.5) - 0.25
  w: "d > 0 ? exp(-d / 0.025) / 2 : 1 - exp(d / 0.025) / 2"

mesh:
  x: {edges: [0, 1], cells: n}
  y: {edges: [0, 1], cells: n}
boundaries: {x: periodic, y: periodic}

time: {end: 1.5}

tallies:
  growth:
    score:
      transverse_energy: density * velocity_y^2 / 2
      dye_mass: density * dye

mhd:
  initial:
    density: 1 + w
    pressure: 2.5
    velocity: [0.5 - w, 0.01 * sin(4 * pi * x), 0]
    scalars: {dye: w}
