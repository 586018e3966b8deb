# Lets `spack repo add` find the recipe when it is given this repository's git URL.
repo_index:
  paths:
    - spack/spack_repo/quintet
