"""The tables of the papers' experiments. Nothing here judges a speed."""

import unittest
from pathlib import Path

from test_bench import BenchCommandTest


@unittest.skipUnless("aes" in Path("/proc/cpuinfo").read_text().split(), "no AES instructions")
class PaperTest(BenchCommandTest):
    def cells(self, *arguments):
        rows = self.rows("--paper", *arguments)
        return {(row["table"], row["row"], row["column"]): row["value"] for row in rows}

    def test_the_default_size_is_the_papers(self):
        self.assertIn("Table 3: cycles a byte at 4 KiB,", self.bench("--paper"))

    def test_table_2_has_the_papers_figures_beside_ours(self):
        cells = {key[1:]: value for key, value in self.cells().items() if "Table 2" in key[0]}
        self.assertEqual(len(cells), 2 * 3 * 15)
        self.assertEqual(cells["AES-128, paper", "1K"], "97.7")
        self.assertEqual(cells["Rijndael-256, paper", "1K4E"], "463.7")
        self.assertGreater(float(cells["Rijndael-256", "1K4E"]), 0)

    def test_each_size_has_every_chain_and_pipeline(self):
        cells = self.cells("--size", "1", "--size", "2K")
        tables = [table.split(",")[0] for table, _, column in cells if column == "Measured"]
        for size in "1 B", "2 KiB":
            self.assertEqual(tables.count(f"Table 3: cycles a byte at {size}"), 16)
            self.assertEqual(tables.count(f"Pipelining: cycles a byte at {size}"), 8)


if __name__ == "__main__":
    unittest.main()
