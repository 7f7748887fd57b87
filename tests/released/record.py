"""Record a release: `python -m tests.released.record COMMIT`. See docs/releases.md."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from tests.released import declarations, records
from tests.released.records import DECLARED, STEPS, STORED
from tests.released.sample import SMALL_BUDGET, make_sample
from tests.released.user import User
from tests.server import Server, connect

PRODUCT = ("app", "corpus", "static", "templates")


def main(commit):
    root = records.HERE.parents[1]
    if subprocess.run(["git", "diff", "--quiet", commit, "--", *PRODUCT], cwd=root).returncode:
        sys.exit(f"The product here is not that of {commit}. Only a release may be recorded.")
    with TemporaryDirectory() as scratch:
        record_surface(Path(scratch))
        if not (STORED / f"{commit}.json").exists():
            record_sample(commit, Path(scratch))


def record_surface(scratch):
    records.save(DECLARED / "python.json", declarations.describe_python(), levels=2)
    flags = declarations.list_flags()
    records.save(DECLARED / "flags.json", flags, levels=1)
    with Server(scratch / "served") as server:
        with connect(server.url) as client:
            api = declarations.describe_api(client.get("/openapi.json").json())
        records.save_api(api)
        for path in STEPS.glob("*.json"):
            record_cases(path, records.load(path), server, lambda: records.copy_inputs(mkdtemp(dir=scratch)))
    taken = "".join(path.read_text(encoding="utf-8") for path in STEPS.glob("*.json"))
    for name in [*api, *(f"glovelab {command}" for command in flags.keys() - {"serve", "open"})]:
        if not any(f'"{name}{after}' in taken for after in '"? '):
            print(f"No step takes {name}. Add one in {STEPS.name}/, and record again.")


def record_sample(commit, scratch):
    folder = records.copy_inputs(scratch / "sample")
    cases = make_sample(folder)
    for path in [folder / "data" / "built-in", *folder.glob("data/tokens/wikipedia-*")]:
        shutil.rmtree(path)  # megabytes of Wikipedia, which the product makes again
    shutil.make_archive(STORED / commit, "xztar", folder, owner="root", group="root")

    def unpack():
        return records.unpack_sample(commit, Path(mkdtemp(dir=scratch)))

    with Server(unpack() / "data", *SMALL_BUDGET) as server:
        record_cases(STORED / f"{commit}.json", cases, server, unpack)


def record_cases(path, cases, server, new_folder):
    for steps in cases.values():
        with connect(server.url) as client:
            user = User(new_folder(), client)
            for step in steps:
                step["gives"] = user.take(step)
    records.save(path, cases, levels=5)


if __name__ == "__main__":
    main(*sys.argv[1:])
