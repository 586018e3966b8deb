# A black body at 1 keV drives a heat front into a cold, opaque slab. After 10 ns the diffusion
# equation puts T = 0.25 keV at x = 0.1436 cm.
title: Marshak wave
physics: imc

mesh:
  x: {edges: [0, 0.2], cells: 100}

materials:
  foam: {density: 3, specific_heat: 1e15, absorption: 300 / T^3}  # g/cm3, erg/(g keV), 1/cm

sources:
  - {face: x_low, temperature: 1 keV}

tallies:
  probes: {points: [0.025, 0.075, 0.125], score: temperature}

time: {end: 10 ns, step: {first: 0.1 ps, growth: 1.05, max: 5 ps}}

imc:
  initial_temperature: 1 eV
  photons: 1e4
