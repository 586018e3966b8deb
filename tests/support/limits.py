"""Options for subprocess that run a command under one of the limits of `ulimit`."""

import os
import resource
from typing import Any


def limited(kind: int, value: int) -> dict[str, Any]:
    return {"preexec_fn": lambda: resource.setrlimit(kind, (value, value))}


def file_limit(size: int) -> dict[str, Any]:
    # Open MPI's shared memory is made of files too, and by default of larger ones than the limit.
    small = {"OMPI_MCA_btl": "self,tcp", "PMIX_MCA_gds": "hash"}
    return limited(resource.RLIMIT_FSIZE, size) | {"env": os.environ | small}
