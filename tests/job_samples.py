"""Helpers for the tests of jobs: settings of known duration, and functions that watch processes."""

import os
import random
import sys

import psutil

WIDGET = "fit"
SHORT_JOB = {"width": 300, "passes": 200}
"""Settings that take well under a second on the built-in corpus, yet need a job under SHORT_REQUEST_LIMIT."""
SHORT_REQUEST_LIMIT = {"GLOVELAB_REQUEST_SECONDS": "0.05", "GLOVELAB_JOB_PRIORITY": "normal"}
"""Environment variables under which almost any fit needs a job."""


def endless_job_settings(client):
    """Upload a corpus, and return settings on it that take minutes, so that no test sees them finish.

    Each pass takes a fraction of a second.
    """
    generator = random.Random(0)
    words = [a + b for a in "abcdefghijklmnopqrst" for b in "abcdefghijklmnopqrst"]
    added = client.post("/api/corpora", json={"text": " ".join(generator.choices(words, k=5000))})
    return {"corpus": added.json()["id"], "reach": 20, "width": 300, "passes": 1000}


def job_processes(pid=None):
    """Return the job processes that descend from `pid`, or from this process."""

    def is_job(process):
        try:
            # Of the processes that multiprocessing starts, only a job's leads a group. Windows has none.
            leads_group = sys.platform == "win32" or os.getpgid(process.pid) == process.pid
            return leads_group and "spawn_main" in " ".join(process.cmdline())
        except (psutil.Error, OSError):  # it is only starting, or has ended
            return False

    return list(filter(is_job, psutil.Process(pid).children(recursive=True)))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
