import re

import pytest
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Error, Keyword, Name, Number, String
from support import ROOT

from oraclelang.frontends.lexer import KEYWORDS, OracleLangLexer


def tokens(text):
    return [(kind, piece) for _, kind, piece in OracleLangLexer().get_tokens_unprocessed(text)]


def test_pygments_finds_it():
    assert type(get_lexer_by_name("oraclelang")) is type(get_lexer_for_filename("a.ol")) is OracleLangLexer


def test_its_keywords_are_the_grammars():
    rules = (ROOT / "oraclelang/syntax/grammar.lark").read_text().partition("\nNAME:")[0]
    assert set(KEYWORDS) == set(re.findall(r'"([A-Za-z]+)"', rules))


@pytest.mark.parametrize(
    ("text", "piece", "kind"),
    [
        ("def liar(): pass", "liar", Name.Function),
        ("return_value = 1", "return_value", Name),
        ("if₁ = 1", "if₁", Name),
        ("query(self, [], 1/2)", "query", Name.Builtin.Pseudo),
        ("len(x)", "len", Name.Builtin),
        ("m.len", "len", Name),
        ("x = 1e-9", "1e-9", Number),
        ("x # if", "# if", Comment.Single),
        ("'# if'", "# if", String),
        ('"""a\nif\n"""', "if", String),
        ('f"{flip():.2f}"', "flip", Name.Builtin.Pseudo),
        ('f"{{flip}}"', "flip", String),
        ('"{flip}"', "flip", String),
        ("'unclosed\nif", "if", Keyword),
        ("f'{unclosed\nif", "if", Keyword),
        (":help flip", ":help", Keyword.Pseudo),
    ],
)
def test_kinds(text, piece, kind):
    assert (kind, piece) in tokens(text)


def test_every_correct_program_is_read_whole():
    for folder in ("stdlib", "examples", "tests/programs"):
        for path in (ROOT / folder).rglob("*.ol"):
            text = path.read_text(encoding="utf-8-sig")
            if "# expect error" not in text:
                found = tokens(text)
                assert "".join(piece for _, piece in found) == text
                assert [piece for kind, piece in found if kind is Error] == [], path
