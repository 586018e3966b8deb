"""A small multigroup library in OpenMC's format."""

import io

import h5py
import numpy as np


def library_bytes():
    """One fissile material of two groups, with linear anisotropy and two delayed families."""
    data = io.BytesIO()
    with h5py.File(data, "w") as file:
        file.attrs.update(filetype=np.bytes_("mgxs"), version=[1, 0])
        file.attrs.update(energy_groups=2, delayed_groups=2)
        file.attrs["group structure"] = [0, 0.625, 2e7]
        fuel = file.create_group("fuel")
        fuel.attrs.update(fissionable=1, order=1, representation=np.bytes_("isotropic"))
        fuel.attrs.update(scatter_format=np.bytes_("legendre"))
        fuel.attrs.update(scatter_shape=np.bytes_("[G][G'][Order]"))
        fuel["kTs/294K"] = 0.0253
        sections = {
            "total": [0.3, 1.0],
            "absorption": [0.03, 0.2],
            "fission": [0.01, 0.1],
            "nu-fission": [0.025, 0.24],
            "chi": [1.0, 0.0],
            "beta": [0.002, 0.004],
            "decay-rate": [0.03, 0.4],
            "inverse-velocity": [1e-7, 4e-6],
            "scatter_data/g_min": [1, 2],
            "scatter_data/g_max": [2, 2],
            "scatter_data/scatter_matrix": [0.25, 0.05, 0.02, 0.001, 0.8, 0.1],
        }
        for name, values in sections.items():
            fuel[f"294K/{name}"] = values
    return data.getvalue()
