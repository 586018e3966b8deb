# Seven hexagonal assemblies in a tank of water, as cells and surfaces. Only a sixth of the core is
# modelled: a wedge between two planes that are periodic by a rotation.
title: A hexagonal core
physics: mc

materials:
  fuel: {density: 10.4 g/cm3, atom_fractions: {U235: 0.2, U238: 0.8, O16: 2}}
  clad: {density: 6.5 g/cm3, atom_fractions: {Zr90: 1}}
  water: {density: 1 g/cm3, atom_fractions: {H1: 2, O16: 1}, thermal: c_H_in_H2O}
  iron: {density: 7.87 g/cm3, atom_fractions: {Fe56: 1}}

surfaces:
  pellet: {cylinder: {radius: 0.62}}
  tube: {cylinder: {radius: 0.68}}
  barrel: {cylinder: {radius: 15}}
  ring: {torus: {radius: 20, semi_axes: 2, center: [0, 0, 10]}}
  top: {z: 25}
  tank: {sphere: {radius: 45}, boundary: vacuum}
  middle: {z: 0, boundary: reflect}
  start: {y: 0, boundary: periodic}
  end: {plane: {normal: [sqrt(3), -1, 0], offset: 0}, boundary: periodic}

cells:
  # -a is the inside of the surface a, or the side behind a plane. A space means "and", | means
  # "or", and ~ means "not".
  pellet: {universe: P, material: fuel, region: -pellet}
  tube: {universe: P, material: clad, region: pellet -tube}
  coolant: {universe: P, material: water, region: tube}
  channel: {universe: W, material: water}
  assembly: {universe: A, fill: pins}
  # Cells that name no universe are the model itself.
  core: {fill: assemblies, region: start end middle -barrel -top}
  ring: {material: iron, region: start end -ring}
  reflector: {material: water, region: start end middle -tank ring ~(-barrel -top)}

lattices:
  pins:
    hexagonal: x            # rows along x
    pitch: [1.8]
    outer: W
    map: |
      P P P
      P P P P
      P P W P P
      P P P P
      P P P
  assemblies: {hexagonal: y, pitch: [9.2], outer: W, map: A A A A A A A}

tallies:
  cells: {by: region, score: [flux, absorption]}

mc:
  particles: 5000
  batches: {inactive: 10, active: 50}
