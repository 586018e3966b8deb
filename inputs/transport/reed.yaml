# Reed's problem (Nucl. Sci. Eng. 46, 1971): a strong absorber, a void and a scatterer side by side.
title: Reed's problem
physics: transport

mesh:
  x: {edges: [0, 2, 3, 5, 6, 8], cells: [1000, 500, 20, 200, 200]}
boundaries: {x: [reflect, vacuum]}

materials:
  black: {total: [50]}
  absorber: {total: [5]}
  scatterer: {total: [1], scatter: [[0.9]]}

regions:                    # `void` needs no definition
  - {material: black, box: {x: [0, 2]}}
  - {material: absorber, box: {x: [2, 3]}}
  - {material: void, box: {x: [3, 5]}}
  - {material: scatterer, box: {x: [5, 8]}}

sources:
  - {box: {x: [0, 2]}, rate_density: [50]}
  - {box: {x: [5, 6]}, rate_density: [1]}

tallies:                    # a tally may have a mesh of its own
  profile: {mesh: {x: {edges: [0, 8], cells: 80}}, average: true, score: flux}

transport:
  mode: fixed_source
  quadrature: {type: double_gauss, order: 32}
