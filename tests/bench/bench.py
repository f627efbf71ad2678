"""The rows of docs/performance.md. Each checks that both sides did the work."""

import json
import math
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, count, cycle, islice
from pathlib import Path
from statistics import mean

import generate
import large_check
import nightly
import peers
import scaling
import writes
from driving import FAULTLINE, KERNELS, ONE_CORE, Client, best_seconds, one_core, run, serving

MEGABYTE = 1_000_000


def row(work: str, figures: str, ratio: float, meaning: str) -> None:
    print(f"| {work} | {figures} | {ratio:.2f}x {meaning} |", flush=True)


def logs_up_to(size: int, logs: list[Path]) -> list[Path]:
    """Goes round the logs as often as it takes."""
    chosen, total = [], 0
    for log in cycle(logs):
        chosen.append(log)
        total += log.stat().st_size
        if total >= size:
            break
    return chosen


def bench_triage(logs: list[Path], _: Path) -> None:
    files = logs_up_to(200 * MEGABYTE, logs)
    patterns = Path(__file__).with_name("patterns.txt")
    search = partial(run, *ONE_CORE, "rg", "-j1", "-c", "-f", patterns, *files)
    report = json.loads(run(FAULTLINE, "triage", "--json", *files))
    assert len(report["logs"]) == len(files) and report["clusters"] and search()

    def triage_on(cores: str) -> str:
        return run("taskset", "-c", cores, FAULTLINE, "triage", *files)

    def side_by_side() -> None:
        """Virtual cores may share a real one, and then no program gains twofold."""
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(triage_on, "01"))

    read_lines = partial(run, *ONE_CORE, KERNELS, "lines", *files)
    assert int(read_lines()) == sum(log["lines"] for log in report["logs"])
    one, two, pair, bare, peer = best_seconds(
        partial(triage_on, "0"), partial(triage_on, "0,1"), side_by_side, read_lines, search
    )
    row("`triage`, 200 MB, one core", f"{one:.2f} s; ripgrep {peer:.2f} s", peer / one, "its speed")
    row("The same with no rule tried and no report", f"{bare:.2f} s", peer / bare, "its speed")
    figures = f"{two:.2f} s; two separate processes gain {2 * one / pair:.2f}x here"
    row(f"The same {len(files)} files, two cores", figures, one / two, "one core's speed")


def bench_small_log(logs: list[Path], _: Path) -> None:
    """Up to twenty logs, spread evenly by size among those of at most 300 KB."""
    small = sorted((log for log in logs if log.stat().st_size <= 300_000), key=os.path.getsize)
    chosen = small[:: math.ceil(len(small) / 20)]
    search = ("rg", "-j1", "-c", "-f", Path(__file__).with_name("patterns.txt"))
    ours, peer = [], []
    with one_core():
        for log in chosen:
            triage = partial(run, FAULTLINE, "triage", log)
            count_matches = partial(run, *search, "--include-zero", log, statuses=(0, 1))
            assert triage() and count_matches()
            times = best_seconds(triage, count_matches, runs=10)
            ours.append(times[0] * 1000)
            peer.append(times[1] * 1000)
    work = f"`triage`, one log of {mean(map(os.path.getsize, chosen)) / 1000:.0f} KB on average"
    row(
        work,
        f"{mean(ours):.1f} ms; ripgrep {mean(peer):.1f} ms",
        sum(peer) / sum(ours),
        "its speed",
    )


