"""Make one of everything that a user can store, and list the steps that open it all again."""

import os
from contextlib import chdir, suppress
from pathlib import Path
from urllib.parse import urlencode

import glovelab
from tests.released.contents import read_file
from tests.released.user import User, await_job, run_command
from tests.server import Server, connect

SMALL_BUDGET = ("--limit", "request_seconds=0.04")
"""On such a server each result of the sample needs a job, so a 200 shows that the stored one was found."""

_COOKIE = {"cookie": "glovelab_library=" + "0123456789abcdef" * 2}
_QUESTIONS = (
    "readings,error,cell,total,ratio,difference,weight,term,slope,update,repeated-target,raw-cosine,"
    "averaged-fits,unknowns,ppmi,softmax,analogy,spearman"
)


def make_sample(folder):
    """Fill a folder that holds the inputs. Return lists of steps, by what they open."""
    with chdir(folder):
        server = Server(folder / "data", *SMALL_BUDGET, env={"GLOVELAB_JOB_PRIORITY": "normal"}).start()
        try:
            with connect(server.url) as client:
                ids = _upload(User(folder, client))
                cases = _library(ids) | _answers(client, ids) | _results_and_jobs(client, ids)
        finally:
            server.stop(kill=True)  # the last job is still running, as when a server loses power
        return cases | _trained_folders() | _unfinished_runs() | _contest() | _fetched()


def _upload(user):
    Path("russian.txt").write_bytes("кот видит море\nкит видит небо и море\n".encode("cp1251"))
    uploads = {
        "pasted": ("corpus", {"request": "POST /lab/paste", "form": {"text": "ice is cold\nsteam is hot"}}),
        "topics": ("corpus", {"files": ["sea.txt", "sky.txt"], "form": {"shared": "the a and"}}),
        "russian": ("corpus", {"files": ["russian.txt"], "form": {"encoding": "cp1251"}}),
        "long": ("corpus", {"files": ["long.txt.xz"]}),
        "vectors": ("vectors", {"files": ["vectors.txt"]}),
        "pairs": ("pairs", {"files": ["pairs.csv"]}),
        "questions": ("questions", {"files": ["questions.txt"]}),
        "entities": ("entities", {"files": ["names.conll"]}),
    }
    ids = {}
    for name, (kind, step) in uploads.items():
        reply = user.send({"request": f"POST /lab/upload/{kind}", "headers": _COOKIE} | step)
        ids[name] = reply.next_request.url.params[kind]
    rename = {"request": f"POST /lab/items/{ids['topics']}/rename", "form": {"name": "Sea and sky"}}
    assert user.send(rename | {"headers": _COOKIE}).is_redirect
    return ids


def _get(path, **query):
    return {"request": f"GET {path}?{urlencode(query, safe=',')}"}


def _library(ids):
    files = ["russian.txt", "long.txt.xz", "vectors.txt", "pairs.csv", "questions.txt", "names.conll"]
    names = ["Sea and sky", *files]
    listing = {"request": "GET /lab", "headers": _COOKIE, "look for": names, "omit": ["anchors", "widgets"]}
    texts = [ids[name] for name in ("pasted", "topics", "russian", "long")]
    return {
        "library: a browser's list": [listing],
        "library: corpora": [
            *(_get("/api/corpus", corpus=text) for text in texts),
            *(_get("/download/corpus.txt", corpus=text) for text in texts[:3]),
        ],
        "library: vectors, pairs and questions": [
            _get("/download/word2vec.txt", vectors=ids["vectors"]),
            _get("/api/similarity", vectors=ids["vectors"], pairs=ids["pairs"]),
            _get("/api/analogies", vectors=ids["vectors"], questions=ids["questions"]),
        ],
    }


def _results_and_jobs(client, ids):
    """One result of each kind that the server stores, and one job in each state."""
    long = {"corpus": ids["long"], "reach": 20, "width": 3, "passes": 2}
    results = {
        **dict.fromkeys(("table", "fit", "rules", "biases", "growth", "bridge", "softmax"), long),
        **dict.fromkeys(("rows", "sum", "unseen", "reach"), long | {"starts": 3}),
        **dict.fromkeys(("normalisations", "factorise", "predictors"), long),
        "repetition": long | {"copies": 2},
        "edges": long | {"case": "word-order"},
        "sweep": {"source": "corpus", "vary": "size"},
        "analogies": {"vectors": "english", "questions": ids["questions"]},
        "entities": {"vectors": "english", "entities": ids["entities"]},
    }
    needs = {"predictors": {"needs": "gensim"}, "entities": {"needs": "pycrfsuite"}}

    def start(widget, settings):
        return client.post("/api/jobs", json={"widget": widget, "settings": settings}).json()

    jobs = {
        widget: await_job(client, start(widget, settings), "done") for widget, settings in results.items()
    }
    slow = {"corpus": "wikipedia", "width": 300, "passes": 1000}
    left = [
        jobs["fit"],
        await_job(client, start("fit", long | {"rate": 1e12}), "failed"),
        client.delete(f"/api/jobs/{start('fit', slow | {'seed': 1})['id']}").json(),
        await_job(client, start("fit", slow), "running"),
        start("fit", slow | {"seed": 2}),
    ]
    return {
        f"result: {widget}": [_get(f"/api/{widget}", **settings) | needs.get(widget, {})]
        for widget, settings in results.items()
    } | {"jobs": [{"request": f"GET /api/jobs/{job['id']}"} for job in left]}


