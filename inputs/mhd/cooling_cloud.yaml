# A dense cloud in a hot wind. The gas that mixes in its wake cools by a tabulated curve.
title: A cloud in a hot wind, with a tabulated cooling curve
physics: mhd

tables:                     # each is a function in every expression of the deck
  curve: {file: data/cooling_curve.csv, interpolation: log}   # a made-up curve, of kelvin
  wind: {arguments: [0, 0.5, 1], values: [0, 2, 3]}           # linear; the end values hold beyond

define:
  kelvin: temperature * 7.27e5      # the temperature of the gas is pressure over density

mesh:
  x: {edges: [-3, 13], cells: 256}
  y: {edges: [-4, 4], cells: 128}
boundaries:
  x_low: {type: inflow, density: 1, velocity: [wind(t), 0, 0]}
time: {end: 2}

output:
  fields: [density, temperature]
  derived: {mach: sqrt(velocity_x^2 + velocity_y^2) / sqrt(5 / 3 * temperature)}

mhd:
  cooling: "kelvin > 1.5e4 ? 1.8e20 * density^2 * curve(kelvin) : 0"
  initial:
    density: "x^2 + y^2 < 1 ? 100 : 1"
    pressure: 2.75
