"""A backfill on Slurm, from a login node. Needs dask-jobqueue, and faultline on every PATH."""

import subprocess
import sys

from dask_jobqueue import SLURMCluster

with SLURMCluster(
    queue="batch", cores=16, processes=1, memory="32GB", walltime="04:00:00"
) as cluster:
    cluster.scale(jobs=2)
    command = [sys.executable, "-m", "faultline_dask", "backfill", *sys.argv[1:]]
    sys.exit(subprocess.call([*command, "--scheduler", cluster.scheduler_address]))
