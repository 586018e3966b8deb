"""What the sources and weight windows of an OpenMC model become in a deck."""

import h5py
import numpy as np
import yaml

import harness
from harness import needs_library

MODEL = """<model>
  <materials><material id="7"><density value="0.01" units="atom/b-cm"/>
    <nuclide name="H1" ao="1"/></material></materials>
  <geometry><surface id="1" type="sphere" coeffs="0 0 0 9" boundary="vacuum"/>
    <cell id="3" material="7" region="-1"/></geometry>
  <settings><run_mode>fixed source</run_mode><particles>50</particles><batches>2</batches>
    <mesh id="1"><dimension>2 1 2</dimension><lower_left>0 0 0</lower_left>
      <upper_right>2 1 2</upper_right></mesh>
    <mesh id="2" type="spherical"><r_grid>0 1 2</r_grid><phi_grid>0 1</phi_grid>
      <theta_grid>0 1.0471975511965976 3.141592653589793</theta_grid></mesh>
    {}
  </settings>
</model>"""
WINDOWS = """<weight_windows id="1"><mesh>{}</mesh><particle_type>neutron</particle_type>
  <energy_bounds>0 1e3 1e6</energy_bounds><lower_ww_bounds>1 2 3 4 5 6 7 -1</lower_ww_bounds>
  <upper_ww_bounds>4 8 12 16 20 24 28 -1</upper_ww_bounds></weight_windows>"""


@needs_library
class Import(harness.TestCase):
    def deck(self, settings):
        """Runs the model too, which shows that the deck is valid."""
        model = self.write("model.xml", MODEL.format(settings))
        self.assertEqual(self.run_deck(model).results["lost_particles"], 0)
        return yaml.safe_load(self.quintet("import", model).stdout)

    def source(self, children):
        return self.deck(f"<source>{children}</source>")["sources"][0]

    def test_the_default_is_a_fission_spectrum_at_the_origin(self):
        (source,) = self.deck("")["sources"]
        self.assertEqual(source["position"], {"x": 0, "y": 0, "z": 0})
        self.assertEqual(source["energy"], {"watt": {"a": "0.988 MeV", "b": "2.249 / MeV"}})

    def test_a_mixture_weighs_tables_by_their_integrals(self):
        energy = self.source("""<energy type="mixture">
          <pair probability="2"><dist type="discrete" parameters="9 5 9 1 2 3"/></pair>
          <pair probability="1"><dist type="mixture">
            <pair probability="3"><dist type="tabular" parameters="1 3 7 2 1"/></pair>
            <pair probability="1"><dist type="muir" parameters="100 4 2"/></pair></dist></pair>
          <pair probability="1"><dist type="tabular" interpolation="linear-linear"
            parameters="1 2 2 4 0 2 1 1"/></pair></energy>
          <constraints><energy_bounds>1 200</energy_bounds></constraints>""")["energy"]
        parts = [
            {"weight": 12, "lines": [5, 9], "weights": [2, 4]},
            {"weight": 24, "edges": [1, 3, 7], "weights": [4, 4]},
            {"weight": 1, "normal": {"mean": 100, "sigma": 10}},
            {"weight": 1, "points": [1, 2], "weights": [0, 2]},
            {"weight": 2, "points": [2, 4], "weights": [1, 1]},
        ]
        self.assertEqual(energy, {"mixture": parts, "between": [1, 200]})

    def test_a_uniform_radius_is_not_uniform_in_area(self):
        source = self.source("""<space type="cylindrical" origin="1 0 0">
          <r><type>uniform</type><parameters>0 2</parameters></r></space>
          <angle type="mu-phi" reference_uvw="0 1 0"/><time type="uniform" parameters="0 2"/>
          <domain_type>material</domain_type><domain_ids>7</domain_ids>""")
        position = {"r": {"edges": [0, 2]}, "phi": 0, "z": 0, "center": [1, 0, 0]}
        self.assertEqual(source["position"], position)
        direction = {"axis": [0, 1, 0], "mu": [-1, 1], "phi_zero": [1, 0, 0]}
        self.assertEqual(source["direction"], direction)
        self.assertEqual(source["birth_time"], [0, 2])
        self.assertEqual(len(source["only"]["materials"]), 1)

    def test_the_cells_of_meshes_are_put_in_the_order_of_a_deck(self):
        space = '<space type="mesh" mesh_id="{}" volume_normalized="{}" strengths="1 2 3 4"/>'
        self.assertEqual(self.source(space.format(1, "false"))["position"]["weights"], [1, 3, 2, 4])
        weights = self.source(space.format(2, "true"))["position"]["weights"]
        np.testing.assert_allclose(np.array(weights, float), [4.5, 0.5, 42, 7])
        elements = "".join(f'<source strength="{strength}"/>' for strength in (0, 1, 3, 0))
        sources = self.deck(f'<source type="mesh" mesh="1" strength="8">{elements}</source>')
        cells = [(one["rate"], one["position"]["mesh"]["x"]) for one in sources["sources"]]
        self.assertEqual(cells, [(2, [1, 2]), (6, [0, 1])])

    def test_weight_windows(self):
        windows = self.deck(WINDOWS.format(1))["mc"]["weight_windows"]
        self.assertEqual(windows["table"], [1, 5, 0, 3, 7, 0, 2, 6, 0, 4, 0, 0])
        self.assertEqual(windows["upper_ratio"], 4)
        with h5py.File(self.folder / "windows.h5", "w") as file:
            mesh = {"type": np.bytes_("regular"), "dimension": [2, 1, 2]}
            mesh |= {"lower_left": [0, 0, 0], "upper_right": [2, 1, 2]}
            file.create_group("meshes/mesh 4").update(mesh)
            lower = np.array([[1, 2, 3, 4], [5, 6, 7, -1]])
            own = {"mesh": 4, "particle_type": np.bytes_("neutron"), "energy_bounds": [0, 1e3, 1e6]}
            own |= {"lower_ww_bounds": lower, "upper_ww_bounds": 4 * lower}
            own |= {"survival_ratio": 3, "max_split": 10}
            file.create_group("weight_windows/weight_windows_1").update(own)
        named = "<weight_windows_file>windows.h5</weight_windows_file>"
        switch = "<weight_windows_on>{}</weight_windows_on>"
        self.assertEqual(self.deck(named + switch.format("true"))["mc"]["weight_windows"], windows)
        off = self.deck(WINDOWS.format(2) + switch.format("false"))
        self.assertNotIn("weight_windows", off["mc"])

    def test_what_is_not_supported_is_named(self):
        for settings, message in (
            ('<source particle="photon"/>', "a source of photons"),
            ('<source library="a.so"/>', "'compiled'"),
            ('<source><time type="maxwell" parameters="1"/></source>', "except of energy"),
            ('<source><energy type="legendre" parameters="1"/></source>', "'legendre'"),
            ('<source><space type="fission" parameters="0 0 0 1 1 1"/></source>', "fissile"),
            ('<source><space type="point" parameters="10 0 0"/></source>', "fewer than 1 in"),
            ('<source type="mesh" mesh="1" fissionable="true"/>', "whole mesh source"),
            ("<surf_source_read/>", "surface_source.h5"),
            (WINDOWS.format(2), "neither regular nor rectilinear"),
            (2 * WINDOWS.format(1), "several sets"),
            ("<weight_window_generators/>", "generation of weight windows"),
        ):
            with self.subTest(settings):
                model = self.write("model.xml", MODEL.format(settings))
                self.assertIn(message, " ".join(self.run_deck(model, status=2).stderr.split()))


if __name__ == "__main__":
    harness.main()
