"""The review page in Chromium, from opening it to a PASS."""

import os
import shutil
import tomllib
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from tests.support import cli, flat

HOSTILE = '</script><img src=x onerror="document.title=1"> "quoted" \\ {{ 7*7 }}'
FILING = f"""<h1>Rules</h1>
<p>A player who surrenders forfeits half.</p>
<p>Giving up every tie costs 3.70%.</p>
<h1>Notices</h1>
<p>All rights reserved.</p>
<p>{HOSTILE.replace("<", "&lt;")}</p>
<h1>Eight decks</h1>
<table><tr><th>Figure<th>Value<th>Valeur<tr><td>House edge<td>2.90%<td>2.9%</table>
"""
WARNS = "const e = new Event('beforeunload', {cancelable: true}); return !dispatchEvent(e)"


@pytest.fixture
def browser(tmp_path):
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("Chromium and its driver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = ["--headless", "--disable-background-networking", "--disable-component-update"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1280,900"]
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*flags, "--no-sandbox"] if is_root else flags:
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(tmp_path)})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def test_a_review_from_opening_the_page_to_a_pass(browser, write):
    def find(selector):
        return browser.find_element("css selector", selector)

    def press(keys):
        browser.switch_to.active_element.send_keys(keys)

    cli(f"review {write('f.html', FILING)} --output review.html")
    browser.get(Path("review.html").resolve().as_uri())
    assert find("#progress").text == "0 of 6 decided"
    assert "may surrender, losing 1/2 of the bet" in find("aside").text
    assert find("td .holds").text == "2.90%"
    assert find(".remark.title").text == "applied: 8 decks"
    assert HOSTILE in find("main").text
    assert not browser.execute_script(WARNS)

    press("a")
    find("#item-1 [data-claim]").click()
    press("a")
    assert browser.execute_script(WARNS)
    browser.find_elements("css selector", "h3 .section")[1].click()
    assert find("#progress").text == "5 of 6 decided"
    assert not browser.find_elements("css selector", "#item-5 [data-decision=agrees]")
    press("m")
    press("value\n")
    press("Compliance desk")
    find("#save").click()
    WebDriverWait(browser, 30).until(lambda _: Path("review.toml").exists())
    assert not browser.execute_script(WARNS)
    assert browser.title == "Review: Casino War"

    assert tomllib.loads(Path("review.toml").read_text("utf-8"))["items"][4]["text"] == HOSTILE
    assert find("#saved code").text == "warodds verify f.html --review review.toml"
    assert flat(cli("verify f.html --review review.toml")).startswith(
        "PASS: 3 of 3 claims hold; "
        "reviewed by Compliance desk (2 agrees, 1 explained, 3 irrelevant)"
    )

    write("f.html", FILING.replace("half", "all").replace("2.90%", "2.88%"))
    cli("review f.html --review review.toml --output review.html")
    browser.refresh()
    assert find("#progress").text == "4 of 5 decided"
    assert find(".remark.wrong").text == "should be 2.90%"
