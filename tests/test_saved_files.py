"""A program means the same however an editor saved it."""

import unicodedata

import pytest
from support import quiet

from oraclelang import OracleLangError

PROGRAM = '''# Café
def moitié(μ):
    """Two lines,
    the second indented."""
    if flip(μ):
        return [1, 0;
                0, 1][0, 0] + \\
            1

    return 0
print(expect(lambda: moitié(1/4)), len("""a
b"""))
'''
WAYS = {
    "as it is": PROGRAM,
    "byte order mark": "\ufeff" + PROGRAM,
    "Windows line ends": PROGRAM.replace("\n", "\r\n"),
    "old Mac line ends": PROGRAM.replace("\n", "\r"),
    "mixed line ends": PROGRAM.replace("\n", "\r\n", 4),
    "tabs": PROGRAM.replace("    ", "\t"),
    "no last line end": PROGRAM.rstrip(),
    "spaces at the very end": PROGRAM + "    ",
    "blank lines at both ends": "\n  \n" + PROGRAM + "\n\n",
    "spaces on a blank line": PROGRAM.replace("\n\n", "\n  \t \n"),
    "spaces after a colon": PROGRAM.replace(":\n", ":  \n"),
    "page break": PROGRAM.replace("print", "\f\nprint"),
    "separate accents": unicodedata.normalize("NFD", PROGRAM),
    "micro sign for mu": PROGRAM.replace("μ", "\u00b5", 1),
    "shebang": "#!/usr/bin/env oraclelang\n" + PROGRAM,
}


def run_saved(folder, data):
    (folder / "saved.ol").write_bytes(data)
    interpreter = quiet()
    interpreter.run_file(folder / "saved.ol")
    return interpreter.output.getvalue()


@pytest.mark.parametrize("way", WAYS)
def test_the_result_is_the_same(tmp_path, way):
    assert (
        run_saved(tmp_path, WAYS[way].encode()) == "1/2 3\n"
    )  # 2 with probability 1/4; "a", a line end, "b"


@pytest.mark.parametrize("way", ["byte order mark", "Windows line ends", "old Mac line ends"])
def test_an_error_is_at_the_same_place(tmp_path, way):
    with pytest.raises(OracleLangError, match=r"saved\.ol:5:13: 'nope'"):
        run_saved(tmp_path, WAYS[way].replace("flip(μ)", "flip(nope)").encode())


@pytest.mark.parametrize(
    "data",
    ["# Café\nprint(1)".encode("cp1252"), "print(1)".encode("utf-16"), "print(1)".encode("utf-16-le")],
    ids=["Windows-1252", "UTF-16", "UTF-16 without a mark"],
)
def test_another_encoding_is_refused_by_name(tmp_path, data):
    with pytest.raises(OracleLangError, match="UTF-8"):
        run_saved(tmp_path, data)
