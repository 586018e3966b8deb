"""Shields with holes, slits and bends, as decks."""


def wall(depth, width, gaps, material, **sections):
    """A wall between a room of 10 cm that holds the source, and another that is the tally."""
    side = [-width, width]
    return {
        "physics": ["transport", "mc"],
        "domain": {"box": {"x": [0, depth + 20], "y": side, "z": side}},
        "materials": {"wall": material},
        "regions": [
            {"material": "wall"},
            *gaps,
            {"material": "void", "box": {"x": [0, 10]}},
            {"material": "void", "box": {"x": [depth + 10, depth + 20]}},
        ],
        "sources": {"box": {"x": [0, 10]}, "rate_density": 1},
        "tallies": {"behind": {"box": {"x": [depth + 10, depth + 20]}}},
        "mc": {"fields": False},
    } | sections


def void(**shape):
    return {"material": "void", **shape}


GREY = {"total": [0.6], "scatter": [[0.3]]}
OBLIQUE_SLIT = [
    void(half_space={"point": [25, 0.5, 0], "normal": [-0.3, 1, 0]}),
    {"material": "wall", "half_space": {"point": [25, -0.5, 0], "normal": [-0.3, 1, 0]}},
]
RING = [
    void(cylinder={"axis": "x", "center": [1, 2], "radius": 6}),
    {"material": "wall", "cylinder": {"axis": "x", "center": [1, 2], "radius": 5}},
]
DOGLEG = [
    void(box={"x": [10, 27], "y": [-8, -4], "z": [-2, 2]}),
    void(box={"x": [23, 27], "y": [-8, 8], "z": [-2, 2]}),
    void(box={"x": [23, 40], "y": [4, 8], "z": [-2, 2]}),
]
# Two bends in 30 mean free paths. The search for ducts happens to start in the second bend.
THICK_DOGLEG = {
    "physics": ["transport", "mc"],
    "domain": {"box": {"x": [0, 120], "y": [-50, 50], "z": [-40, 40]}},
    "materials": {"wall": {"total": [0.3], "scatter": [[0.21]]}},
    "regions": [
        {"material": "wall"},
        void(box={"x": [10, 62], "y": [-22, -18], "z": [-2, 2]}),
        void(box={"x": [58, 62], "y": [-22, 22], "z": [-2, 2]}),
        void(box={"x": [58, 110], "y": [18, 22], "z": [-2, 2]}),
        void(box={"x": [0, 10]}),
        void(box={"x": [110, 120]}),
    ],
    "sources": {"box": {"x": [0, 10]}, "rate_density": 1},
    "tallies": {"behind": {"box": {"x": [110, 120]}}},
    "mc": {"fields": False},
}
HOLE = {
    "physics": ["transport", "mc"],
    "domain": {"box": {"x": [0, 170], "y": [0, 150], "z": [0, 150]}},
    "boundaries": {"y": ["reflect", "vacuum"], "z": ["reflect", "vacuum"]},
    "materials": {"wall": {"total": [0.15], "scatter": [[0.09]]}},
    "regions": [
        void(),
        {"material": "wall", "box": {"x": [10, 160]}},
        void(box={"x": [10, 160], "y": [0, 2], "z": [0, 2]}),
    ],
    "sources": {"box": {"x": [0, 10]}, "rate": 1e12},
    "tallies": {"behind": {"box": {"x": [160, 170]}}},
    "mc": {"target": {"tally": "behind", "relative_error": 0.05}, "fields": False},
}
THICK_SLAB = {
    "physics": ["transport", "mc"],
    "mesh": {"x": {"edges": [0, 10, 250], "cells": [20, 480]}},
    "boundaries": {"x": ["reflect", "vacuum"]},
    "materials": {"wall": {"total": [0.25, 0.6], "scatter": [[0.2, 0.04], [0, 0.59]]}},
    "sources": {"box": {"x": [0, 10]}, "rate": [1e12, 0]},
    "tallies": {"dose": {"box": {"x": [245, 250]}, "average": True, "response": [400, 10]}},
}
