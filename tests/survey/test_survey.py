import base64
import csv
import datetime
import io
import re
import tracemalloc
import zipfile
import zlib

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rfimlib.survey import SAMPLE, read_willingness_to_pay, survey_columns

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

ANSWERS = [12.5, 1250.75, 8]

# Written by xlwt: ANSWERS under "cost", and one bad cell under each other heading.
XLS = (
    "eNrtWE1oE0EU/mazmz/a/NhUaMUQC1atqVil6KXGSrWnlOrFHwRNmgjSmJU1HvSg1ZqTCIInxUuhHrxUvfiDCooXD0JF"
    "D4IgJHr0JCh4aLO+ebupSURoQIuV/Tbz5r03M2/ezs+byb6eDZem7nWW0YAdcKFi+uCu0QlKvqoQApWbpmSruZeS6WBZ"
    "weeliXRreNz6yiPnUM53GQruqs+JAh8pHcZJjOj5bGwJsYt9SAnpwwBRgZukCaCDvVrBdIxpG9M7XPMJ052sucJ0gOqW"
    "xCHMJkZ6ttur+IDSxWUBSLsPuM171vShHS/lKj5/VVh1NQwax1O5ZVYQVVswDZrQ4Ww+a0g5iFvwAwcJvclk79BQCRGa"
    "7Gl8M2PA1+qufhZz9EurFyD993q95zd6L01io/6aogITMI/yJilSgF6jWmthcI5Wv9ve06Qb008VKMukCllaGWldz2VT"
    "eQ3IGoZukOaYbpw4nUtRFO+Lb+nfvGlbv18GfA4QoboA0cobp4VoBkHmw7x9QuTh3O0vb5Lp0cQR1kzwoWAdHWulpzBx"
    "QbagxgEuYWdp3QI93GIj04tsdRXznUwjVIfy7tF2m9kzyXUucWk39bOV8TaxroZfT3zx896H0eKnxAbiZ4bLZyMz7xJT"
    "6KKRylB7+UwiLuLixnWJR4lqLuww84Fpxy8hx6uEbN9N+3wMYl5uMkKYqSXJ0RELkmKPlSW5SHItSCpJqm1ZNFh+St4I"
    "tny5TQbA+y/k22uKl6jCPVi8tOgRbqwmXrWty2PZMuRBVMifS3ahsHP1zivchWY74WqocU7xsy5Mw0d3BIXckA0o4v6E"
    "Hw4cOHDgwIEDBw7+XQi+koJvdap9EXfzRdH6rjNPqeJ8JvlvsQ86PQX6U7kbecoNnGlq/ayEJqq2xCLbVL8XSuyn3g2M"
    "I81+jDe9fukvmqh9n0U3DP25LdRs/5Vm/PzL/f8AV7reTA=="
)


def read(content, **choices):
    data = content.encode() if isinstance(content, str) else content
    return read_willingness_to_pay(io.BytesIO(data), **choices).tolist()


def workbook(*sheets, formats=()):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Class {number}")
        for row in rows:
            sheet.append(row)
    for address, number_format in formats:
        sheet[address].number_format = number_format
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def rewritten(data, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file, "w", 8) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


def test_sample_agrees_with_pandas():
    expected = pd.read_csv(SAMPLE, skiprows=1)["price"]
    assert read_willingness_to_pay(SAMPLE).tolist() == expected.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffname,price\r\nA,12.5\r\nB,1250.75\r\nC,8\r\n",
        "name;cost, EUR\nA;12,5\nB;1.250,75 €\nC;8,-",
        "name\tcost\rA\t$12.50\rB\tUSD 1,250.75\rC\t8",
        "sep=;\nname;cost\nA;12,5\nB;1\u00a0250,75\nC;8",
        "cost\n12,5\n1250,75\n8",
        'cost\n12.5\n"1,250.75"\n8',
        "Spring survey\nPrice\n12,5\n1250,75\n8",
        "Survey, spring\nname,price\nA,12.5\nB,1250.75\nC,8",
        "Survey,,,\n,,,\n,name,,cost\n,A,,12.5\n,,,\n,B,,1250.75\n,C,,8",
        "12.5\n1'250.75\n８．０",
        "A,12.5\nB,1250.75\nC,8",
        "name,2024\nA,12.5\nB,1250.75\nC,8",
        "name,cost\nA,12.5,\nB,1250.75\nMax,8,",
        'Timestamp,Days,Q1\n1/2/2024 9:00,Mo;Tu,12.5\n1/2/2024 9:01,"a\nb",1250.75\n1/2/2024,,8',
    ],
)
def test_text_as_people_save_it(text):
    assert read(text) == ANSWERS


