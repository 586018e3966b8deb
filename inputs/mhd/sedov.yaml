# One octant of a point explosion. The shock is at r = 1.0328 (energy t^2)^(1/5).
title: Sedov blast with adaptive refinement
physics: mhd

define: {r0: 0.03, energy: 1, gamma: 1.4}

mesh:
  x: {edges: [0, 0.5], cells: 32}
  y: {edges: [0, 0.5], cells: 32}
  z: {edges: [0, 0.5], cells: 32}
  block: 16
  refine: {levels: 2, fields: [density, pressure]}
boundaries: {x: [reflect, outflow], y: [reflect, outflow], z: [reflect, outflow]}

time: {end: 0.05}

output: {every: 0.025}

mhd:
  gamma: gamma
  initial:
    density: 1
    pressure: "x^2 + y^2 + z^2 < r0^2 ? (gamma - 1) * energy / (4 / 3 * pi * r0^3) : 1e-5"
    samples: 2              # average over each cell, for a smoother sphere
