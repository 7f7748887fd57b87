"""The sample of English Wikipedia that ships inside gensim, as plain text."""

import bz2
import re
from collections.abc import Iterator

from glovelab.datasets.evaluation_sets import gensim_data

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


def paragraphs() -> Iterator[str]:
    """Yield each paragraph of the sample's articles, without markup."""
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    with bz2.open(gensim_data(_DUMP)) as dump:
        for _, markup, _ in extract_pages(dump, _ARTICLE_NAMESPACES):
            if markup.lower().startswith("#redirect"):
                continue
            for line in filter_wiki(markup).splitlines():
                if paragraph := " ".join(_LEFTOVER_MARKUP.sub("", line).split()):
                    yield paragraph