def bench_sketch(logs: list[Path], scratch: Path) -> None:
    total, sampled = 5_000_000, 50_000
    real = [line for log in logs for line in run(KERNELS, "clean", stdin=log).split("\n") if line]
    lines = list(chain(islice(cycle(real), total // 2), generate.messages(total // 2, 1_000_000)))
    file = generate.write_lines(scratch / "lines.txt", lines)

    def kernel(backend: str) -> tuple[float, str, str]:
        answers = [run(*ONE_CORE, KERNELS, "sketch", backend, stdin=file) for _ in range(3)]
        seconds, checksum, name = min(answers, key=lambda a: float(a.split()[0])).split(maxsplit=2)
        return total / float(seconds) / 1e6, checksum, name.strip()

    simd, scalar, auto = kernel("simd"), kernel("scalar"), kernel("auto")
    assert simd[1] == scalar[1] == auto[1]
    sample = lines[:: total // sampled]
    peer = sampled / min(peers.seconds_to_sketch(sample) for _ in range(3)) / 1e6
    figures = f"{simd[2]} {simd[0]:.2f} M lines/s; datasketch {peer:.3f} M"
    row("Masking and sketching 5 M lines, one core", figures, simd[0] / peer, "its speed")
    row("The same", f"scalar kernel {scalar[0]:.2f} M lines/s", simd[0] / scalar[0], "its speed")
    if auto[2].startswith("cuda"):
        row(f"The same on {auto[2]}", f"{auto[0]:.0f} M lines/s", auto[0] / simd[0], "one core")


def bench_cluster(_: list[Path], scratch: Path) -> None:
    total, sampled = 1_000_000, 20_000
    file = generate.write_lines(scratch / "messages.txt", generate.messages(total, total // 4))
    sample = list(generate.messages(sampled, sampled // 4))
    ours, theirs = [], []
    for _turn in range(5):
        ours.append(tuple(map(float, run(*ONE_CORE, KERNELS, "cluster", stdin=file).split())))
        theirs.append(peers.cluster(sample))
    (seconds, clusters, megabytes), (peer_seconds, peer_clusters) = min(ours), min(theirs)
    assert total / 4 <= clusters < total / 3 and 1 < peer_clusters < sampled
    peer = peer_seconds * total / sampled
    figures = (
        f"{seconds:.1f} s, {megabytes:.0f} MB, {clusters:,.0f} clusters;"
        f" MinHashLSH {peer:.0f} s, scaled from {sampled:,}"
    )
    row("Clustering 1 M messages with 250,000 causes", figures, peer / seconds, "its speed")


def bench_problems(_: list[Path], scratch: Path) -> None:
    def measure(kernel: str, total: int) -> tuple[float, float]:
        file = generate.write_lines(scratch / "messages.txt", generate.messages(total, total))
        answers = [run(*ONE_CORE, KERNELS, kernel, stdin=file).split() for _ in range(3)]
        assert 1 < float(answers[0][1]) <= total
        return min(float(answer[0]) for answer in answers), float(answers[0][1])

    (few, _count), (many, problems) = measure("problems", 10_000), measure("problems", 100_000)
    clustering, _count = measure("cluster", 100_000)
    figures = (
        f"{many:.2f} s, {problems:,.0f} problems, {many / few:.1f}x the time of 10,000;"
        f" clustering as many messages {clustering:.2f} s"
    )
    row("Joining 100,000 clusters into problems", figures, many / clustering, "its time")


def bench_post(logs: list[Path], scratch: Path) -> None:
    file, database = scratch / "large.log", scratch / "post.db"
    file.write_bytes(b"".join(log.read_bytes() for log in logs_up_to(200 * MEGABYTE, logs)))
    attempts, used = count(1), []
    with serving(database) as client:

        def post() -> None:
            before = client.processor_seconds()
            url = f"{client.url}/api/v1/runs?attempt={next(attempts)}"
            answer = run("curl", "-sSf", "--noproxy", "*", "-XPOST", "-T", file, url)
            assert json.loads(answer)["failure_count"] > 0
            used.append(client.processor_seconds() - before)

        ours, peer = best_seconds(post, partial(run, "zstd", "-1qf", file, "-o", scratch / "out"))
    row(
        "Durable POST of a 200 MB log",
        f"{ours:.2f} s; zstd -1 {peer:.2f} s",
        ours / peer,
        "its time",
    )
    figures = f"{min(used):.2f} s of processor time"
    row("The server's work for that", figures, min(used) / 2 / peer, "its time, if shared evenly")
    share = database.stat().st_size / file.stat().st_size / (next(attempts) - 1)
    row("The database after those", f"{share * 1000:.0f} MB per GB of logs", 1 / share, "smaller")


def bench_ingest(logs: list[Path], scratch: Path) -> None:
    """The same 100 MB of logs, cut at line ends into files of two sizes."""
    text = b"".join(log.read_bytes() for log in logs_up_to(100 * MEGABYTE, logs))

    def ingest_as_files_of(size: int) -> Callable[[], None]:
        folder, databases = scratch / str(size), count()
        folder.mkdir()
        start = 0
        for number in count():
            end = text.find(b"\n", start + size) + 1 or len(text)
            # The logs repeat, and a file that equals another would not be stored again.
            (folder / f"{number:04}.log").write_bytes(text[start:end] + b"\npart %d\n" % number)
            if end == len(text):
                break
            start = end

        def ingest() -> None:
            database = scratch / f"{size}-{next(databases)}.db"
            options = ("--no-ci", "--job", "unit", "--outcome", "failed")
            stored = run(FAULTLINE, "ingest", "--db", database, *options, folder)
            assert stored.count(": stored as run ") == number + 1

        return ingest

    many, few = best_seconds(ingest_as_files_of(270_000), ingest_as_files_of(10 * MEGABYTE), runs=3)
    figures = f"{many:.2f} s; as logs of 10 MB {few:.2f} s"
    row("`ingest` of 100 MB as logs of 270 KB", figures, many / few, "the time")


def store_nightly_work(logs: list[Path], binary: Path, database: Path) -> None:
    """Each real log is the passing run of a job of its own, beside 5,000 generated runs."""
    files = logs_up_to(620 * MEGABYTE, logs)
    archive = generate.write_tar(
        database.with_name("logs.tar"), ((f"job{i}", f.read_bytes()) for i, f in enumerate(files))
    )
    run(binary, "ingest", "--db", database, "--outcome", "passed", archive)
    archive.unlink()
    add_runs(database, range(5000), database.parent, binary)


def bench_nightly(logs: list[Path], scratch: Path) -> None:
    for fields in nightly.rows(partial(store_nightly_work, logs), scratch):
        row(*fields)


def bench_recluster(logs: list[Path], scratch: Path) -> None:
    database = scratch / "lines.db"
    store_nightly_work(logs, FAULTLINE, database)

    def clusters(client: Client) -> object:
        return client.call("/clusters?limit=10000")["items"]

    with serving(database) as client:
        started, posted = client.call("/recluster", b""), 0
        while (status := client.call("/recluster"))["state"] == started["state"]:
            client.call("/runs?job=meanwhile", generate.pytest_log(10**6 + posted))
            posted += 1
        assert status["state"] == "done" and posted
        assert len(client.call("/runs?job=meanwhile&limit=10000")["items"]) == min(posted, 10000)
        megabytes = client.peak_megabytes()

        def recluster(backend: str) -> object:
            run(FAULTLINE, "recluster", "--server", client.url, "--backend", backend)
            return clusters(client)

        assert recluster("auto") == recluster("simd") == recluster("scalar")
        simd, scalar = best_seconds(
            partial(recluster, "simd"), partial(recluster, "scalar"), runs=1
        )
    work = f"`recluster`, {status['lines_sketched']:,} lines"
    figures = f"{simd:.1f} s; with {posted} posts meanwhile, none lost, {megabytes} MB"
    row(work, figures, scalar / simd, "the scalar backend's speed")


def bench_verdicts(_: list[Path], scratch: Path) -> None:
    """Half of 10,000 failures are broken on trunk; the rest go through every question."""

    def log(size: int) -> bytes:
        failures = enumerate(generate.messages(size, 500))
        return "".join(f"FAILED t.py::test_{i} - {message}\n" for i, message in failures).encode()

    database, numbers, body = scratch / "verdicts.db", count(1), log(10_000)
    add_runs(database, range(5000), scratch)
    with serving(database) as client:
        client.call("/runs?job=unit&branch=main&commit=c1", log(5000))

        def post() -> None:
            number = next(numbers)
            client.call(f"/runs?job=unit&base=c1&pr={number}&commit=p{number}", body)

        def check() -> None:
            assert client.call("/check?pr=1")["summary"] == "5,000 not excused, of 10,000 failures"

        ingest, verdicts = best_seconds(post, check)
    figures = f"{verdicts:.2f} s; posting the run {ingest:.2f} s"
    row("Verdicts on 10,000 failures", figures, verdicts / ingest, "its time")


def bench_shards(_: list[Path], scratch: Path) -> None:
    """Every shard has one failure of its own, on trunk and in a pull request."""

    def measure(shards: int) -> list[float]:
        numbers = count(1)
        with serving(scratch / f"{shards}.db") as client:

            def post(where: str) -> None:
                for shard in range(1, shards + 1):
                    log = f"FAILED t.py::test_{shard} - OSError: it is stuck\n= 1 failed in 1s =\n"
                    client.call(f"/runs?job=unit+shard+{shard}+of+{shards}&{where}", log.encode())

            def post_change() -> None:
                number = next(numbers)
                post(f"base=c1&pr={number}&commit=p{number}")

            def check() -> None:
                assert client.call("/check?pr=1")["summary"] == f"{shards} failures, all excused"

            post("branch=main&commit=c1")
            return best_seconds(post_change, check)

    for work, few, many in zip(("Posting", "`/check` of"), measure(30), measure(300), strict=True):
        figures = f"{few * 1000:.0f} ms and {many * 1000:.0f} ms"
        row(f"{work} a job of 30 and of 300 shards", figures, many / few, "the time")


def bench_large_check(_: list[Path], scratch: Path) -> None:
    for measured in large_check.measure(scratch):
        row(*measured)


def add_runs(database: Path, runs: range, scratch: Path, binary: Path = FAULTLINE) -> None:
    for first in runs[::1000]:
        logs = ((f"{i}.log", generate.pytest_log(i)) for i in range(first, first + 1000))
        archive = generate.write_tar(scratch / "runs.tar", logs)
        run(binary, "ingest", "--db", database, "--job", "unit", archive)


def bench_growth(_: list[Path], scratch: Path) -> None:
    small, large = scratch / "small.db", scratch / "large.db"
    add_runs(small, range(10_000), scratch)
    shutil.copy(small, large)
    add_runs(large, range(10_000, 100_000), scratch)

    def compare(work: str, times: list[float]) -> None:
        figures = " and ".join(f"{seconds * 1000:.1f} ms" for seconds in times)
        row(f"{work}, 10,000 and 100,000 runs", figures, times[1] / times[0], "the time")

    jobs = [partial(run, FAULTLINE, "recluster", "--db", database) for database in (small, large)]
    compare("`recluster`", best_seconds(*jobs, runs=3))
    with serving(small) as few, serving(large) as many:
        top = few.call("/clusters")["items"][0]["id"]
        for work, path, items in [
            ("A test's history", "/tests/history?name=tests/test_ku.py::test_kube", "items"),
            ("Test search", "/tests?q=test_kub", "items"),
            ("The cluster list", "/clusters", "items"),
            ("One cluster", f"/clusters/{top}", "examples"),
            ("The run list", "/runs?job=unit", "items"),
            ("The overview", "/overview", "largest"),
            ("The overview of one job", "/overview?job=unit", "largest"),
            ("Similar messages", "/similar?q=worker+gave+no+heartbeat", "items"),
            ("A cluster's history", f"/clusters/{top}/history", "signatures"),
        ]:
            assert few.call(path)[items] and many.call(path)[items]
            compare(work, best_seconds(partial(few.call, path), partial(many.call, path), runs=10))


def bench_trunk(_: list[Path], scratch: Path) -> None:
    """Four jobs run at every commit, and each fails at one commit in five."""
    passing = b"========== test session starts ==========\n====== 100 passed in 1.00s =====\n"

    def fill(client: Client, runs: int) -> None:
        for number in range(runs):
            commit, job = divmod(number, 4)
            log = generate.pytest_log(number) if (commit + job) % 5 == 0 else passing
            client.call(f"/runs?job={generate.word(job)}&branch=main&commit=c{commit}", log)

    with serving(scratch / "few.db") as few, serving(scratch / "many.db") as many:
        fill(many, 20_000)
        fill(few, 2000)
        many.connection.close()  # it has been idle
        calls = [partial(client.call, "/overview") for client in (few, many)]
        assert all(call()["broken"] for call in calls)
        small, large = best_seconds(*calls, runs=10)
    figures = f"{small * 1000:.1f} ms and {large * 1000:.1f} ms"
    row("The overview, 2,000 and 20,000 runs on trunk", figures, large / small, "the time")


def bench_writes(_: list[Path], scratch: Path) -> None:
    for fields in writes.rows(scratch):
        row(*fields)


def bench_dask(logs: list[Path], scratch: Path) -> None:
    """With logs as they are, and with each repeated to 40 times its length."""
    for copies in (1, 40):
        folder = scratch / str(copies)
        chosen = logs_up_to(1000 * MEGABYTE // copies, logs)
        for number, log in enumerate(chosen):
            path = folder / f"logs/{'passed' if number % 4 else 'failed'}/job{number}.log"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(log.read_bytes() * copies + b"\nrun %d\n" % number)
        for command, alone, seconds in scaling.measure(folder / "logs", folder):
            parts = ", ".join(f"{part} {time:.1f} s" for part, time in seconds.items())
            busiest = max(time for part, time in seconds.items() if part != "workers")
            work = f"Dask `{command}`, 1 GB in {len(chosen):,} logs"
            row(work, f"alone {alone:.1f} s; {parts}", alone / busiest, "the busiest serial part")
        shutil.rmtree(folder)


BENCHES: dict[str, Callable[[list[Path], Path], None]] = {
    "triage": bench_triage,
    "small-log": bench_small_log,
    "sketch": bench_sketch,
    "cluster": bench_cluster,
    "problems": bench_problems,
    "post": bench_post,
    "ingest": bench_ingest,
    "recluster": bench_recluster,
    "nightly": bench_nightly,
    "verdicts": bench_verdicts,
    "shards": bench_shards,
    "large-check": bench_large_check,
    "growth": bench_growth,
    "trunk": bench_trunk,
    "writes": bench_writes,
    "dask": bench_dask,
}


def main(folder: str = "", *names: str) -> None:
    logs = sorted(Path(folder).rglob("*.log")) if folder else []
    if not logs or set(names) - set(BENCHES):
        sys.exit(f"Usage: scripts/bench FOLDER_WITH_LOG_FILES [{'|'.join(BENCHES)}]...")
    print("| Work | Measured | Ratio |\n| --- | --- | --- |")
    for name in names or BENCHES:
        with tempfile.TemporaryDirectory() as scratch:
            BENCHES[name](logs, Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
