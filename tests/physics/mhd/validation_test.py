"""The long benchmarks. Each prints the figures that docs/verification.md gives."""

import numpy as np

import cases
import harness
from cases import MhdCase, read_fields


class Validation(MhdCase):
    def example(self, name, *overrides, **options):
        return super().example(name, *overrides, "checkpoint.at_end=false", threads=2, **options)

    def test_linear_waves(self):
        self.check_waves(1, (16, 32, 64, 128, 256), 1.1)
        self.check_waves(3, (16, 32, 64), 1.5)

    def test_circularly_polarised_alfven_wave(self):
        errors = []
        for cells in (16, 32, 64):
            fields = read_fields(
                self.example(
                    "alfven_wave",
                    f"define.n={cells}",
                    "mhd.sound_speed=null",
                    "mhd.initial.pressure=0.1",
                )
            )
            x, y, _ = fields.centres
            errors.append(
                abs(
                    fields["magnetic_field_z"] - 0.1 * np.cos(2 * np.pi * (x + 2 * y) / 5**0.5)
                ).mean()
            )
        print("\nAlfven wave, mean error in Bz:", errors)
        self.assertGreater(-np.diff(np.log2(errors)).max(), 2)

    def test_field_loop(self):
        run = self.example("field_loop")
        energy = run.history["magnetic_energy"]
        along_z = run.tally("energy", "along_z")[0] / energy[-1]
        print(
            f"\nfield loop: energy {energy[0]:.5g} to {energy[-1]:.5g}, of which Bz {along_z:.2g}"
        )
        self.assertGreater(energy[-1], 0.9 * energy[0])
        self.assertLessEqual(max(energy), energy[0])
        self.assertLess(along_z, 1e-3)

    def test_orszag_tang(self):
        run = self.example("orszag_tang", "time.end=1", "output.every=1")
        density = read_fields(run)["density"]
        print("\nOrszag-Tang:", run.results, "largest div B", max(run.history["div_b"]))
        np.testing.assert_array_equal(density, density[:, ::-1, ::-1])
        self.assert_conserved(run)
        self.assertEqual(run.results["floored_cells"], 0)

    def test_rotor_with_and_without_refinement(self):
        refined = self.example("rotor")
        fine = self.example("rotor", "define.n=256", "mesh.refine=null")
        for name in ("kinetic_energy", "magnetic_energy"):
            values = [run.history[name][-1] for run in (refined, fine)]
            print(f"\nrotor, {name}:", values)
            self.assertAlmostEqual(values[0] / values[1], 1, delta=1e-3)
        print("largest div B:", [max(run.history["div_b"]) for run in (refined, fine)])
        self.assertLess(max(refined.history["div_b"]), 1.5 * max(fine.history["div_b"]))
        density = read_fields(fine)["density"]
        np.testing.assert_array_equal(density, density[:, ::-1, ::-1])

    def test_kelvin_helmholtz_grows_at_the_linear_rate(self):
        # Michalke (1964): the layer U tanh(y / a) grows at 0.1897 U / a where k a = 0.4446.
        width = 0.4446 / (4 * np.pi)
        seed = "1e-5 * sin(4 * pi * x) * exp(-((y - 0.25) / 0.1)^2)"
        profile = f"tanh((abs(y - 0.5) - 0.25) / {width})"
        run = self.example(
            "kelvin_helmholtz",
            "mhd.initial={density: 1, pressure: 100, scalars: {dye: w}, "
            f"velocity: ['0.5 * {profile}', {seed}, 0]}}",
            "mesh.x={edges: [0, 0.5], cells: 64}",
            "time.end=2.5",
        )
        time, energy = (
            np.array(run.history["time"]),
            np.array(run.history["growth.transverse_energy"]),
        )
        rate = np.polyfit(time[time > 1.5], np.log(energy[time > 1.5]), 1)[0] / 2
        print(f"\nKelvin-Helmholtz: rate {rate:.4f}, theory {0.1897 * 0.5 / width:.4f}")
        self.assertAlmostEqual(rate / (0.1897 * 0.5 / width), 1, delta=0.02)
        self.assert_conserved(run, ("mass", "total_energy", "growth.dye_mass"))

    def test_sedov(self):
        run = self.example("sedov", "output={}")
        fields, exact = read_fields(run), 1.032777 * 0.05**0.4
        radius, density = np.linalg.norm(fields.centres, axis=0), fields["density"]
        peak = radius.flat[density.argmax()]
        # The sphere with the volume inside the front, where the density is halfway to its peak.
        inside = (radius < peak) | (density > (density.max() + 1) / 2)
        front = np.cbrt(6 / np.pi * fields.volumes[inside].sum())
        along = cases.shock_radii(fields, [(1, 0, 0), (1, 1, 0), (1, 1, 1)])
        print(f"\nSedov, over the exact radius: peak {peak / exact:.4f}, front {front / exact:.4f}")
        print("the front along an axis and the two diagonals:", along / exact, run.results)
        np.testing.assert_allclose([peak, front], exact, rtol=0.02)

    def test_low_beta_blasts(self):
        cube = (
            "define.n=64",
            "mesh.z={edges: [-0.5, 0.5], cells: n}",
            "boundaries.z=periodic",
            "mhd.initial.pressure='x^2 + y^2 + z^2 < 0.1^2 ? 1000 : 0.1'",
        )
        oblique = ["mhd.initial.magnetic_field=[100 / sqrt(8 * pi), 100 / sqrt(8 * pi), 0]"]
        refined = ("define.n=64", "mesh.block=16", "mesh.refine={levels: 2, fields: pressure}")
        for name, overrides in {
            "2D": (),
            "oblique": oblique,
            "refined": refined,
            "3D": cube,
        }.items():
            run = self.example("blast", *overrides)
            results, energy = run.results, run.history["total_energy"][0]
            print(
                f"\nblast, {name}: floors add {results['floor_energy'] / energy:.2g};",
                results,
            )
            self.assert_conserved(run)
            self.assertEqual(results["floor_mass"], 0)
            self.assertLess(results["floor_energy"], 1e-4 * energy)


if __name__ == "__main__":
    harness.main()
