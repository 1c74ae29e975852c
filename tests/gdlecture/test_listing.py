"""What `gdlecture text` lists."""

import re
import tomllib

from gdlecture.cli.listing import text_table, value_table
from gdplan.lesson.reading import open_lesson
from gdplan.run import Run


def run_of(**settings):
    return Run.of(open_lesson(None, {"steps": 5, "scene": ["title"]} | settings).lesson)


def test_the_values_are_those_for_sentences_and_not_the_pieces_of_formulas():
    names = set(re.findall(r"\{(\w+)\}", value_table(run_of(notation="ng"))))
    assert {"w", "b", "eta", "L", "y_hat", "x_name", "final_loss"} <= names
    assert not names & {"c0", "t1", "sum_rows", "ln_symbol", "L_in_full", "x_i", "t0_i"}


def test_a_worksheets_texts_are_listed_where_one_is_written():
    assert "worksheet.advice" in tomllib.loads(text_table(run_of(format=["worksheet"]), everything=False))["text"]
    assert "worksheet." not in text_table(run_of(), everything=False)
