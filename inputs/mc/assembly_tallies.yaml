# Tallies that combine places, nuclides and energies, in a reflected lattice of nine pins.
# docs/mc-tallies.md lists the keys, and the order of a result's axes.
title: Tallies in a small assembly
physics: mc

materials:
  uo2: {density: 10.3 g/cm3, atom_fractions: {U235: 0.031, U238: 0.969, O16: 2}}
  water: {density: 1 g/cm3, atom_fractions: {H1: 2, O16: 1}, thermal: c_H_in_H2O}

surfaces:
  rod: {cylinder: {axis: z, radius: 0.41}}
  west: {x: -1.89, boundary: reflect}
  east: {x: 1.89, boundary: reflect}
  south: {y: -1.89, boundary: reflect}
  north: {y: 1.89, boundary: reflect}
cells:
  fuel: {region: -rod, material: uo2, universe: pin}
  coolant: {region: rod, material: water, universe: pin}
  pool: {material: water, universe: hole}
  assembly: {region: west -east south -north, fill: grid}
lattices:
  grid: {pitch: [1.26, 1.26], corner: [-1.89, -1.89], map: [pin pin pin, pin hole pin, pin pin pin]}

tallies:
  # A bin for each copy of a cell.
  pin_power: {instances: fuel, score: kappa_fission}
  # The rates that a depletion calculation needs. A name with a comma needs quotes.
  rates: {material: uo2, nuclides: [U235, U238], score: [fission, "(n,gamma)", "(n,2n)"]}
  # Places combine: this is the water within a box, and its mean flux in two groups.
  corner: {material: water, box: {x: [0.63, 1.89], y: [0.63, 1.89]}, energy: [0, 0.625, 20 MeV], average: true}
  # Rings about one pin, which show the capture at its rim.
  rim:
    mesh: {coordinates: cylindrical, center: [1.26, 0, 0], r: {edges: [0, 0.41], cells: 10}}
    nuclides: U238
    score: (n,gamma)
    average: true
  # Fast neutrons stream out of the rods, and thermal ones into them.
  rods: {surface: rod, score: current, partial: true, energy: [0, 0.625, 20 MeV]}
  # The scattering matrix of water, with its P1 moment.
  matrix: {material: water, energy: &groups [0, 0.625, 20 MeV], energy_out: *groups, legendre: 1, score: nu_scatter}

mc:
  particles: 5000
  batches: {inactive: 5, active: 40}
