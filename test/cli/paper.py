"""The tables of the papers' experiments. Nothing here judges a speed."""

import re
import unittest
from pathlib import Path

from test_bench import BenchCommandTest


@unittest.skipUnless("aes" in Path("/proc/cpuinfo").read_text().split(), "no AES instructions")
class PaperTest(BenchCommandTest):
    def cells(self, *arguments):
        rows = self.rows("--paper", *arguments)
        return {(row["table"], row["row"], row["column"]): row["value"] for row in rows}

    def test_one_paper_runs_alone_at_its_own_size(self):
        output = self.bench("--paper", "aes")
        self.assertIn("Bos, Özen and Stam, Table 3: cycles a byte at 4 KiB,", output)
        self.assertNotIn("Gueron", output)

    def test_a_table_that_is_not_settled_says_so(self):
        self.assertRegex(self.bench("--paper", "avon"), r"(?s)±\?\nNot settled.*±\?\smeans")

    def test_table_2_has_the_papers_figures_beside_ours(self):
        cells = {key[1:]: value for key, value in self.cells("aes").items() if "Table 2" in key[0]}
        self.assertEqual(len(cells), 2 * 3 * 15)
        self.assertEqual(cells["AES-128, paper", "1K"], "97.7")
        self.assertEqual(cells["Rijndael-256, paper", "1K4E"], "463.7")
        self.assertGreater(float(cells["Rijndael-256", "1K4E"]), 0)

    def test_each_size_has_every_chain_and_pipeline(self):
        cells = self.cells("aes", "--size", "1", "--size", "2K")
        tables = [table.split(", ")[2] for table, _, column in cells if column == "Measured"]
        for size in "1 B", "2 KiB":
            self.assertEqual(tables.count(f"Table 3: cycles a byte at {size}"), 16 + 3)
            self.assertEqual(tables.count(f"section 3.1: cycles a byte at {size}"), 8)

    def test_the_figures_of_each_papers_rows_agree(self):
        tables = {}
        for (table, row, column), value in self.cells().items():
            tables.setdefault(table, {}).setdefault(row, {})[column] = value
        authors = ["Bos, Özen and Stam", "Henricksen and Kiyomoto", "Gueron and Krasnov", "Gueron"]
        headings = [re.match(f"({'|'.join(authors)}), ", table)[1] for table in tables]
        self.assertEqual(list(dict.fromkeys(headings)), authors)

        (padding,) = [rows for table, rows in tables.items() if "Figure 6" in table]
        for row in [row for title, row in padding.items() if "SMS" in title]:
            saved = 100 * (1 - int(row["With"]) / int(row["Without"]))
            self.assertAlmostEqual(float(row["Saved"].rstrip("%")), saved, delta=0.5)

        (chains,) = [rows for table, rows in tables.items() if "Table 3" in table]
        for peer, column in (
            ("OpenSSL's SHA256", "× SHA256"),
            ("SHA256 without", "× SHA256 without"),
        ):
            ratio = float(chains[peer]["Measured"]) / float(chains["AVON"]["Measured"])
            self.assertAlmostEqual(float(chains["AVON"][column]) / ratio, 1, delta=0.02)


if __name__ == "__main__":
    unittest.main()
