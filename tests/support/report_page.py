"""report.html in a browser, as a user sees it."""


def leave_and_come_back(page):
    page.wait_for_function(
        "() => history.state.every(([id, value]) => document.getElementById(id).value === value)"
    )
    page.goto("about:blank")
    page.go_back()


class ReportPage:
    def __init__(self, page, path):
        self.page = page
        page.goto(path.as_uri())
        page.wait_for_selector("#found:not(:empty)")

    def weigh(self, **weights):
        for name, weight in weights.items():
            self.page.fill(f"#weight-{name}", str(weight))

    def metrics(self):
        """The row that follows the sliders."""
        script = "cells => cells.map(cell => cell.firstChild.data)"
        texts = self.page.locator("#live td").evaluate_all(script)
        return [float(text) if text[0].isdigit() else None for text in texts]

    def answers(self):
        lists = self.page.locator(".ours").all()
        return [each.locator(".word").all_text_contents() for each in lists]

    def bars(self, chart):
        texts = self.page.locator(f"#{chart} > span").all_text_contents()
        return dict(zip(texts[::2], map(float, texts[1::2]), strict=True))

    def copy(self, name):
        """What the button puts on the clipboard, when it is pressed by keyboard."""
        self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.tab_to(f"copy-{name}")
        self.page.keyboard.press("Enter")
        self.page.wait_for_selector(f"#copied:text('The {name} is copied')")
        return self.page.evaluate("navigator.clipboard.readText()")

    def tab_to(self, name):
        for _ in range(40):
            self.page.keyboard.press("Tab")
            if self.page.evaluate("document.activeElement.id") == name:
                return
        raise AssertionError(f"the keyboard does not reach #{name}")

    def text(self, name):
        return self.page.text_content(f"#{name}")

    def visible(self, *names):
        return [name for name in names if self.page.is_visible(f"#{name}")]
