"""The benchmark's statistics, verdicts and output for programs. Nothing here judges a speed."""

import csv
import os
import random
import re
import shutil
import subprocess
import sys
import unittest
from collections import Counter
from itertools import count
from types import SimpleNamespace
from unittest import mock

from support import BUILD, ROOT, CommandTest

BENCH = ROOT / "test" / "bench"
sys.path.append(str(BENCH))

import batches  # noqa: E402
import goals  # noqa: E402
import many  # noqa: E402
import openssl_speed  # noqa: E402
import page  # noqa: E402
import policy  # noqa: E402
import race  # noqa: E402
from interval import Interval, exactly, outer_rank, quotient  # noqa: E402
from machine import Backend, Digest, Machine, Results, Subject  # noqa: E402
from sizes import Row  # noqa: E402

COLUMNS = "cpu,digest,source,backend,bytes,mb_per_s,cycles_per_byte,peer,ratio,spread"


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

    def test_the_csv_keeps_its_columns_unless_asked_for_intervals(self):
        for options, added in ([], ""), (["--intervals"], ",ratio_low,ratio_high"):
            rows = self.rows("MJH", "--size", "64", *options)
            self.assertEqual({",".join(row) for row in rows}, {COLUMNS + added})

    def test_help_builds_and_installs_nothing(self):
        for name in "dpkg-query", "apt-get", "meson", "ninja":
            self.write(name, b"#!/bin/sh\necho >>called\n").chmod(0o755)
        path = f"{self.folder}{os.pathsep}{os.environ['PATH']}"
        usage = self.run_command(ROOT / "scripts" / "bench", "--size", "1", "--help", PATH=path)
        self.assertIn("--goals", usage)
        self.assertFalse((self.folder / "called").exists())

    def test_all_back_ends_end_in_a_verdict_that_is_the_exit_status(self):
        result = subprocess.run(
            [*self.PROGRAM, "avon", "--size", "16", "--all-backends"],
            capture_output=True,
            text=True,
            check=False,
        )
        verdicts = {0: r"\nNo chosen .*\n$", 1: r"\nAVON at 16 B: the chosen .*\n$"}
        self.assertRegex(result.stdout, verdicts[result.returncode])

    def test_the_papers_baselines_give_the_right_digests(self):
        """The program compares each with the policy's own plan, and fails if they differ."""
        variants = {
            Subject("core", "SHA256-16LANES", "serial-lanes"): "^serial-lanes$",
            Subject("core", "SHA256-SMS", "one-schedule"): "^serial|^portable$",
            Subject("core", "SHA512-SMS", "one-schedule"): "^serial|^portable$",
        }
        for subject, timing in Machine(BUILD, 0).race(variants, 40000).timings.items():
            self.assertRegex(timing.label, variants[subject])

    def test_each_kernel_for_many_messages_takes_the_batch_that_it_is_given(self):
        """The program compares the digests with OpenSSL's, and fails if they differ."""
        machine = Machine(BUILD, 0)
        subjects = [
            Subject("many", name, backend.name).cut([0, 700, 1, 64, 129, 3000])
            for name in many.DIGESTS
            for backend in machine.digests[name].batch_backends
        ]
        labels = [timing.label for timing in machine.race(subjects, 4000).timings.values()]
        self.assertEqual(labels, [subject.variant for subject in subjects])
        self.assertEqual(labels.count("portable"), 2)

    def test_the_librarys_modes_give_a_row_for_each_batch(self):
        table = self.bench("--many", "--size", "55", "--count", "2", "--count", "33")
        self.assertEqual(re.findall(r"^ +(\d+) .* too noisy$", table, re.M), ["2", "33"])
        table = self.bench("--batches", "sha2-256")
        self.assertEqual(len(re.findall(r" (too noisy|no goal)$", table, re.M)), 4)

    def test_keyed_rows_and_pbkdf2_give_openssls_results(self):
        """The program compares them, and fails if they differ."""
        subjects = [
            Subject("keyed-rows", "SHA2-256", "policy", count=40),
            Subject("openssl-pbkdf2", "SHA256"),
            Subject("pbkdf2", "SHA256"),
        ]
        timings = Machine(BUILD, 0).race(subjects, 40).timings
        _, alone, accelerated = (timings[subject].label for subject in subjects)
        environment = {"OPENSSL_CONF": BUILD / "aeshash-accelerate.cnf"}
        offers = self.run_command("openssl", "list", "-kdf-algorithms", **environment)
        self.assertEqual((alone, accelerated == "aeshash"), ("default", "@ aeshash" in offers))

    def test_the_switchs_goals_each_give_a_ratio(self):
        """The program fails if a result differs from OpenSSL's, or a session is not resumed."""
        groups = "hmac", "hkdf", "tls", "loading"
        wanted = [g for g in goals.read_goals("Zen5") if g.group in groups and g.setting == "-"]
        one_a_source = {goal.subject.partition(":")[0]: goal for goal in reversed(wanted)}
        cells = goals.measure(Machine(BUILD, 0), list(one_a_source.values()))
        self.assertEqual({row[-1] for row in cells.values()}, {"too noisy"})

    def test_a_set_of_files_gives_its_row(self):
        self.assertRegex(
            self.bench("--files", "tiny"), r"\naeshashsum -j2 +sha256sum .* too noisy\n"
        )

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
            (["--count", "2"], "--count needs --many or --all-backends"),
            (["--against", "missing"], "there is no file missing"),
        ]:
            self.assertIn(message, self.bench(*arguments, succeeds=False))


