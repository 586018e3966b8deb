"""Decks for the test package in tests/src/decay.cpp, and its exact answer."""

TRANSIENT = """
physics: decay
mesh: {x: {edges: [0, 7], cells: 7}, y: {edges: [0, 5], cells: 5}, z: {edges: [0, 4], cells: 4}}
time: {end: 1, step: 0.1}
"""

STEADY = """
physics: decay
mesh: {x: {edges: [0, 6], cells: 6}}
decay: {steady: true}
"""


def initial(x: float, y: float = 0, z: float = 0) -> float:
    return 1 + x + 10 * y + 100 * z
