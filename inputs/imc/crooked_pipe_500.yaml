# The Crooked Pipe with a hotter drive and more opaque walls (Gentile, J. Comput. Phys. 172, 543, 2001).
include: [crooked_pipe.yaml]
title: Crooked Pipe at 500 eV

define: {drive: 500 eV, wall_opacity: 2000}
time: {end: 1 us}
imc: {subcells: false}  # the mesh is graded by hand