class StatisticsTest(unittest.TestCase):
    """On invented samples. Job 0 is twice as fast as job 1, and job 2 is job 1 again."""

    def race(self, slowdown, jitter, bar=None, seed=0):
        """`slowdown` gives a job's at a time. A sample takes one of the 2,000 seconds allowed."""
        chance, clock, self.now = random.Random(seed), count(1), 0

        def sample(job):
            self.now = next(clock)
            run = min(job + 1, 2) * slowdown(job, self.now) * (1 + jitter * chance.random())
            return race.Sample(run, 1)

        duels = [race.Duel((0, 1), bar), race.Duel((2, 1))]
        race.run(lambda order: list(map(sample, order)), duels, 2000, lambda: self.now, chance)
        return [duel.result() for duel in duels]

    def test_ranks_are_those_of_the_sign_tests_tables(self):
        self.assertEqual([outer_rank(n) for n in (7, 8, 12, 20, 100)], [0, 1, 2, 4, 37])

    def test_too_few_samples_give_no_verdict(self):
        self.assertEqual(quotient(7 * [(2, 1)]).verdict(1), "too noisy")
        self.assertEqual(quotient(8 * [(2, 1)]).verdict(1), "met")

    def test_a_verdict_needs_the_whole_interval(self):
        verdicts = [Interval(2, 1.9, 2.1).verdict(goal) for goal in (1.9, 1.95, 2.1, 2.11)]
        self.assertEqual(verdicts, ["met", "too noisy", "too noisy", "MISSED"])

    def test_a_state_that_only_one_job_saw_does_not_count(self):
        ratio = quotient([(1, 1.5), *(100 * [(1.5, 1.5)])])
        self.assertEqual(ratio.value, 1)

    def test_a_busy_neighbour_that_slows_one_job_more_does_not_count(self):
        faster, _ = self.race(lambda job, now: 1 if now % 200 < 30 else 1.3 + job / 3, 0.005)
        self.assertEqual((round(faster.value, 1), faster.is_noisy), (2, False))

    def test_intervals_hold_the_truth_and_heavy_noise_is_called_so(self):
        ratios = [self.race(lambda job, now: 1, 2, seed=seed)[1] for seed in range(20)]
        self.assertGreaterEqual(sum(ratio.low <= 1 <= ratio.high for ratio in ratios), 19)
        self.assertTrue(all(ratio.is_noisy for ratio in ratios))

    def test_sampling_stops_when_narrow_unless_the_bar_is_in_doubt(self):
        for jitter, bar, seconds in (0.001, 1.9, 500), (0.001, 2, 2000), (2, None, 2000):
            self.race(lambda job, now: 1, jitter, bar)
            self.assertAlmostEqual(self.now, seconds, delta=4)

    def race_together(self, is_calm):
        """A neighbour halves job 0's time, as it does an XOR's on Zen 5, and doubles job 1's."""
        clock, self.now = count(1), 0

        def sample(job):
            self.now = next(clock)
            return race.Sample(2, 1, 1) if is_calm(self.now) else race.Sample(1 + 3 * job, 1, 2)

        duels = [race.Duel((0,)), race.Duel((0, 1))]
        race.run(lambda jobs: list(map(sample, jobs)), duels, 2000, lambda: self.now, together=True)
        return [duel.result() for duel in duels]

    def test_a_table_is_sampled_until_it_has_enough_from_a_core_to_itself(self):
        self.assertEqual(self.race_together(lambda now: now % 150 < 6), [exactly(2), exactly(1)])
        self.assertLess(self.now, 1500)

    def test_a_table_that_seldom_had_the_core_is_not_settled(self):
        cycles, ratio = self.race_together(lambda now: now < 19)
        self.assertEqual([str(cycles), str(ratio)], ["2.00   ±?", "1.00   ±?"])

    def rounds_by_process(self, start_time):
        """Of six rounds that take a second each. The program answers with its process id."""
        program = ["sh", "-c", "echo job; while read -r _; do echo $$ 1 1; done"]
        start, ids, self.now = race.one_process, [], 0

        def start_slowly(*arguments):
            self.now += start_time
            return start(*arguments)

        processes = race.started(program, now=lambda: self.now)
        with mock.patch("race.one_process", start_slowly), processes as (_, take):
            for _ in range(6):
                ids.append(take([0])[0].run)
                self.now += 1
        return list(Counter(ids).values())

    def test_each_round_has_its_own_process_unless_starting_is_slow(self):
        self.assertEqual(self.rounds_by_process(0.01), 6 * [1])
        self.assertEqual(self.rounds_by_process(3), [3, 3])

    def test_the_jobs_of_a_duel_are_neighbours(self):
        duels = [race.Duel(jobs) for jobs in [(0, 1), (2, 1), (3, 1), (1, 4), (5,), (4, 4)]]
        for seed in range(20):
            order, places = race.line_up(duels, random.Random(seed))
            for duel, place in zip(duels, places):
                self.assertEqual(tuple(order[at] for at in place), duel.jobs)
                self.assertEqual(max(place) - min(place), len(place) - 1)


