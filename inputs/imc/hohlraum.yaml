# A box with a window and a ball in 3D, heated by a pulse through the window and by a beam that is
# stopped in its far wall. The wall's opacity and specific heat are tables.
title: A small hohlraum
physics: imc

mesh:                        # a quarter of the box; the wall's cells widen outwards
  x: {edges: [0, 0.1, 0.11], cells: [10, 5], ratio: [1, 2]}
  y: {edges: [0, 0.1, 0.11], cells: [10, 5], ratio: [1, 2]}
  z: {edges: [0, 0.3, 0.31], cells: [30, 5], ratio: [1, 2]}
boundaries: {x: [reflect, vacuum], y: [reflect, vacuum]}

materials:
  wall:
    density: 19.3
    specific_heat: {temperatures: [10 eV, 300 eV], values: [5e13, 3e14]}
    absorption:              # cm2/g, by temperature and then by density
      temperatures: [30 eV, 100 eV, 300 eV]
      densities: [1, 20]
      values: [900, 1500, 300, 500, 60, 100]
      per_mass: true
  ball: {density: 0.1, specific_heat: 1e15, absorption: 500 * density, scattering: 0.4 * density, temperature: 20 eV}

regions:
  - {material: wall}
  - {material: void, box: {x: [0, 0.1], y: [0, 0.1], z: [0, 0.3]}}
  - {name: target, material: ball, sphere: {center: [0, 0, 0.15], radius: 0.04}}

sources:
  - face: z_low
    cylinder: {radius: 0.08}
    temperature: 250 eV * min(1, t / 0.5 ns)
  - {box: {x: [0, 0.02], y: [0, 0.02], z: [0.3, 0.301]}, power: 10 GW, into: material, time: [1 ns, 2 ns]}

tallies:
  mean: {by: material, score: [temperature, radiation_temperature], average: true}
  escape: {score: leakage, time: {from: 0, to: 3 ns, bins: 15}}
  exposure: {sphere: {center: [0, 0, 0.15], radius: 0.04}, score: flux, average: true}

time: {end: 3 ns, step: 20 ps}
output: {every: 1 ns}

imc:
  initial_temperature: 10 eV
  photons: 5e4
  subcells: false            # the wall is graded by hand
