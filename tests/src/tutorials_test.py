"""Each tutorial's commands run, and print the tables that it shows with rounded numbers."""

import csv
import os
import re
import subprocess
from pathlib import Path

import harness

BLOCKS = re.compile(r"(?:Save this as `(.*?)`:\n\n)?```(\w+)\n((?s:.*?))```")


class Tutorials(harness.TestCase):
    def assert_table(self, printed, shown, is_noisy):
        printed, shown = (list(csv.DictReader(text.splitlines())) for text in (printed, shown))
        self.assertEqual([list(row) for row in printed], [list(row) for row in shown])
        for actual, expected in zip(printed, shown, strict=True):
            for column, text in expected.items():
                if actual[column] == text:
                    continue
                slack = 10.0 ** -len(text.partition(".")[2]) if "." in text else 0
                if is_noisy:  # another CPU may round its way to other histories
                    slack = float(text) * (0.3 if column.endswith("sigma") else 0.02)
                self.assertAlmostEqual(float(actual[column]), float(text), delta=slack, msg=column)

    def test_each(self):
        path = f"{Path(harness.EXECUTABLE).parent}{os.pathsep}{os.environ['PATH']}"
        pages = sorted((harness.ROOT / "docs/tutorials").glob("*.md"))
        self.assertEqual(len(pages), 6)
        for page in pages:
            folder, printed = self.folder / page.stem, ""
            folder.mkdir()
            with self.subTest(page.name):
                for name, language, text in BLOCKS.findall(page.read_text(encoding="utf-8")):
                    if name:
                        (folder / name).write_text(text, encoding="utf-8")
                    elif language == "csv":
                        self.assert_table(printed, text, page.stem in ("mc", "imc"))
                    else:
                        printed = subprocess.check_output(
                            ["bash", "-ec", text],
                            cwd=folder,
                            env=os.environ | {"PATH": path},
                            text=True,
                        )


if __name__ == "__main__":
    harness.main()
