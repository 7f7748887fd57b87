"""The sample of English Wikipedia that ships inside gensim, as plain text."""

import bz2
import re
from collections.abc import Iterator
from pathlib import Path

from glovelab.formats.analogy_questions import gensim_data
from glovelab.formats.atomic import atomically
from glovelab.storage import store

_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_ARTICLES = ("0",)

# What gensim's filter leaves of the markup.
_LEFT_OVER = re.compile(
    r"""
    ^=.*                                        # a heading
    | ^(File|Image):.* | ^.{0,80}\.jpg.*        # a picture in a gallery
    | ^[*\#:;|!\s]+                             # a bullet, or the edge of a table's cell
    | '{2,} | __[A-Z]+__ | https?://\S+ | [{}|]+
    | \([\s,;]*\)                               # brackets that held only a template
    """,
    re.VERBOSE,
)


def text_file() -> Path:
    """The sample, a paragraph a line. It takes a few seconds the first time, and is then kept."""
    path = store.data_dir() / "built-in" / f"wikipedia-{store.FORMAT}.txt"
    if not path.exists():
        with store.locked("wikipedia"):
            if not path.exists():
                store.folder("built-in")
                with atomically(path) as draft:
                    draft.write_text("".join(f"{line}\n" for line in _paragraphs()), encoding="utf-8")
    return path


def _paragraphs() -> Iterator[str]:
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    with bz2.open(gensim_data(_DUMP)) as dump:
        for _, markup, _ in extract_pages(dump, _ARTICLES):
            if markup.lower().startswith("#redirect"):
                continue
            for line in filter_wiki(markup).splitlines():
                if paragraph := " ".join(_LEFT_OVER.sub("", line).split()):
                    yield paragraph
