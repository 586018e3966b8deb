"""A sound little deck for each package, which tests spoil with overrides."""

SLAB = """
    physics: transport
    mesh: {x: {edges: [0, 10], cells: 20}}
    materials: {m: {total: [1], scatter: [[0.5]], speed: [1]}, a: {total: [5]}, b: {total: [2]}}
    regions: [{material: m}]
    sources: [{rate: 1}]
    mc: {particles: 100, batches: {active: 2}}
"""
SOLID = """
    physics: mc
    materials: {m: {total: [1]}, a: {total: [5]}, b: {total: [2]}}
    sources: {rate: 1}
"""
FOAM = """
    physics: imc
    mesh: {x: {edges: [0, 0.25], cells: 10}}
    materials: {foam: {density: 1, specific_heat: 1e16, absorption: 1}}
    sources: [{face: x_low, temperature: 1 keV}]
    time: {end: 40 ps, step: 20 ps}
    imc: {initial_temperature: 10 eV, photons: 1000}
"""
PLASMA = """
    physics: pic
    mesh: {x: {edges: [0, 8 um], cells: 200}}
    time: {end: 5 fs}
    pic:
      lasers: {face: x_low, wavelength: 0.8 um, a0: 0.5, duration_fwhm: 4 fs}
      species: {e: {particle: electron, number_density: "x > 2 um ? 1e25 : 0", per_cell: [2]}}
"""
GAS = """
    physics: mhd
    mesh: {x: {edges: [0, 1], cells: 32}}
    time: {steps: 3}
    mhd:
      units: {length: 1 cm, time: 1 ns, density: 1 g/cm3}
      initial: {density: 1, pressure: 1, magnetic_field: [1e-9, 0, 0]}
"""
RADIATION = (
    "physics=[mhd, imc]",
    "materials={gas: {specific_heat: 10, absorption: 1}}",
    "imc.photons=100",
)
# Two triangles of the unit square's lower left and upper right corners, far apart.