def racing(ratio, raced=None):
    """Stands in for Machine.race, and gives every pair this ratio, or this function's."""

    def invent(pairs, size, environment=None, share=1, bars=None):
        if raced is not None:
            raced.extend((s.name, s.variant, size, bool(environment)) for p in pairs for s in p)
        timing = SimpleNamespace(label="narrow", megabytes_a_second=1)
        ratios = {pair: ratio(*pair) if callable(ratio) else ratio for pair in pairs}
        return Results({subject: timing for pair in pairs for subject in pair}, ratios)

    return invent


class VerdictTest(unittest.TestCase):
    def findings(self, ratio, design="Zen 4", shape="lanes", size=1024):
        """The choice seemed half as fast as a 512-bit rival, and then came out at `ratio`."""
        machine = SimpleNamespace(
            design=design,
            digests={"D": Digest("D", "standard", 64, shape, None, [Backend("wide", "", 64)])},
            peer_of=lambda name: Subject("openssl", "SHA256"),
            race=racing(ratio),
        )
        rows = [
            Row("", "D", source, backend, str(size), "", "", "SHA256", speed, "")
            for source, backend, speed in [("policy", "narrow", "1"), ("core", "wide", "2")]
        ]
        return policy.judge(machine, policy.suspects_among(machine, rows, size), size)

    def test_only_a_sure_loss_is_one(self):
        loss = "D at 1 KiB: the chosen narrow is 10% behind wide."
        self.assertEqual(self.findings(Interval(0.9, 0.8, 0.94)), [(True, loss)])
        self.assertEqual([f.is_loss for f in self.findings(Interval(0.9, 0.8, 0.96))], [False])
        self.assertEqual(self.findings(Interval(0.96, 0.95, 0.97)), [])

    def test_skylake_counts_512_bits_only_on_long_calls_with_lanes(self):
        for shape, size, losses in ("lanes", 65535, 0), ("lanes", 65536, 1), ("stream", 1 << 20, 0):
            found = self.findings(Interval(0.5, 0.5, 0.5), "Skylake-SP", shape, size)
            self.assertEqual(len(found), losses, (shape, size))

    def test_a_batch_whose_kernel_seems_to_lose_is_raced_again(self):
        """The choice takes 10 ns at every count, and a wide kernel takes 15 less the count."""

        def invent(subjects, size):
            def timing(subject):
                time = 15 - subject.count if subject.variant == "wide" else 10
                return SimpleNamespace(label="narrow", nanoseconds=time, megabytes_a_second=1)

            return Results({subject: timing(subject) for subject in subjects}, {})

        digest = Digest("D", "standard", 64, "stream", None, [], [Backend("wide", "", 64)])
        for design, counts in ("Zen 5", [6, 8]), ("Skylake-SP", [8]):
            machine = SimpleNamespace(design=design, digests={"D": digest}, race=invent)
            _, suspects = policy.survey_batches(machine, "D", 8192, [5, 6, 8])
            self.assertEqual(list(suspects.values()), [f"D, {n} of 8 KiB" for n in counts])

    def test_either_call_can_miss_and_openssl_counts_only_where_one_stream_is_level(self):
        def ratio(ours, peer):
            is_slow = (ours.source, ours.count, peer.source) == ("rows", 2, "openssl-each")
            return Interval(0.9, 0.9, 0.94) if is_slow else Interval(1, 0.95, 1)

        machine = SimpleNamespace(race=racing(ratio), ipsec=lambda *_: None)
        for is_level, outcomes in (True, ["met", "MISSED"]), (False, ["met", "met"]):
            rows = many.table(machine, "D", 64, [1, 2], is_level).rows
            self.assertEqual([row[-1] for row in rows], outcomes)

    def test_batches_have_goals_only_for_sha256_on_avx512(self):
        def goal(design, name, vector_bytes):
            tree = Digest("", "", 64, "lanes", None, [Backend("", "", vector_bytes)])
            machine = SimpleNamespace(design=design, digests={batches.TREES[name]: tree})
            return batches.goal_of(machine, name, batches.Batch("", "", [], 1, 2))

        self.assertEqual([goal(design, "SHA2-256", 64) for design in ("Zen 4", "Zen 5")], [1, 2])
        self.assertEqual([goal("Zen 5", "SHA2-256", 32), goal("Zen 5", "SHA2-512", 64)], [0, 0])

    def test_each_goal_is_raced_under_its_setting(self):
        machine, raced = Machine(BUILD, 0), []
        machine.race = racing(Interval(2, 2, 2), raced)
        wanted = [goal for goal in goals.read_goals("Zen5") if goal.group == "sha2"]
        self.assertNotIn(
            "no peer", [cells[-1] for cells in goals.measure(machine, wanted).values()]
        )
        self.assertIn(("SHA256-16LANES", "avx512", 1 << 20, False), raced)
        self.assertEqual([name for name, *_, hidden in raced if hidden], ["SHA256-SMS", "SHA256"])


