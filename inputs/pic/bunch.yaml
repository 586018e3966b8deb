# A bunch starts with its own relativistic fields, and its space charge slowly spreads it.
title: A 100 pC, 10 MeV bunch in a conducting pipe
physics: pic

define: {r2: x^2 + y^2 + z^2}

mesh:
  x: &side {edges: [-24 um, 24 um], cells: 48}
  y: *side
  z: *side
boundaries: {x: conductor, y: conductor, z: conductor}

time: {steps: 100}

output: {fields: [electric_field], species: bunch}

pic:
  window: {axis: z}
  pusher: vay # keeps the near balance of E and v x B
  species:
    bunch: # with `neutralised: true` it would leave an opposite charge behind
      particle: electron
      number_density: "r2 < (10 um)^2 ? 1.5e24 * exp(-r2 / (3 um)^2 / 2) : 0"
      per_cell: [1, 1, 1]
      momentum: [0, 0, 20]
