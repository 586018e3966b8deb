# A plutonium slab with linearly anisotropic scattering, exactly critical: problem 32 of Sood,
# Forster and Parsons (LA-13511).
title: Sood's slab PUa-1-1-SL
physics: transport

mesh:
  x: {edges: [0, 0.77032], cells: 200}
boundaries: {x: [reflect, vacuum]}

materials:
  plutonium:
    total: [1]
    scatter: [[0.733333]]
    anisotropy: [[[0.2]]]   # the P1 matrix; P2 and higher would follow
    nu: 2.5
    fission: [0.266667]
    chi: [1]
    energy_per_fission: 200 MeV

regions: [{material: plutonium}]

tallies:
  shape: {points: [[0], [0.4], [0.77032]], score: flux}

transport:
  mode: eigenvalue
  quadrature: {type: double_gauss, order: 32}
  power: 1 W                # per cm2 of the half slab
  tolerance: 1e-8
