"""Using the pages as a curator does, by the words on them."""

from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    button(page, name).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def field(page, label):
    return page.get_by_label(label, exact=True)


def save(page, verb="Save"):
    press(page, verb)
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()


def confirm(page, verb):
    press(page.get_by_role("dialog"), verb)
    expect(page.get_by_role("dialog")).to_have_count(0)


def pick(page, label, text, option):
    page.get_by_role("combobox", name=label).fill(text)
    page.get_by_role("option", name=option).click()
