# The magnetised shock tube of Brio and Wu (1988). profile.csv has the result.
title: Brio-Wu shock tube
physics: mhd

mesh:
  x: {edges: [-0.5, 0.5], cells: 400}
boundaries: {x: outflow}

time: {end: 0.1, cfl: 0.4}

mhd:
  gamma: 2
  reconstruction: weno5z    # or ppm, plm
  riemann: hlld             # or hllc, hll
  integrator: rk3           # or rk2
  initial:                  # the magnetic pressure is B^2/2
    density: "x < 0 ? 1 : 0.125"
    pressure: "x < 0 ? 1 : 0.1"
    magnetic_field: [0.75, "x < 0 ? 1 : -1", 0]
