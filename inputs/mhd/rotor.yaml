# A dense spinning disc winds up the field (Balsara and Spicer 1999; the taper is Toth's, 2000).
title: MHD rotor
physics: mhd

define:
  n: 64
  r: sqrt(x^2 + y^2)
  taper: "min(max((0.115 - r) / 0.015, 0), 1)"
  spin: "2 * taper / max(r, 0.1)"

mesh:
  x: {edges: [-0.5, 0.5], cells: n}
  y: {edges: [-0.5, 0.5], cells: n}
  block: 16
  refine: {levels: 2, fields: [density, magnetic_field], threshold: 0.05}

time: {end: 0.15}

mhd:
  gamma: 1.4
  initial:
    density: 1 + 9 * taper
    pressure: 1
    velocity: [-spin * y, spin * x, 0]
    magnetic_field: [5 / sqrt(4 * pi), 0, 0]
