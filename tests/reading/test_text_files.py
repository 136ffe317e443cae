"""A file as people save it gives the same frame as a clean one, or an error that says what to do."""

import csv
import io
import warnings

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from helpers import read_table
from helpers.reading.header import OPENING_ROWS
from helpers.reading.source import LIMIT_MB

pytestmark = pytest.mark.filterwarnings("error")

HEADER = ["town", "people", "wage"]
ROWS = [["Købstad", "7772", "1234.5"], ["St Mary's", "86", ""], ["Als, Nord", "1623", "0.25"]]
TABLE = pd.DataFrame(
    {
        "town": ["Købstad", "St Mary's", "Als, Nord"],
        "people": [7772, 86, 1623],
        "wage": [1234.5, np.nan, 0.25],
    }
)


@pytest.fixture(params=[1, OPENING_ROWS], ids=["short", "long"])
def repeats(request):
    """What lies beyond the opening rows must follow the same rules."""
    return request.param


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", name="table.csv", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_table(tmp_path / name, **options)

    return read


def written(repeats, **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", **dialect).writerows([HEADER, *ROWS * repeats])
    return text.getvalue()


def european(repeats):
    return written(repeats, delimiter=";").replace(".", ",")


SAVED_AS = {
    "clean": written,
    "semicolons": lambda n: written(n, delimiter=";"),
    "tabs": lambda n: written(n, delimiter="\t"),
    "bars": lambda n: written(n, delimiter="|"),
    "all quoted": lambda n: written(n, quoting=csv.QUOTE_ALL),
    "decimal commas": european,
    "thousands commas": lambda n: written(n).replace("1234.5", '"1,234.5"').replace("7772", '"7,772"'),
    "thousands points": lambda n: european(n).replace("1234", "1.234").replace("7772", "7.772"),
    "thousands spaces": lambda n: european(n).replace("1234", "1\u00a0234").replace("7772", "7 772"),
    "CRLF": lambda n: written(n).replace("\n", "\r\n"),
    "CR": lambda n: written(n).replace("\n", "\r"),
    "no last line end": lambda n: written(n).strip(),
    "padding": lambda n: written(n, delimiter=";").replace(";", "  ; ").replace("\n", " \n"),
    "padding before quotes": lambda n: written(n, quoting=csv.QUOTE_ALL).replace('","', '",   "'),
    "empty rows": lambda n: written(n).replace("\nSt", "\n\n,,\n  \nSt") + ",,\n\n",
    "trailing separators": lambda n: written(n).replace("\n", ",\n"),
    "empty first column": lambda n: "," + written(n).replace("\n", "\n,"),
    "missing marker": lambda n: written(n).replace("86,", "86,NA"),
    "spreadsheet error": lambda n: written(n).replace("86,", "86,#DIV/0!"),
    "whole numbers with a point": lambda n: written(n).replace("86,", "86.0,"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_gives_the_same_frame(read, repeats, form):
    assert_frame_equal(read(SAVED_AS[form](repeats)), pd.concat([TABLE] * repeats, ignore_index=True))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_encodings(read, encoding):
    assert_frame_equal(read(written(1), encoding, "TABLE.CSV"), TABLE)


@pytest.mark.parametrize("word", ["Købstad", "£5", "é", "naïve", "½", "Brontë", "St Mary’s", "São Paulo"])
def test_one_western_character_after_many_plain_rows(read, repeats, word):
    text = "name,age\n" + "Bob,45\nAnn,3\n" * 20 * repeats + f"{word},23\n"
    assert read(text)["name"].iloc[-1] == word
    with pytest.warns(UserWarning, match="Windows-1252"):
        assert read(text, "cp1252")["name"].iloc[-1] == word


def test_another_legacy_encoding_is_not_garbled_in_silence(read):
    with pytest.warns(UserWarning, match="Does 'Gdañsk' look right.*cp1250"):
        read("town,n\nGdańsk,1\nLublin,2\n", "cp1250")


def test_accents_stored_apart_are_joined(read):
    assert read("name,n\nZo\u00eb,1\nZoe\u0308,2\n")["name"].tolist() == ["Zoë", "Zoë"]


def test_columns_lined_up_with_spaces(read, repeats):
    table = read(
        "id  town       wage\n" + ' 1  "St Giles"  2.5\n12  Poplar     10.0\n' * repeats, name="t.txt"
    )
    assert table.tail(2).to_dict("list") == {"id": [1, 12], "town": ["St Giles", "Poplar"], "wage": [2.5, 10]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("v\n1\n2.5\n", {"v": [1, 2.5]}),
        ("v\n1,5\n2,5\n", {"v": [1.5, 2.5]}),
        ("full name\nAnn Lee\nBob Ray\n", {"full name": ["Ann Lee", "Bob Ray"]}),
        ("x;y\n1,5;2,5\n3,25;4\n", {"x": [1.5, 3.25], "y": [2.5, 4]}),
        ("g,rt\na,1.793\nb,2\n", {"g": ["a", "b"], "rt": [1.793, 2]}),
        ("g,x\na,−1.5\nb,1e-3\n", {"g": ["a", "b"], "x": [-1.5, 0.001]}),
        ("town,1851,1861\nEly,5,6\nWells,7,9\n", {"town": ["Ely", "Wells"], "1851": [5, 7], "1861": [6, 9]}),
        (",x\n0,5\n1,6\n", {"column_1": [0, 1], "x": [5, 6]}),
        ("ok,x\nTRUE,5\nfalse,6\n", {"ok": [True, False], "x": [5, 6]}),
        ("care,x\nNone,5\nSome,6\n", {"care": ["None", "Some"], "x": [5, 6]}),
        ('note,x\n"one,\ntwo, three",5\nb,6\n', {"note": ["one,\ntwo, three", "b"], "x": [5, 6]}),
        ("height,x\n5'10\",1\n6'1\",2\n5'2\",3\n", {"height": ["5'10\"", "6'1\"", "5'2\""], "x": [1, 2, 3]}),
        ('said,x\n"well, ""no""",1\na  b,2\n', {"said": ['well, "no"', "a  b"], "x": [1, 2]}),
        ("g,x,y\na,+5,.5\nb,-Inf,5.\n", {"g": ["a", "b"], "x": [5, -np.inf], "y": [0.5, 5]}),
        (
            'h,t\n5\'6",a\n5\'7,"x, y"\n6\',"a, ""b"""\n',
            {"h": ["5'6\"", "5'7", "6'"], "t": ["a", "x, y", 'a, "b"']},
        ),
        ("loss,x\ntotal,1\npartial,2\ntotal,3\n", {"loss": ["total", "partial", "total"], "x": [1, 2, 3]}),
    ],
)
def test_unusual_tables_that_can_be_read_one_way(read, text, expected):
    assert read(text).to_dict("list") == expected


def test_one_column_is_not_split(read):
    assert read("weight\n60,5\nNA\n70,2\n")["weight"].dropna().tolist() == [60.5, 70.2]
    assert len(read("Occupation\nfarm labourer\nhouse maid\ncoal miner\n", name="t.txt")["Occupation"]) == 3


def test_only_the_last_extension_counts(read):
    assert_frame_equal(read(written(1), name="export.dta.csv"), TABLE)


def test_a_last_row_with_only_a_name_is_data(read):
    assert read("name,a,b\nAnn,1,2\nBob,3,4\nCy,,\n")["name"].tolist() == ["Ann", "Bob", "Cy"]


@pytest.mark.parametrize("cell", ["007", "12345678901234567890", "about 5", "-", "None", "12%", "£5"])
def test_a_cell_that_is_no_plain_number_is_kept_and_named(read, repeats, cell):
    with pytest.warns(UserWarning, match=f"'x' is kept as text, with '{cell}' in row {2 * repeats + 2}"):
        table = read("g,x\n" + "a,7\nb,8\n" * repeats + f"c,{cell}\n")
    assert table["x"].tail(2).tolist() == ["8", cell]


def test_na_among_labels_is_a_label(read, repeats):
    with pytest.warns(UserWarning, match="country.*'NA' counts as a label"):
        assert read("country,x\n" + "ZA,1\nNA,2\n" * repeats)["country"].iloc[-1] == "NA"


def test_three_decimals_throughout_a_file_of_tabs_are_mentioned(read, repeats):
    with pytest.warns(UserWarning, match="'1.793' in row 2 was read as a decimal"):
        assert read("g\trt\n" + "a\t1.793\nb\t2.000\n" * repeats)["rt"].tail(2).tolist() == [1.793, 2]


def test_gaps_in_a_single_column_are_mentioned(read):
    with pytest.warns(UserWarning, match=r"Empty rows were left out \(1\)"):
        assert read("x\n1\n\n2\n")["x"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("c;1,234;6\n", "'1,234' in row {row} is ambiguous"),
        ("c;1.234;6\n", "'1.234' in row {row} is ambiguous"),
        ("c;5\nd;5;6\n", "row {row} has 2"),
        ("\nc;5\nd;5\ne;1;2\n", "has 2"),
        ("c;5;6;7\nd;5\n", "row {row} has 4"),
        ("Total;4;6\n", "Row {row} looks like a total"),
        ('";5;6\n";7;8\nd;1;2\n', "row {row} joins several rows.*ditto"),
        ('";";6\nd;1;2\n', "row {row} joins several rows or cells"),
        ('"c;5;6\nd;7;8\n', "row {row} is never closed"),
        ('c;5;"6\nd;7;8\n', "row {row} is never closed"),
    ],
)
def test_trouble_at_the_end_of_a_file(read, repeats, ending, message):
    with pytest.raises(ValueError, match=message.format(row=10 * repeats + 2)):
        read("g;x;y\n" + "a;1;2\nb;3;4\n" * 5 * repeats + ending)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("g,x\n", "no data"),
        ('g,x\na,"1,234"\nb,56\n', "ambiguous"),
        ("g\tx\na\t1.234\nb\t56\n", "ambiguous"),
        ("Ann,23,1.5\nBob,45,2.5\n", "looks like data"),
        ("g,x,y\n,cm,kg\na,1,2\nb,3,4\n", "Rows 1 to 2 all look like column names"),
        (",Before,,\ng,x,y,z\na,1,2,3\nb,3,4,5\n", "Rows 1 to 2 all look like column names"),
        ("g,x,y\na,1,5\nb,2,5\nc,4,5\n,7,3\n", "looks like a total"),
        ("g,x\na\0,1\n", "control characters"),
    ],
)
def test_ambiguous_files_are_refused(read, text, message):
    with pytest.raises(ValueError, match="table.csv: .*" + message):
        read(text)


