"""The text of a request as a file of token ids, whether it is prose or a column of tables."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from glovelab.errors import LimitError, join_names
from glovelab.formats.text_column import ColumnReader, as_chunks, reporting, rows_phrase
from glovelab.formats.text_groups import group_notices, grouped
from glovelab.formats.text_kinds import SAVE_ALONE
from glovelab.formats.text_survey import TextSurvey, word_notices
from glovelab.glove.kernels.token_ids import TokenEncoder
from glovelab.glove.tokenize import Text, Tokens
from glovelab.training import sources
from glovelab.training.checkpoints import Workspace
from glovelab.training.progress import ProgressListener
from glovelab.training.request import TrainingRequest

MAX_TOPICS = 1000
_MAX_TOPICS_REPORTED = 12
_TOKENS_PER_CHUNK = 1 << 20
_TOKENISING_SETTINGS = ("split", "tokens")
"""These are needed before the text's length can decide the other defaults."""


def write_token_ids(
    request: TrainingRequest, workspace: Workspace, path: Path
) -> tuple[TokenEncoder, dict[str, Any] | None]:
    """Write the token ids to `path`. Return their encoder and, for tables, a record of what was read."""
    listener, files, survey = request.listener, request.files(workspace.out), TextSurvey()
    recipe = request.recipe(
        {name: value for name, value in request.settings.items() if name in _TOKENISING_SETTINGS}
    )
    encoder, table = TokenEncoder(recipe.tokens), None
    listener.begin("Reading", sources.total_bytes(files) or None)
    with path.open("wb") as out:

        def encode(text: Text) -> int:
            """Append a text's token ids, and return its number of words."""
            before = int(encoder.counts.sum())
            out.writelines(chunk.data for chunk in encoder.encode(text, recipe.split))
            return int(encoder.counts.sum()) - before

        if request.column:
            table = _encode_column(request, files, workspace.folder, survey, encode)
        elif request.text:
            encode(request.text if request.tokenised else survey.passing(request.text))
        else:
            encode(sources.read_all(files, request.encoding, listener.advance, survey.add))
    can_name_column = request.text is None and not request.column
    notices = survey.notices(
        encodings=not request.encoding, way_out=sources.NAME_THE_COLUMN if can_name_column else SAVE_ALONE
    )
    for notice in [*notices, *word_notices(encoder.sample())]:
        listener.notice(notice)
    return encoder, table


def read_token_ids(path: Path, listener: ProgressListener) -> Iterator[Tokens]:
    """Yield the token ids at `path` in chunks, and advance the listener by the bytes of each."""
    with path.open("rb") as source:
        while block := source.read(4 * _TOKENS_PER_CHUNK):
            yield np.frombuffer(block, np.int32)
            listener.advance(len(block))


def _encode_column(
    request: TrainingRequest,
    files: list[Path],
    folder: Path,
    survey: TextSurvey,
    encode: Callable[[Text], int],
) -> dict[str, Any]:
    """Encode the column's texts, a topic at a time as the lab does, and return the record of that."""
    assert request.column is not None
    listener = request.listener
    reader = ColumnReader(request.column, request.group_by, request.encoding, survey.add_encoding)
    rows = sources.read_rows(files, reader, listener.advance)
    topics, notices = list[dict[str, Any]](), list[str]()
    if request.group_by:
        with grouped(rows, folder, check_topic_count) as groups:
            listener.begin("Splitting", reader.rows)
            for group in groups:
                step = max(1, group.rows // 100)
                text = as_chunks(reporting(group.texts(), partial(listener.advance, step), every=step))
                words = encode(survey.passing(text, f"The topic “{group.name}”"))
                topics.append({"name": group.name, "rows": group.rows, "length": words})
            notices = group_notices(groups)
    else:
        encode(survey.passing(as_chunks(row.text for row in rows), "The column of text"))
    listener.report(f"Table: {rows_phrase(reader.rows)} of {reader.label()}.")
    if topics:
        sizes = [f"{each['name']} ({rows_phrase(each['rows'])}, {each['length']:,} words)" for each in topics]
        listed = join_names(sizes[:_MAX_TOPICS_REPORTED], more=len(sizes) - _MAX_TOPICS_REPORTED)
        listener.report(f"Topics: {listed}. They share one matrix.")
    for notice in [*reader.notices(), *notices]:
        listener.notice(notice)
    return {"column": request.column, "group_by": request.group_by, "rows": reader.rows, "topics": topics}


def check_topic_count(count: int) -> None:
    """Raise LimitError if a table may not have this many groups."""
    if count > MAX_TOPICS:
        raise LimitError(
            f"The column to group by has more than the limit of {MAX_TOPICS:,} values. "
            "Choose one that has a few, such as a party or a decade.",
            setting="group_by",
        )