@pytest.mark.parametrize(
    ("text", "choices", "expected"),
    [
        ("cost\n1.234\n20", {"decimal": ","}, [1234, 20]),
        ("cost\n1,234\n20", {"decimal": ","}, [1.234, 20]),
        ("cost\n1,234\n20", {"decimal": "."}, [1234, 20]),
        ("12,5\n13,5", {"decimal": ","}, [12.5, 13.5]),
        ("12,5\n13,6", {"decimal": ".", "column": "column B"}, [5, 6]),
        ("id,My  Cost \n1,20\n2,25", {"decimal": ",", "column": "my cost"}, [20, 25]),
        ("Survey\ncost\n20\n25", {"column": "cost"}, [20, 25]),
        ("цена\n20".encode("cp1251"), {"encoding": "cp1251", "column": "цена"}, [20]),
    ],
)
def test_choices_settle_doubts(text, choices, expected):
    assert read(text, **choices) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cost\n20\n1.234", "“1.234” in row 3 is ambiguous"),
        ("12,5\n13,5", "“12,5”.*two columns"),
        ("a;cost\nA;1.5\nB;2,5", "row 3.*another decimal mark"),
        ("size,cost\n20,5", "“size”, “cost”"),
        ("size,price\n20,lots", "“price”, “size”"),
        ("age,price\n20,lots", "“price” holds no amounts: row 2"),
        ("cost,Cost\n4,5", "“cost column A”, “Cost column B”"),
        ("cost\n$5\n6 €", "row 3 is in another currency than “.5” in row 2"),
        ("cost\n2000 JPY\n¥300\n100 CNY", "row 4 is in another currency than .* row 2"),
        ("cost\n$5\n6 USD\n7 CAD", "row 4 is in another currency than .* row 3"),
        ("a,cost\nA,5\nB,6\nAverage,5.5", "row 4.*Average"),
        ("a,cost\nA,5\nB,6\n,11", "row 4.*total"),
        ("cost\n5\n6\n\n5.5", "row 5.*average"),
        ("a,price\nA,12,5\nB,13,5", "several columns"),
        ("a,b,cost\nA,x,5\nB,6", "several columns"),
        ("a,cost,b\nA,5,x\nB,6", "row 3.*2 cell"),
        ('cost,a\n5,"A\n6,B', "row 2.*quotation"),
        ("cost\n5\nlots\n6\nno idea", "row 3 .“lots”., row 5 .“no idea”"),
        ("Age,Your top figure\n19,£11-£20\n20,Under £5", "“Your top figure” are ranges"),
        ("ID,Q1\n1,5 to 10\n2,20+\n3,15", "“Q1” are ranges"),
        ("ID,Age,Q1\n1,19,lots\n2,23,little", "no column looks like prices"),
        (",Q1\n0,lots\n1,little\n2,some", "no column looks like prices"),
        (b"cost\n5 \x81", "not text"),
        ("", "no numbers"),
        (b"PK\x03\x04 cut short", "not a readable Excel"),
    ],
)
def test_doubts_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize("text", ["a,cost\nA,12,5\nB,13,5", "a,cost,b\nA,12,5,\nB,13,5,"])
def test_unquoted_decimal_commas_are_not_cut_off(text):
    with pytest.raises(ValueError, match=r"row 2.*cell"):
        read(text, column="cost")


