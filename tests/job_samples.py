"""What the tests of jobs share: work of known length, and ways to watch processes."""

import random

import psutil

from glovelab.jobs import job_process

WIDGET = "fit"
SHORT = {"width": 300, "passes": 200}
"""Well under a second on the built-in corpus, and a job on a server that is IMPATIENT."""
IMPATIENT = {"GLOVELAB_REQUEST_SECONDS": "0.05", job_process.PRIORITY_VARIABLE: "normal"}


def endless(client):
    """Settings that take minutes, a fraction of a second a pass, so that no test sees them finish."""
    chance = random.Random(0)
    words = [a + b for a in "abcdefghijklmnopqrst" for b in "abcdefghijklmnopqrst"]
    added = client.post("/api/corpora", json={"text": " ".join(chance.choices(words, k=5000))})
    return {"corpus": added.json()["id"], "reach": 20, "width": 300, "passes": 1000}


def job_processes(pid=None):
    def is_job(process):
        try:
            return job_process.__name__ in " ".join(process.cmdline())
        except psutil.Error:
            return False

    return list(filter(is_job, psutil.Process(pid).children(recursive=True)))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
