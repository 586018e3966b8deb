# SPDX-License-Identifier: MIT

import json
from pathlib import Path

from spack.package import *
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Quintet(CMakePackage, CudaPackage, ROCmPackage):
    """A multi-physics executable on Kokkos and MPI, driven by YAML decks."""

    # The source is the repository that holds this recipe: a checkout, or Spack's own clone of it.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("MIT")

    version("main", branch="main")

    variant("openmp", default=True, description="Use OpenMP threads on the host")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")

    depends_on("cli11@2.1:")
    depends_on("fmt@9:")
    depends_on("hdf5@1.10.2: +mpi")
    depends_on("kokkos@4.6:4 cxxstd=20")
    depends_on("kokkos-kernels@4.6:4")
    depends_on("lapack")
    depends_on("libpng@1.6:")
    depends_on("mpi")
    depends_on("nlohmann-json@3.11:")
    depends_on("metis@5:")
    depends_on("pugixml@1.11:")
    depends_on("random123")
    depends_on("sleef@3.5:")
    depends_on("yaml-cpp@0.7:")
    depends_on("zlib-api")

    depends_on("googletest", type="test")
    depends_on("python@3.10:", type="test")
    depends_on("py-h5py", type="test")
    depends_on("py-numpy", type="test")
    depends_on("py-pyyaml", type="test")

    # Kokkos Kernels does not take its back ends from Kokkos, so both are told. It has no variant
    # for ROCm, and follows Kokkos there.
    for back_end in ("openmp", "cuda"):
        for state in "+~":
            depends_on(f"kokkos {state}{back_end}", when=f"{state}{back_end}")
            depends_on(f"kokkos-kernels {state}{back_end}", when=f"{state}{back_end}")
    depends_on("kokkos ~rocm", when="~rocm")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
        depends_on(f"kokkos-kernels cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
    for arch in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos +rocm amdgpu_target={arch}", when=f"+rocm amdgpu_target={arch}")
    depends_on("kokkos +wrapper", when="+cuda %gcc")
    # Kernels use std::array and other constexpr parts of the standard library.
    depends_on("kokkos +cuda_constexpr", when="+cuda")

    conflicts("cuda_arch=none", when="+cuda", msg="Set cuda_arch, for example cuda_arch=90")
    conflicts("amdgpu_target=none", when="+rocm", msg="Set amdgpu_target, for example gfx90a")
    conflicts("+cuda", when="+rocm", msg="Choose one kind of GPU")

    def cmake_args(self):
        args = [
            # Spack's compiler wrappers already select the target CPU.
            self.define("QUINTET_NATIVE", False),
            self.define("QUINTET_CCACHE", False),
            self.define("BUILD_TESTING", self.run_tests),
        ]
        if self.run_tests:
            args.append(self.define("Python3_EXECUTABLE", self.spec["python"].command.path))
        if self.spec.satisfies("+cuda"):
            args.append(self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx))
        if self.spec.satisfies("+rocm"):
            args.append(self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc))
        return args

    def check(self):
        with working_dir(self.build_directory):
            ctest("--output-on-failure", "--label-regex", "quick")

    def test_version(self):
        """The installed executable starts and finds its libraries."""
        assert "Quintet" in Executable(self.prefix.bin.quintet)("--version", output=str)

    def test_example(self):
        """An installed example finds the critical size of a slab."""
        deck = self.prefix.share.quintet.inputs.transport.join("sood_slab.yaml")
        Executable(self.prefix.bin.quintet)(deck, "-o", "slab.out", "--quiet")
        summary = json.loads(Path("slab.out/summary.json").read_text(encoding="utf-8"))
        assert abs(summary["results"]["k_eff"] - 1) < 1e-3