@pytest.mark.parametrize("top", ["", "who,cost\n", "Survey\n\nwho,cost\n"])
@pytest.mark.parametrize(
    "bad", ["inf", "1e999", "TRUE", "#DIV/0!", "2024-01-02", "2O", "5%", "twenty", "5-10"]
)
def test_a_bad_first_answer_is_never_a_heading(top, bad):
    row = len(top.splitlines()) + 1
    with pytest.raises(ValueError, match=f"row {row} "):
        read(f"{top}A,{bad}\nB,5\nC,6")
    assert read(f"{top}A,{bad}\nB,5\nC,6", leave_out=row) == [5, 6]


@pytest.mark.parametrize("top", ["", "who,cost\n", "Survey\n\nwho,cost\n"])
@pytest.mark.parametrize("blank", ["", " ", "NA", "n/a", "nan", "NaN", ".", "-"])
def test_no_answer_is_skipped_aloud(top, blank):
    first = len(top.splitlines()) + 1
    with pytest.warns(UserWarning, match=f"^2 skipped.*: row {first}, row {first + 2}$"):
        assert read(f"{top}A,{blank}\nB,5\nC,{blank}\nD,6") == [5, 6]


def test_an_empty_row_in_a_lone_column_is_no_answer():
    with pytest.warns(UserWarning, match="^1 skipped.*: row 3$"):
        assert read('cost\n5\n""\n7\n9\n\n') == [5, 7, 9]


@pytest.mark.parametrize(
    ("answers", "rows"),
    [
        ([10, 20, 18, 1000000, 12.5, 15], "row 5 [^r]*$"),
        ([12.5, -99, 15, 0, 7.75, 30, -99, 18, 25, 14], "row 3 [^r]*row 8 [^r]*$"),
        ([10] * 20 + [1000000], "row 22 [^r]*$"),
        ([12, 15, 20, 14, 13, 1000000, 1000000], "row 7 [^r]*row 8 [^r]*$"),
    ],
)
def test_answers_far_from_the_rest_are_kept_and_named(answers, rows):
    with pytest.warns(UserWarning, match=f"far from the rest: {rows}"):
        assert read("\n".join(map(str, ["cost", *answers]))) == answers


QUALTRICS = (
    "StartDate,Progress,Duration (in seconds),Q1,Q2\n"
    'Start Date,Progress,Duration (in seconds),How old are you?,"Your top figure, in pounds"\n'
    + ",".join(f'"{{""ImportId"":""{name}""}}"' for name in ["start", "a", "b", "QID1", "QID2"])
    + "\n2026-03-02 10:00,100,31,19,12.5\n2026-03-02 10:01,90,17,22,1250.75\n2026-03-02,100,9,20,8"
)


def zipped(**files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in files.items():
            archive.writestr(f"{name}.csv", text)
            archive.writestr(f"__MACOSX/._{name}.csv", b"\0\5")
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        QUALTRICS,
        QUALTRICS.replace(",", "\t").encode("utf-16"),
        workbook(list(csv.reader(io.StringIO(QUALTRICS)))),
        zipped(form="Timestamp,Q1\n1/2/2024,12.5\n1/2/2024,1250.75\n1/2/2024,8"),
        "Größe;Preis\nklein;12,5 €\ngroß;1250,75 €\nklein;8 €".encode("cp1252"),
        "Preis\tø\n₹12.5\tø\n₹1250.75\tø\n₹8\tø",
        '"","Q1"\n"1",12.5\n"2",1250.75\n"3",8',
        "Respondent ID,Q1\n,Open-Ended Response\n4711,12.5\n815,1250.75\n42,8",
        "Student ID,Age,Q1\n4711,19,12.5\n815,23,1250.75\n42,20,8",
        "Would you pay by card?,price\nyes,12.5\nno,1250.75\nno,8",
        "What would you pay for a pound of coffee?\n$12.5\n$1250.75\n8 USD",
    ],
    ids=lambda content: ascii(content[:20]),
)
def test_exports_need_no_choice(content):
    assert read(content) == ANSWERS


def test_an_answer_may_equal_the_total_of_the_others():
    assert read("0\n5\n5\n10\n0\n20") == [0, 5, 5, 10, 0, 20]


