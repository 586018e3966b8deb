# Hot material in an infinite medium shares its energy with radiation, whose spectrum becomes Planck's.
title: Relaxation to equilibrium
physics: imc

mesh: {}

materials:
  gas:
    density: 0.01 g/cm3
    specific_heat: 1e16 erg/g/keV
    absorption: 30 * (1 - exp(-E / T)) / (E^3 * sqrt(T))  # free-free; E and T are in keV

tallies:
  spectrum: {energy: groups, score: radiation_energy}

time: {end: 30 ns, step: {first: 0.1 ps, growth: 1.1, max: 0.1 ns}}

imc:
  groups: {from: 0.05, to: 10, bins: 12, spacing: log}
  initial_temperature: 1 keV
  initial_radiation_temperature: 0 keV
  photons: 2e4
