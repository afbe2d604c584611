"""Uploading a survey, as a reader does it."""

import pytest

from tests.browsing import wait_until_drawn

pytestmark = pytest.mark.browser

HEADING = "<i>price</i>"
SURVEY = f"age;{HEADING}\n20;10.000\n21;9.000\n22;8.000\n23;1.000".encode()
TIPPING = "falls to 10,000, and drops from 75% to 0% when the price rises above 17,000"


def test_a_reader_uploads_mends_and_shares_a_survey(server, page):
    from playwright.sync_api import expect

    panel = page.locator(".rf-panel-own-survey")
    sentence, notices = panel.locator(".rf-sentence"), panel.locator(".rf-notices")

    def upload(name, content):
        with page.expect_file_chooser() as chooser:
            panel.get_by_role("button", name="Upload").click()
        chooser.value.set_files({"name": name, "mimeType": "text/csv", "buffer": content})

    def shows(where, text):
        expect(where).to_contain_text(text, timeout=30_000)

    page.goto(server.page("7-own-market"))
    wait_until_drawn(page)
    upload("huge.csv", b"1\n" * 9_000_000)  # more than the server takes in one message
    shows(notices, "'huge.csv' is larger than 2 MB")
    upload("bad.csv", b"price\n1\nlots\n3")
    shows(notices, "row 3")
    panel.get_by_role("slider", name="Price").press("ArrowLeft")
    expect(notices).to_be_empty(timeout=30_000)
    shows(sentence, "The synthetic sample")

    upload("<b>class.csv", SURVEY)
    shows(notices, "Choose a column")
    panel.get_by_label("Column").select_option(index=2)
    shows(notices, "decimal")
    panel.get_by_label("Decimal mark").select_option(index=2)
    shows(sentence, f"'{HEADING}' in '<b>class.csv' has 4 answers, with mean 7,000")
    assert panel.locator(".rf-sentence *, select i").count() == 0

    social_value = panel.get_by_role("spinbutton", name="Social value")
    social_value.fill("12000")
    social_value.press("Enter")
    shows(sentence, TIPPING)
    page.wait_for_url("**own-survey.social_value=12000**")
    assert "class" not in page.url

    page.reload()
    shows(notices, "a link never carries the file")
    upload("again.csv", b"price\n10000\n9000\n8000\n1000")
    shows(sentence, TIPPING)
