"""The benchmark's options and output. Nothing here judges a speed."""

import csv
import re
import shutil
import subprocess
import sys
import unittest
from types import SimpleNamespace
from unittest import mock
from xml.etree import ElementTree

from support import BUILD, ROOT, CommandTest

BENCH = ROOT / "test" / "bench"
sys.path.append(str(BENCH))

import charts  # noqa: E402
import goals  # noqa: E402
import page  # noqa: E402
import policy  # noqa: E402
from machine import Backend, Digest, Machine, Subject, Timing  # noqa: E402
from sizes import Row  # noqa: E402


class BenchCommandTest(CommandTest):
    PROGRAM = [sys.executable, "-B", BENCH / "bench.py", "--build", BUILD, "--seconds", "0"]

    def bench(self, *arguments, **options):
        return self.run_command(*self.PROGRAM, *arguments, **options)

    def rows(self, *arguments, **options):
        return list(csv.DictReader(self.bench("--csv", *arguments, **options).splitlines()))


class BenchTest(BenchCommandTest):
    def test_filters_choose_the_rows(self):
        rows = self.rows("sha512-*", "--size", "64", "--size", "2k", AESHASH_CPU_DISABLE="all")
        self.assertEqual(
            [(r["digest"], r["bytes"], r["backend"]) for r in rows if r["source"] == "aeshash"],
            [
                (d, n, "portable")
                for n in ("64", "2048")
                for d in ("SHA512-SMS", "SHA512-8LANES", "SHA512-4LANES")
            ],
        )

    def test_a_ratio_is_that_of_the_speeds(self):
        rows = {row["digest"]: row for row in self.rows("MJH", "--size", "1K")}
        speeds = [float(rows[name]["mb_per_s"]) for name in ("MJH", rows["MJH"]["peer"])]
        self.assertAlmostEqual(float(rows["MJH"]["ratio"]), speeds[0] / speeds[1], delta=0.02)

    def test_all_back_ends_end_in_a_verdict_that_is_the_exit_status(self):
        result = subprocess.run(
            [*self.PROGRAM, "avon", "--size", "16", "--all-backends"],
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertRegex(result.stdout, r"\nAVON +chosen: \S+ +SHA256 ")
        self.assertRegex(result.stdout, r"\nAVON +portable +SHA256 ")
        verdicts = {0: r"\nNo chosen .*\n$", 1: r"\nAVON at 16 B: the chosen .*\n$"}
        self.assertRegex(result.stdout, verdicts[result.returncode])

    def test_a_back_end_has_the_width_that_it_was_built_with(self):
        backends = Machine(BUILD, 0).digests["SHA256-16LANES"].backends
        widths = {"portable": 0, "neon": 16, "ssse3": 16, "avx2": 32, "avx512-256": 32}
        found = {b.name: b.vector_bytes for b in backends if b.name in widths}
        self.assertEqual(found, {name: widths[name] for name in ["portable", *found]})

    def test_the_papers_baselines_give_the_right_digests(self):
        """The program compares each with the policy's own plan, and fails if they differ."""
        variants = {
            Subject("core", "SHA256-16LANES", "serial-lanes"): "^serial-lanes$",
            Subject("core", "SHA256-SMS", "one-schedule"): "^serial|^portable$",
            Subject("core", "SHA512-SMS", "one-schedule"): "^serial|^portable$",
        }
        for subject, timing in Machine(BUILD, 0).race(variants, 40000).items():
            self.assertRegex(timing.label, variants[subject])

    def test_fs_verity_is_compared_with_its_own_hash(self):
        rows = self.rows("fsverity-*", "--size", "8K")
        self.assertLessEqual(
            {("FSVERITY-SHA256", "SHA256"), ("FSVERITY-SHA512", "SHA512")},
            {(row["digest"], row["peer"]) for row in rows},
        )

    def test_many_messages_have_a_row_for_each_count(self):
        counts = re.findall(
            r"^ *(\d+) +\d+ +\d\S+ +\S+ +\d\S+$", self.bench("--many", "--size", 64), re.M
        )
        self.assertEqual((counts[0], counts[-1]), ("1", "32"))

    def test_another_module_is_the_one_that_runs(self):
        other = shutil.copy(BUILD / "aeshash.so", self.folder / "an other.so")
        table = self.bench("--against", other, "sha2-384", "--size", 64)
        self.assertRegex(table, r"\nSHA2-384 +(\S+) +\1 ")
        errors = self.bench("--against", self.write("text", b"x"), succeeds=False)
        self.assertIn("text does not load as an aeshash module", errors)

    def test_bad_arguments_are_named(self):
        for arguments, message in [
            (["md5"], "no digest matches 'md5'"),
            (["--size", "0"], "'0' is not a size"),
            (["--goals", "--csv"], "--goals does not take --csv"),
            (["--against", "missing"], "there is no file missing"),
        ]:
            self.assertIn(message, self.bench(*arguments, succeeds=False))


class PolicyTest(unittest.TestCase):
    """On invented timings."""

    def losses(self, *rival_times, design="Zen 4", shape="lanes", size=1024):
        """The chosen back end takes 100 ns. A 512-bit rival takes each of the times in turn."""
        races = [
            {
                policy.chosen("D"): Timing("narrow", size, 100, 0, 0),
                Subject("core", "D", "wide"): Timing("wide", size, time, 0, 0),
            }
            for time in rival_times
        ]
        digest = Digest("D", "standard", 64, shape, None, [Backend("wide", "", 64)])
        race = mock.Mock(side_effect=races[1:])
        machine = SimpleNamespace(design=design, digests={"D": digest}, race=race)
        return policy.losses(machine, ["D"], races[0], size)

    def test_a_lasting_loss_is_named(self):
        self.assertEqual(
            self.losses(80, 90, 90), ["D at 1 KiB: the chosen narrow is 10% behind wide."]
        )

    def test_noise_and_small_losses_are_not(self):
        self.assertEqual(self.losses(80, 80, 100), [])
        self.assertEqual(self.losses(96), [])

    def test_skylake_counts_512_bits_only_on_long_calls_with_lanes(self):
        for shape, size, count in ("lanes", 65535, 0), ("lanes", 65536, 1), ("stream", 1 << 20, 0):
            found = self.losses(50, 50, 50, design="Skylake-SP", shape=shape, size=size)
            self.assertEqual(len(found), count, (shape, size))


class GoalsTest(unittest.TestCase):
    def test_each_goal_is_raced_under_its_setting(self):
        machine = Machine(BUILD, 0)
        raced = []

        def race(subjects, size, environment, share):
            raced.extend((s.name, s.variant, size, bool(environment)) for s in subjects)
            return {s: Timing("", size, 1 if s.source == "aeshash" else 2, 0, 0) for s in subjects}

        machine.race = race
        wanted = [goal for goal in goals.read_goals("Zen5") if goal.group == "sha2"]
        self.assertEqual(goals.measure(machine, wanted), dict.fromkeys(wanted, 2))
        self.assertIn(("SHA256-16LANES", "avx512", 1 << 20, False), raced)
        self.assertEqual([name for name, *_, hidden in raced if hidden], ["SHA256-SMS", "SHA256"])
        self.assertEqual(goals.outcome(wanted[0], 3.29), ["3.30", "3.29", "MISSED"])


class PageTest(CommandTest):
    def write_figures(self, cpu, speed):
        """SHA256-SMS runs at `speed`, and in small updates at 1 MB/s."""
        rows = [
            Row(cpu, digest, source, "-", str(size), str(megabytes), "", "", "", "")
            for size in page.SIZES
            for digest, source, megabytes in [
                ("SHA256", "openssl", 200),
                ("SHA256-SMS", "aeshash", speed),
                ("SHA256-SMS", "aeshash in updates of 8 KiB", 1),
            ]
        ]
        page.write_figures(self.folder / "figures", rows, f"about {cpu}")
        page.rewrite(self.folder, {"SHA256-SMS": "standard"})
        return (self.folder / "performance.md").read_text(encoding="utf-8")

    def test_a_cpu_is_replaced_and_the_rest_of_the_page_stays(self):
        manual = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
        self.write("performance.md", manual.encode())
        self.write_figures("Zen 1", 100)
        self.write_figures("Zen 10", 400)
        text = self.write_figures("Zen 1", 300)
        figures = "300 | 1.50 | 1.50 | 1.50 | 400 | 2.00 | 2.00 | 2.00"
        self.assertIn(f"\n| SHA256-SMS | SHA256 | {figures} |\n", text)
        self.assertEqual(text.partition(page.BEGIN)[0], manual.partition(page.BEGIN)[0])
        self.assertEqual(text.partition(page.END)[2], manual.partition(page.END)[2])
        links = re.findall(r"\(((?:charts|figures)/zen.*?)\)", text)
        self.assertEqual([(self.folder / link).exists() for link in links], 6 * [True])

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
