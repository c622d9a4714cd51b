"""The editor in a real browser, on the real server and models."""

import re

import pytest
from playwright.sync_api import expect

from lexsubcon.api.model_lock import using_models
from support.running_app import RunningApp, wait_until

expect.set_options(timeout=30_000)
TEXT = "🦊 <b>Hi</b>.\n🦊 It was an awful film. We looked into it."


@pytest.fixture(scope="module")
def app(substituter):
    with RunningApp(substituter) as running:
        yield running


@pytest.fixture
def page(browser, app):
    """Fails the test if a script fails, or if the page asks anything of another server."""
    context, faults = browser.new_context(permissions=["clipboard-read"]), []
    page = context.new_page()
    page.on("pageerror", faults.append)
    page.on("request", lambda asked: asked.url.startswith(app.url) or faults.append(asked.url))
    page.goto(app.url)
    page.fill("#text", TEXT)
    yield page
    context.close()
    assert faults == []


def place_of(page, word):
    """Where the layer of marks has the word. A click there shows that the text lies on top."""
    script = """word => {
      const marks = document.getElementById("marks");
      const nodes = document.createTreeWalker(marks, NodeFilter.SHOW_TEXT);
      while (nodes.nextNode() && !nodes.currentNode.data.includes(word));
      const range = new Range(), start = nodes.currentNode.data.indexOf(word);
      range.setStart(nodes.currentNode, start);
      range.setEnd(nodes.currentNode, start + word.length);
      return range.getBoundingClientRect().toJSON();
    }"""
    box = page.evaluate(script, word)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def option(page, word):
    return page.get_by_role("button", name=re.compile(f"^{word}, confidence"))


def test_click_take_undo_and_copy(page):
    page.mouse.click(*place_of(page, "awful"))
    option(page, "terrible").click()
    changed = TEXT.replace("an awful", "a terrible")
    expect(page.locator("#text")).to_have_value(changed)
    page.click("#copy")
    assert page.evaluate("navigator.clipboard.readText()") == changed
    page.click("#undo")
    expect(page.locator("#text")).to_have_value(TEXT)
    assert page.locator("#marks b").count() == 0


def test_a_possessive_is_mended_and_a_name_gets_a_warning(page):
    page.fill("#text", "We hung up the ladies' coats in London.")
    page.mouse.click(*place_of(page, "ladies"))
    option(page, "women").hover()
    expect(page.locator("#preview")).to_have_text("We hung up the women's coats in London.")
    option(page, "women").click()
    expect(page.locator("#text")).to_have_value("We hung up the women's coats in London.")
    page.mouse.dblclick(*place_of(page, "London"))
    expect(page.locator("#note")).to_have_text("Take care: it is a name.")


def test_the_keyboard_alone_goes_from_word_to_word_and_takes_one(page):
    page.keyboard.press("Control+,")
    expect(page.locator("#word")).to_have_text("looked into")
    page.keyboard.press("Control+,")
    expect(page.locator("#word")).to_have_text("film")
    page.keyboard.press("Control+.")
    expect(page.locator("#word")).to_have_text("looked into")
    second = page.locator("#substitutes .word").nth(1).text_content()
    for key in ("Tab", "Escape", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#preview")).to_have_text(f"We {second} it.")
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_have_value(TEXT.replace("looked into", second))
    page.keyboard.press("Control+z")
    expect(page.locator("#text")).to_have_value(TEXT)


def test_typing_goes_on_while_the_server_works_and_its_late_answer_is_not_shown(page, substituter):
    with using_models():
        page.mouse.dblclick(*place_of(page, "awful"))
        expect(page.locator("#word")).to_have_text("awful")
        page.wait_for_timeout(600)
        wait_until(lambda: substituter._engine._waiting)
        page.keyboard.type("enormous")
        expect(page.locator("#text")).to_have_value(TEXT.replace("awful", "enormous"))
    first = page.locator("#substitutes .word").first.text_content()
    assert first == substituter.suggest("🦊 It was an *enormous* film.").substitutes[0].word


def test_hard_words_are_marked_and_get_simpler_ones(page):
    page.fill("#text", "We will commence the big task.\nIt is a colossal one.")
    page.check("#simpler")
    expect(page.locator("mark.hard")).to_have_text(["commence", "colossal"])
    page.mouse.click(*place_of(page, "commence"))
    option(page, "start").click()
    expect(page.locator("mark.hard")).to_have_text(["colossal"])
    expect(page.locator("#count")).to_have_text("11 words · 1 could be simpler")


def test_the_text_survives_a_lost_server_and_a_reload(page, app):
    app.__exit__()
    try:
        page.keyboard.type(" It is big")
        expect(page.locator("#warning")).to_contain_text("doesn't answer")
    finally:
        app.__enter__()
    expect(option(page, "large")).to_be_visible()
    expect(page.locator("#warning")).to_be_hidden()
    page.reload()
    expect(page.locator("#text")).to_have_value(f"{TEXT} It is big")


def test_a_narrow_dark_window_shows_the_word_above_its_substitutes(page):
    page.set_viewport_size({"width": 340, "height": 640})
    page.emulate_media(color_scheme="dark")
    page.fill("#text", "It is  in the, " * 9 + "\n\n" + TEXT)
    x, y = place_of(page, "awful")
    page.mouse.click(x, y)
    expect(option(page, "terrible")).to_be_in_viewport()
    assert y < page.locator("aside").bounding_box()["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    expect(page.locator("#sheet")).to_have_css("background-color", "rgb(31, 34, 38)")