@pytest.mark.parametrize("title", ["", "Wages\n\n", "Wages, London, 1850\nSource: x\n"])
@pytest.mark.parametrize("separator", ";\t|")
def test_commas_on_every_line_are_never_taken_for_the_separator(read, title, separator):
    text = title + "name;wage, £\nSmith, John;1,5\nJones, Mary;2,25\nLee, Pat;3,5\n".replace(";", separator)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        assert read(text)["wage, £"].tolist() == [1.5, 2.25, 3.5]


def test_the_suggested_header_row_works(read, repeats):
    text = "STRING\tINTEGER\rEXPNAME\tVARIABLE\r1\t1\rtask\trt\r" + "cue\t250\rcue\t350\r" * repeats
    with pytest.raises(ValueError, match="header_row=4"):
        read(text)
    assert read(text, header_row=4)["rt"].mean() == 300


@pytest.mark.parametrize("header_row", [0, -1, 1.5, "2", True, 9])
def test_impossible_header_rows(read, header_row):
    with pytest.raises(ValueError, match="header_row"):
        read(written(1), header_row=header_row)


def test_a_missing_file_names_the_folder(tmp_path):
    with pytest.raises(FileNotFoundError, match=tmp_path.name):
        read_table(tmp_path / "absent.csv")


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(LIMIT_MB * 1_000_000 + 1)
    with pytest.raises(ValueError, match=f"limit of {LIMIT_MB} MB"):
        read_table(tmp_path / "huge.csv")


def test_damaged_files_are_read_or_refused_but_never_crash(read, repeats):
    rng = np.random.default_rng(0)
    outcomes = set()
    for _ in range(40):
        characters = list(written(repeats))
        for position in rng.integers(0, 70, 3) * rng.choice([1, -1]):
            characters[position] = rng.choice(list(',;"\n\t .0a'))
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                outcomes.add(type(read("".join(characters))))
        except ValueError as error:
            assert "\n" not in str(error)
    assert outcomes == {pd.DataFrame}
