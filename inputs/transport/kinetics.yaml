# A critical sphere in a reflector is given half a dollar of reactivity for a second. The power in
# history.csv shows the prompt jump and then the rise on delayed neutrons. The data are made up.
title: A reactivity step with delayed neutrons
physics: transport

mesh:
  x: &axis {edges: [0, 30], cells: 10}
  y: *axis
  z: *axis
boundaries: {x: [reflect, vacuum], y: [reflect, vacuum], z: [reflect, vacuum]}

materials:
  core:
    total: [0.22, 1.04]
    scatter: [[0.19, 0.023], [0, 0.88]]
    nu_fission: [0.009, 0.29]
    chi: [1, 0]
    speed: [1e7 cm/s, 2200 m/s]
    delayed:
      - {fraction: 0.0025, decay_constant: 0.03}
      - {fraction: 0.004, decay_constant: 0.4}
  reflector:
    total: [0.25, 1.64]
    scatter: [[0.193, 0.056], [0, 1.62]]

regions:
  - {material: reflector}
  - {material: core, sphere: {radius: 18}}

time: {end: 1 s, step: {first: 1 ms, growth: 1.3, max: 0.1 s}}

checkpoint: {wall_interval: 5 min}

transport:
  mode: transient
  quadrature: {order: 4}
  initial: critical
  reactivity: 0.5 * 0.0065  # may depend on t