def _answers(client, ids):
    """On each sheet, one student gives every answer to four figures, and one gets every other wrong."""
    sheets = {
        "built-in": {},
        "upload": {"corpus": ids["topics"], "reach": 3, "side": "left", "cap": 5, "rule": "stanford"},
        "passage": {"corpus": ids["long"], "distance": "uniform"},
    }
    cases = {}
    for folder, settings in sheets.items():
        sheet = {"sheet_seed": "released", "questions": _QUESTIONS, **settings}
        Path("answers", folder).mkdir(parents=True)
        for student, errs in (("Zoë", False), ("2", True)):
            gift = client.get("/worksheets/gift", params=sheet | {"students": student}).content
            keys = [each["key"] for each in read_file(".gift.txt", gift).values()]
            keys = keys[1::2] if student == "2" else keys  # "2" asks for two students' questions, in turn
            typed = {
                f"answer.{name}": f"{key + 1000 * (errs and number % 2):.4g}"
                for number, (name, key) in enumerate(zip(_QUESTIONS.split(","), keys, strict=True))
            }
            asked = sheet | typed | {"student": student, "name": f"Student {student}", "download": 1}
            handed_in = client.get("/worksheet", params=asked).raise_for_status().content
            Path("answers", folder, f"{'half' if errs else 'right'}.json").write_bytes(handed_in)
        link = f"http://localhost:8000/worksheets?{urlencode(sheet, safe=',')}"
        cases[f"answers: {folder}"] = [
            {"run": f"glovelab grade answers/{folder} --data-dir data --sheet '{link}'", "prints": ".csv"}
        ]
    return cases


def _run(line):
    done = run_command(line.split())
    assert done.status == 0, done.stderr


def _trained_folders():
    _run("count sea.txt sky.txt --out counted --reach 3 --side left --distance uniform --min-count 2")
    _run("train sea.txt --out trained --width 3 --also glove-binary --also word2vec --also word2vec-binary")
    files = ("", "/vectors.txt", "/vectors.bin", "/word2vec.txt", "/word2vec.bin")
    return {
        "a counted folder": [
            {"run": "glovelab train counted --out from-counted --width 3 --json"},
            {"run": "glovelab train counted --out counted --width 3"},
        ],
        "a trained folder": [
            *({"python": f"glovelab.read_vectors('trained{file}')"} for file in files),
            {"run": "glovelab neighbours trained sailor --json"},
            {"run": "glovelab train sky.txt --out trained --width 2"},
            {"run": "glovelab train sky.txt --out trained --width 2 --overwrite"},
        ],
    }


def _unfinished_runs():
    """Each stops after two passes of four. A fresh start would end the same, so the passes are recorded."""

    def interrupt(number, loss):
        if number == 2:
            raise KeyboardInterrupt

    runs = {
        "exact": ("sea.txt", {"rule": "released"}),
        "blocked": ("long.txt.xz", {"also": ["glove-binary"]}),
        "in-place": ("unfinished-in-place", {"plain": True}),
    }
    glovelab.count("long.txt.xz", out="unfinished-in-place", reach=3)
    for path in Path().glob("*.txt*"):
        os.utime(path, (1e9, 1e9))  # a run checks its files' times, and an archive keeps whole seconds
    cases = {}
    for name, (source, options) in runs.items():
        out = f"unfinished-{name}"
        with suppress(KeyboardInterrupt):
            glovelab.train(source, out=out, width=4, passes=4, on_pass=interrupt, **options)
        resume = f"glovelab.train(out='{out}', resume=True, on_pass=lambda *each: passes.append(each))"
        cases[f"an unfinished run: {name}"] = [
            {"python": step} for step in ("(passes := [])", resume, "passes")
        ]
    repeated = "glovelab train long.txt.xz --out unfinished-blocked --width 4 --passes 4 --resume"
    return cases | {"an unfinished run: the command repeated": [{"run": repeated}]}


def _contest():
    line = "contest sea.txt --out contest.json --only size --pieces 1 --min-count 1"
    _run(line)
    return {"an unfinished contest": [{"run": f"glovelab {line}"}]}


def _fetched():
    """An empty file stands in for the download: what matters is that its place is still looked at."""
    Path("data", "fetched").mkdir()
    Path("data", "fetched", "text8.zip").touch()
    step = {"run": "glovelab fetch --json", "by": "name", "omit": ["about", "licence", "url", "digest"]}
    return {"a fetched data set": [step]}
