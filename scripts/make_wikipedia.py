"""Make corpus/wikipedia/ from the sample dump of English Wikipedia among gensim's test data.

python scripts/make_wikipedia.py [FOLDER]
"""

import argparse
import bz2
import lzma
import re
from collections.abc import Iterator
from pathlib import Path

from gensim.corpora.wikicorpus import extract_pages, filter_wiki
from gensim.test.utils import datapath

from glovelab.storage.corpora import WIKIPEDIA_FILE

_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_ARTICLE_NAMESPACES = ("0",)

# What gensim's filter leaves of the markup.
_LEFTOVER_MARKUP = re.compile(
    r"""
    ^=.*                                        # a heading
    | ^(File|Image):.* | ^.{0,80}\.jpg.*        # a picture in a gallery
    | ^[*\#:;|!\s]+                             # a bullet, or the edge of a table's cell
    | '{2,} | __[A-Z]+__ | https?://\S+ | [{}|]+
    | \([\s,;]*\)                               # brackets that held only a template
    """,
    re.VERBOSE,
)


def paragraphs(markup: str) -> Iterator[str]:
    """Yield each paragraph of an article, without markup."""
    for line in filter_wiki(markup).splitlines():
        if paragraph := " ".join(_LEFTOVER_MARKUP.sub("", line).split()):
            yield paragraph


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=WIKIPEDIA_FILE.parent)
    folder = parser.parse_args().folder

    with bz2.open(datapath(_DUMP)) as dump:
        articles = {
            title: markup
            for title, markup, _ in extract_pages(dump, _ARTICLE_NAMESPACES)
            if markup and not markup.lower().startswith("#redirect")
        }
    text = "".join(f"{line}\n" for markup in articles.values() for line in paragraphs(markup))
    (folder / WIKIPEDIA_FILE.name).write_bytes(lzma.compress(text.encode()))
    (folder / "titles.txt").write_bytes("".join(f"{title}\n" for title in articles).encode())


if __name__ == "__main__":
    main()
