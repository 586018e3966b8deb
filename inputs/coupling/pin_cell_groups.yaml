# The cell of pin_cell.yaml, with the library that its run has written:
#   quintet pin_cell_groups.yaml define.library=$PWD/pin_cell.out/mgxs.h5
title: A pin cell in groups
physics: transport

define: {library: pin_cell.out/mgxs.h5}

mesh:
  x: &across {edges: [0, 0.63], cells: 48}
  y: *across
boundaries: {x: reflect, y: reflect}

materials:                  # each takes the data set that has its name
  fuel: {library: $library}
  clad: {library: $library}
  water: {library: $library}

regions:
  - {material: water}
  - {material: clad, cylinder: {radius: 0.475}}
  - {material: fuel, cylinder: {radius: 0.4096}}

transport:
  quadrature: {type: product, polar: 4, azimuthal: 8}
  tolerance: 1e-5