def test_every_name_in_a_message_can_be_chosen():
    ends = "What is the most that you would pay if ", " went to the concert? (a number only)"
    text = ",".join(who.join(ends) for who in ["nobody", "everybody", "nobody"]) + "\n1,2,3"
    with pytest.raises(ValueError) as refusal:
        read(text)
    names = re.findall("“(.*?)”", str(refusal.value))
    assert [read(text, column=name) for name in names] == [[1], [2], [3]]
    assert read(QUALTRICS, column="Q1: how old are you?") == [19, 22, 20]


def test_memory_follows_the_answers_and_not_the_cells():
    text = "cost" + ",note" * 9 + "\n" + ("12.5" + ",ab" * 9 + "\n") * 30_000
    read("cost\n1")
    tracemalloc.start()
    assert len(read(text)) == 30_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * len(text)


@settings(derandomize=True, deadline=None)
@given(
    cents=st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=4),
    delimiter=st.sampled_from(",;\t"),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
    form=st.sampled_from(["{}", "${}", "{} €"]),
)
def test_formatted_amounts_come_back(cents, delimiter, marks, form):
    values = [amount / 100 for amount in cents]
    typed = [form.format(f"{v:,.2f}".translate(str.maketrans(",.", marks))) for v in values]
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("who", "cost"), *(("A", t) for t in typed)])
    assert read(file.getvalue()) == values


def test_an_upload_can_be_read_twice():
    upload = io.BytesIO(workbook([["Survey"], [], ["age", "cost"], [20, 12.5], [21, " 8,5 "]]))
    assert survey_columns(upload) == ("age", "cost")
    assert read_willingness_to_pay(upload, "cost").tolist() == [12.5, 8.5]


@pytest.mark.parametrize("bad", [True, datetime.date(2024, 1, 2), "#N/A", "=1+1"])
def test_bad_workbook_cells(bad):
    with pytest.raises(ValueError, match="row 2 "):
        read(workbook([["who", "cost"], ["A", bad], ["B", 5]]))


def test_computed_formulas_count_unless_they_are_totals():
    def computed(formula):
        return rewritten(workbook([["cost"], [4], [8], [formula]]), b"<v />", b"<v>6</v>")

    assert read(computed("=2*3")) == read(computed("=MAX(B4:C4)")) == [4, 8, 6]
    with pytest.raises(ValueError, match=r"row 4.*AVERAGE"):
        read(computed("=AVERAGE(A2:A3)"))


def test_currencies_in_number_formats():
    formats = [("A1", '"$"0.00'), ("A2", "0.00 [$€-407]")]
    with pytest.raises(ValueError, match=r"€6” in row 2 is in another"):
        read(workbook([[5], [6]], formats=formats))


def test_several_sheets():
    data = workbook([[5]], [[6]])
    assert read(data, sheet="class 2") == [6]
    with pytest.raises(ValueError, match="“Class 1”, “Class 2”"):
        read(data)
    assert read(zipped(a="5", b="6"), sheet="b.csv") == [6]


def test_xls():
    data = zlib.decompress(base64.b64decode(XLS))
    assert read(data, column="cost") == ANSWERS
    for column in ["date", "boolean", "error", "formula"]:
        with pytest.raises(ValueError, match="row 2"):
            read(data, column=column)


def test_size_limits():
    swollen = rewritten(workbook([[5]]), b"</sheetData>", b" " * 30_000_000 + b"</sheetData>")
    for data, message in [(b"1" * 10_000_001, "bytes"), (swollen, "unzips")]:
        with pytest.raises(ValueError, match=message):
            read(data)
    with pytest.raises(ValueError, match="2,000,000 cells"):
        read(("1" + "," * 10_000 + "\n") * 201)


def test_bad_arguments():
    with pytest.raises(TypeError, match="source"):
        read_willingness_to_pay(io.StringIO("5"))
    for name in ["column", "sheet", "decimal", "encoding"]:
        with pytest.raises(ValueError, match=f"{name} must.*'nonesuch'"):
            read("cost\n5", **{name: "nonesuch"})
