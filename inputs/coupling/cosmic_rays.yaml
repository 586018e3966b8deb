# Fast protons in the turbulence of an Orszag-Tang vortex, which gives their spectrum a tail.
title: Protons in Orszag-Tang turbulence
physics: [mhd, pic]

define:
  n: 1 / cm3
  size: 500 * sqrt(m_p / (mu_0 * n * q_e^2))   # in ion skin depths
  b0: 1 / sqrt(4 * pi)

mesh:                       # the model is in the gas's units
  x: {edges: [-0.5, 0.5], cells: 128}
  y: {edges: [-0.5, 0.5], cells: 128}
boundaries: {x: periodic, y: periodic}

time: {end: 2}

output:
  - {name: fields, every: 0.5}
  - {name: fast, every: 0.5, species: protons, where: kinetic_energy > 20 MeV}

mhd:
  units: {length: size, time: size / (0.01 * c), density: n * m_p}
  initial:
    density: 25 / (36 * pi)
    pressure: 5 / (12 * pi)
    velocity: [sin(2 * pi * y), -sin(2 * pi * x), 0]
    magnetic_field: [b0 * sin(2 * pi * y), b0 * sin(4 * pi * x), 0]

pic:                        # in SI
  species:
    protons: {particle: proton, number_density: 1e-6 * n, per_cell: 2, temperature: 100 keV}
  histograms:
    spectrum:
      species: protons
      every: 0.5 * size / (0.01 * c)
      kinetic_energy: {range: [1 keV, 1 GeV], bins: 60, log: true}
