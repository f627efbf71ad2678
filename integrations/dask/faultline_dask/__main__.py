from __future__ import annotations

import argparse
import os
import shutil
import sys
from pathlib import Path

from .backfill import Backfill
from .console import Refusal
from .recluster import recluster
from .sources import FieldsOf, fields_by_manifest, fields_by_pattern
from .workers import connect
from .writer import open_writer


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python3 -m faultline_dask", description="Spreads faultline's work over Dask workers."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    backfill = commands.add_parser("backfill", help="store a folder of logs")
    backfill.add_argument("folder", type=Path, help="which workers see at the same path")
    backfill.add_argument("--project", required=True)
    fields = backfill.add_mutually_exclusive_group()
    fields.add_argument(
        "--pattern", help="run fields from paths, such as {branch}/{commit}/{job}.log"
    )
    fields.add_argument("--manifest", type=Path, help="run fields as JSON Lines, by 'file'")
    for command in (backfill, commands.add_parser("recluster", help="cluster all failures afresh")):
        place = command.add_mutually_exclusive_group(required=True)
        place.add_argument("--db", metavar="FILE")
        place.add_argument("--server", metavar="URL", help="with an admin's FAULTLINE_TOKEN")
        workers = command.add_mutually_exclusive_group(required=True)
        workers.add_argument("--workers", metavar="N", type=int, help="start these on this machine")
        workers.add_argument("--scheduler", metavar="ADDRESS")
        command.add_argument("--config", metavar="FILE", help="rules, for the workers too")
    return parser.parse_args()


def fields_for(arguments: argparse.Namespace) -> FieldsOf:
    if not arguments.folder.is_dir():
        raise Refusal(f"{arguments.folder} is not a folder")
    if arguments.manifest:
        return fields_by_manifest(arguments.manifest)
    return fields_by_pattern(arguments.pattern) if arguments.pattern else lambda _: []


def run(arguments: argparse.Namespace) -> str:
    if not shutil.which("faultline"):
        raise Refusal("there is no faultline on PATH")
    if not arguments.scheduler and arguments.workers < 1:
        raise Refusal("--workers must be at least 1")
    fields_of = fields_for(arguments) if arguments.command == "backfill" else None
    if not fields_of and arguments.db and not os.path.exists(arguments.db):
        raise Refusal(f"there is no database at {arguments.db}")

    rules = ["--config", os.path.abspath(arguments.config)] if arguments.config else []
    place = ["--db", arguments.db] if arguments.db else ["--server", arguments.server]
    with open_writer(place + rules) as writer:
        seal = writer.json("GET", "/workers/seal")["seal"]
        with connect(arguments.scheduler, arguments.workers, rules) as workers:
            workers.require_seal(seal)
            if fields_of:
                return Backfill(writer, workers, arguments.project).run(
                    arguments.folder.resolve(), fields_of
                )
            return recluster(writer, workers)


if __name__ == "__main__":
    try:
        print(run(parse_arguments()))
    except (Refusal, OSError) as error:
        print(f"faultline_dask: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit("faultline_dask: interrupted; what was stored stays, and a second run goes on")
