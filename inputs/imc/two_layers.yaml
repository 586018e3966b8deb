# Hard photons cross a thin layer and heat a thick one behind it (Densmore, Thompson and Urbatsch,
# J. Comput. Phys. 231, 6924, 2012).
title: Two layers in groups
physics: imc

mesh:
  x: {edges: [0, 2, 3], cells: [100, 200]}
boundaries: {x: [vacuum, reflect]}

materials:
  thin: {density: 1, specific_heat: 1e15, absorption: 10 / (sqrt(T) * E^3)}
  thick: {density: 1, specific_heat: 1e15, absorption: 1000 / (sqrt(T) * E^3)}

regions:
  - {material: thin}
  - {material: thick, box: {x: [2, 3]}}

sources:
  - {face: x_low, temperature: 1 keV}

tallies:
  returned: {score: leakage, energy: groups}  # the spectrum that comes back out
  heat: {by: material, score: material_energy}

time: {end: 1 ns, step: 5 ps}

imc:
  groups: {from: 1 eV, to: 100 keV, bins: 50, spacing: log}
  initial_temperature: 1 eV
  photons: 2e4
