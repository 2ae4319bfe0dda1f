"""The benchmark's options and output. Nothing here judges a speed."""

import csv
import sys
import unittest
from xml.etree import ElementTree

from support import BUILD, ROOT, CommandTest

BENCH = ROOT / "test" / "bench"
sys.path.append(str(BENCH))

import charts  # noqa: E402
import page  # noqa: E402


class BenchTest(CommandTest):
    def bench(self, *arguments, **options):
        program = [sys.executable, "-B", BENCH / "bench.py", "--build", BUILD, "--seconds", 0]
        return self.run_command(*program, *arguments, **options)

    def rows(self, *arguments, **options):
        return list(csv.DictReader(self.bench("--csv", *arguments, **options).splitlines()))

    def test_filters_choose_the_rows(self):
        rows = self.rows("sha512-*", "--size", "64", "--size", "2k", AESHASH_CPU_DISABLE="all")
        self.assertEqual(
            [(r["digest"], r["bytes"], r["backend"]) for r in rows if r["source"] == "aeshash"],
            [(d, n, "portable") for n in ("64", "2048") for d in ("SHA512-SMS", "SHA512-8LANES", "SHA512-4LANES")],
        )

    def test_a_ratio_is_that_of_the_speeds(self):
        rows = {row["digest"]: row for row in self.rows("MJH", "--size", "1K")}
        speeds = [float(rows[name]["mb_per_s"]) for name in ("MJH", rows["MJH"]["peer"])]
        self.assertAlmostEqual(float(rows["MJH"]["ratio"]), speeds[0] / speeds[1], delta=0.02)

    def test_all_back_ends_include_the_portable_one(self):
        table = self.bench("avon", "--size", "16", "--all-backends")
        self.assertRegex(table, r"\nAVON +portable +SHA256 ")

    def test_bad_arguments_are_named(self):
        self.assertIn("no digest matches 'md5'", self.bench("md5", succeeds=False))
        self.assertIn("'0' is not a size", self.bench("--size", "0", succeeds=False))


class PageTest(unittest.TestCase):
    def test_a_section_is_replaced_and_the_others_stay(self):
        empty = f"top\n\n{page.LAST_SECTION}\n\nbottom\n"
        both = page.with_section(page.with_section(empty, "zen-1", "old"), "zen-10", "other")
        self.assertRegex(both, r"(?s)^top.*old.*other.*bottom\n$")
        self.assertEqual(page.with_section(both, "zen-1", "new"), both.replace("old", "new"))

    def test_a_faster_line_is_drawn_higher(self):
        series = {"a<b": {16: 100, 256: 900}, "peer": {16: 50, 256: 60}}
        chart = ElementTree.fromstring(charts.speed_by_size("title", series, ["peer"]))
        ends = {
            "stroke-dasharray" in line.attrib: float(line.get("points").split(",")[-1])
            for line in reversed(chart.findall("{*}polyline[@stroke-width]"))
        }
        self.assertLess(ends[False], ends[True])


if __name__ == "__main__":
    unittest.main()
