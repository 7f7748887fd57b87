"""Make corpus/tour/counts.npz from the texts that corpus/README.md describes.

python scripts/make_tour_counts.py TEXT [TEXT ...]
"""

import sys
from pathlib import Path

from glovelab.datasets import word_groups
from glovelab.formats.text_file import TextFile
from glovelab.glove.corpus import from_topics

VOCABULARY = 20_000

if __name__ == "__main__":
    corpus = from_topics({name: TextFile(Path(name)) for name in sys.argv[1:]})
    word_groups.save_counts(word_groups.COUNTS_FILE, corpus, size=VOCABULARY)
