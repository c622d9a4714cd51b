"""CoNLL: a token on each line, first, with its tag last, and an empty line after each sentence."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from lexsubcon.io.user_tables.lines import Lines, text_row
from lexsubcon.io.user_tables.row import Row

COMMENT = re.compile(r"# (?:id\s|.*=)")


def conll_rows(lines: Lines, column: str) -> Iterator[Row]:
    """The tokens are a list in a `column` named tokens, and a text with spaces in any other."""
    uncommented = (line for line in lines if not COMMENT.match(line[1]))
    for filled, group in groupby(uncommented, key=lambda line: bool(line[1].strip())):
        if not filled:
            continue
        numbers, texts = zip(*group, strict=True)
        read = text_row(numbers[0], {"lines": "".join(texts)})
        fields = [line.split() for line in read.cells["lines"].splitlines()]
        tokens, *others = map(list, zip(*fields, strict=False))
        problem = read.problem
        if len({len(each) for each in fields}) > 1 or not others:
            problem = problem or "each line of a sentence needs a token and as many tags"
        elif len(tokens) > 1 and tokens == [str(n) for n in range(1, len(tokens) + 1)]:
            problem = problem or "the first column has numbers, but it must have the tokens"
        names = [*(f"column_{number}" for number in range(2, len(others) + 1)), "ner_tags"]
        words = tokens if column == "tokens" else " ".join(tokens)
        yield Row(read.place, {column: words, **dict(zip(names, others, strict=False))}, problem)


def conll_text(record: Mapping[str, Any], names: Sequence[str], separator: str) -> str:
    cells = (record[name] for name in names if name in record)
    columns = [cell.split() if isinstance(cell, str) else cell for cell in cells]
    return "".join(f"{separator.join(fields)}\n" for fields in zip(*columns, strict=True))
