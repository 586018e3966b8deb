# Su and Olson's problem (Ann. Nucl. Energy 24, 1035, 1997): a source of radiation in a cold slab
# whose energy is a T^4, which makes the equations linear. Energies over `a` and times in units of
# 1 cm / c are those of their tables.
title: Su-Olson
physics: imc

define:
  a: pi^2 * k_B^4 / (15 * hbar^3 * c^3)  # the radiation constant
  tau: 1 cm / c
  absorbing: 1                           # the rest of the opacity scatters

mesh:
  x: {edges: [0, 2, 4, 24], cells: [200, 40, 100]}
boundaries: {x: [reflect, vacuum]}

materials:
  slab: {density: 1, specific_heat: 4 * a * T^3 / density, absorption: absorbing, scattering: 1 - absorbing}

sources:
  - {box: {x: [0, 0.5]}, power_density: a * (1 keV)^4 / tau, time: [0, 10 * tau]}

tallies:
  scaled:
    points: [0.1, 0.5, 1]
    score: {radiation: radiation_energy / a, material: material_energy / a}

time: {end: 10 * tau, step: {first: 0.001 * tau, growth: 1.05, max: 0.02 * tau}}

imc:
  initial_temperature: 1 eV
  implicitness: 0.5
  photons: 1e5
