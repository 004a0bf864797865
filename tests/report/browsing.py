"""Reading and working the HTML report, as its tests do."""


def listed(page):
    return page.locator("#rows button").all_text_contents()


def crumbs(page):
    return page.locator("#crumbs button").all_text_contents()


def opened(page):
    return page.locator("#file h2").text_content()


def label(page, text):
    return page.locator("#map text").get_by_text(text, exact=True)


def sort_by(page, heading):
    page.locator("thead").get_by_role("button", name=heading).click()
