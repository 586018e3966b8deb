<?xml version="1.0"?>
<!-- A model in OpenMC's own format: three by three fuel pins around a water hole, reflected on all
     sides. `quintet run inputs/mc/openmc_assembly` runs it as it is, and writes statepoint.60.h5 for
     OpenMC's Python package. `quintet import inputs/mc/openmc_assembly` prints the equivalent deck. -->
<model>
  <materials>
    <material id="1" name="UO2">
      <density value="10.3" units="g/cm3"/>
      <nuclide name="U235" ao="0.031"/>
      <nuclide name="U238" ao="0.969"/>
      <nuclide name="O16" ao="2"/>
    </material>
    <material id="2" name="water">
      <density value="1000" units="kg/m3"/>
      <nuclide name="H1" wo="0.1119"/>
      <nuclide name="O16" wo="0.8881"/>
      <sab name="c_H_in_H2O"/>
    </material>
  </materials>
  <geometry>
    <surface id="1" type="z-cylinder" coeffs="0 0 0.41"/>
    <surface id="2" type="x-plane" coeffs="-1.89" boundary="reflective"/>
    <surface id="3" type="x-plane" coeffs="1.89" boundary="reflective"/>
    <surface id="4" type="y-plane" coeffs="-1.89" boundary="reflective"/>
    <surface id="5" type="y-plane" coeffs="1.89" boundary="reflective"/>
    <cell id="1" name="fuel" universe="1" material="1" region="-1"/>
    <cell id="2" name="moderator" universe="1" material="2" region="1"/>
    <cell id="3" name="water hole" universe="2" material="2"/>
    <lattice id="10" dimension="3 3" lower_left="-1.89 -1.89" pitch="1.26 1.26">
      <universes>
        1 1 1
        1 2 1
        1 1 1
      </universes>
    </lattice>
    <!-- Universe 3 fills nothing, so it is the root. -->
    <cell id="4" universe="3" fill="10" region="2 -3 4 -5"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>5000</particles>
    <batches>60</batches>
    <inactive>10</inactive>
    <source>
      <space type="box" parameters="-1.89 -1.89 -1 1.89 1.89 1"/>
    </source>
  </settings>
  <tallies>
    <filter id="1" type="distribcell" bins="1"/>
    <filter id="2" type="energy" bins="0 0.625 2e7"/>
    <filter id="3" type="material" bins="1 2"/>
    <tally id="1" name="pin powers">
      <filters>1</filters>
      <scores>fission</scores>
    </tally>
    <tally id="2" name="reaction rates">
      <filters>2 3</filters>
      <nuclides>U235 U238 total</nuclides>
      <scores>absorption (n,gamma) nu-fission</scores>
    </tally>
  </tallies>
</model>
