# A circularly polarised Alfven wave is exact at any amplitude. This one runs obliquely through an
# isothermal gas, and is back where it began at every whole time.
title: Circularly polarised Alfven wave
physics: mhd

define:
  n: 32
  phase: 2 * pi * (x + 2 * y) / sqrt(5)
  across: 0.1 * sin(phase) / sqrt(5)

mesh:
  x: {edges: [0, sqrt(5)], cells: 2 * n}
  y: {edges: [0, sqrt(5) / 2], cells: n}
boundaries: {x: periodic, y: periodic}

time: {end: 1}

mhd:
  sound_speed: 1
  initial:
    density: 1
    velocity: [2 * across, -across, -0.1 * cos(phase)]
    magnetic_field: [1 / sqrt(5) - 2 * across, 2 / sqrt(5) + across, 0.1 * cos(phase)]