class OpensslSpeedTest(unittest.TestCase):
    def test_the_report_gives_megabytes_by_size(self):
        report = "+H:16:1024\n+F:25:AVON:2500000.00:1000000000.00\n"
        self.assertEqual(openssl_speed.parse(report), {16: 2.5, 1024: 1000})

    def test_a_digest_wins_from_the_size_after_its_last_loss(self):
        peer = {16: 2, 64: 2, 1024: 2}
        for speeds, size in ([3, 3, 3], "16 B"), ([3, 2, 3], "1 KiB"), ([3, 3, 1], "-"):
            self.assertEqual(openssl_speed.wins_from(dict(zip(peer, speeds)), peer), size)


class PageTest(CommandTest):
    def write_figures(self, cpu, ratio):
        """SHA256-SMS has this ratio, give or take 0.05, and another in small updates."""
        rows = [
            Row(cpu, digest, source, "-", str(size), "300", "", "SHA256", str(value), "")._replace(
                ratio_low=str(value - 0.05), ratio_high=str(value + 0.05)
            )
            for size in page.SIZES
            for digest, source, value in [
                ("SHA256", "openssl", 1),
                ("SHA256-SMS", "aeshash", ratio),
                ("SHA256-SMS", "aeshash in updates of 8 KiB", 9),
            ]
        ]
        page.write_figures(self.folder / "figures", rows, f"about {cpu}")
        page.rewrite(self.folder, {"SHA256-SMS": "standard"})
        return (self.folder / "performance.md").read_text(encoding="utf-8")

    def test_a_cpu_is_replaced_and_the_rest_of_the_page_stays(self):
        manual = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
        self.write("performance.md", manual.encode())
        self.write_figures("Zen 1", 3)
        self.write_figures("Zen 10", 2)
        text = self.write_figures("Zen 1", 1.5)
        self.assertIn("\n| SHA256-SMS | 1 MiB | OpenSSL's SHA-256 | ≈1.50 | 2.00 |\n", text)
        self.assertEqual(text.partition(page.BEGIN)[0], manual.partition(page.BEGIN)[0])
        self.assertEqual(text.partition(page.END)[2], manual.partition(page.END)[2])
        links = re.findall(r"\(((?:charts|figures)/zen.*?)\)", text)
        self.assertEqual([(self.folder / link).exists() for link in links], 6 * [True])


if __name__ == "__main__":
    unittest.main()
