# A collimated beam of fusion neutrons on an iron plate, and a ring of fission neutrons around it.
# The points behind the plate lie within the beam's cone and beside it.
title: A beam and a ring
physics: mc

materials:
  iron: {density: 7.87 g/cm3, atom_fractions: {Fe56: 1}}

regions:
  - {name: room, material: void, sphere: {radius: 100}}
  - {name: plate, material: iron, cylinder: {radius: 25, range: [0, 10]}}

sources:
  - name: beam
    position: {r: [0, 1], z: -50}             # a disc, evenly filled
    direction: {axis: z, cone: 5 deg}         # `direction: z` would be a parallel beam
    energy: {normal: {mean: 14.1 MeV, sigma: 0.2 MeV}}
    birth_time: [0, 10 ns]                    # the pulse that the time bins see
    rate: 1e8
  - name: ring
    position: {r: 40, z: 5}
    energy: {watt: {a: 0.988 MeV, b: 2.249 / MeV}}
    rate: 1e8

tallies:
  behind: {points: [[0, 0, 40], [20, 0, 40]]}
  arrival: {sphere: {center: [0, 0, 40], radius: 5}, time: [0, 20 ns, 30 ns, 50 ns, 100 ns]}

mc:
  particles: 10000
  batches: {active: 50}
