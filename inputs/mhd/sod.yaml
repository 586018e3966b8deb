# Sod's shock tube. With no magnetic field, the cheaper hydrodynamic path runs.
title: Sod shock tube
physics: mhd

mesh:
  x: {edges: [-0.5, 0.5], cells: 256}

time: {end: 0.25}

tallies:
  star:                     # each is also a column of history.csv
    points: [0.1, 0.35]
    score: [density, pressure, velocity_x]

mhd:
  gamma: 1.4
  initial:
    density: "x < 0 ? 1 : 0.125"
    pressure: "x < 0 ? 1 : 0.1"
