"""Where the records are, and how they are read and written."""

import json
import shutil
from collections import Counter
from pathlib import Path

HERE = Path(__file__).parent
INPUTS, DECLARED, STEPS, STORED = (HERE / name for name in ("inputs", "declared", "steps", "stored"))


def load(path):
    return json.loads(path.read_bytes())


def save(path, record, *, levels):
    """Write JSON whose outer `levels` have an item a line, so that a diff shows what changed."""

    def spell(value, depth):
        line = json.dumps(value, ensure_ascii=False, allow_nan=False)
        if depth == levels or len(line) <= 100 or not isinstance(value, dict | list):
            return line
        if isinstance(value, dict):
            items = [f"{spell(key, levels)}: {spell(item, depth + 1)}" for key, item in value.items()]
        else:
            items = [spell(item, depth + 1) for item in value]
        indent = "\n" + " " * depth
        return line[0] + ",".join(f"{indent} {item}" for item in items) + indent + line[-1]

    path.write_bytes(f"{spell(record, 0)}\n".encode())


def save_api(routes):
    """Most parameters are the same in every widget's route, so those are written once."""
    uses = Counter(json.dumps(pair) for route in routes.values() for pair in route["parameters"].items())
    common = dict(json.loads(pair) for pair, count in uses.items() if count > 10)
    shortened = {
        name: route
        | {
            "common": " ".join(key for key, value in route["parameters"].items() if common.get(key) == value),
            "parameters": {
                key: value for key, value in route["parameters"].items() if common.get(key) != value
            },
        }
        for name, route in routes.items()
    }
    save(DECLARED / "api.json", {"common": common, "routes": shortened}, levels=3)


def load_api():
    record = load(DECLARED / "api.json")
    for route in record["routes"].values():
        route["parameters"] |= {name: record["common"][name] for name in route.pop("common").split()}
    return record["routes"]


def copy_inputs(folder):
    return Path(shutil.copytree(INPUTS, folder, dirs_exist_ok=True))


def unpack_sample(commit, folder):
    shutil.unpack_archive(STORED / f"{commit}.tar.xz", folder, filter="data")
    return folder
