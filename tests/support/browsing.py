from axe_playwright_python.sync_playwright import Axe

from tests.support.site import PASSWORD


def log_in(page, base_url, name, password=PASSWORD):
    page.goto(f"{base_url}/login/")
    page.fill("[name=username]", name)
    page.fill("[name=password]", password)
    with page.expect_navigation():
        page.press("[name=password]", "Enter")


def accessibility_faults(page):
    """What axe-core finds against WCAG 2.1 AA."""
    options = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}
    violations = Axe().run(page, options=options).response["violations"]
    return [(fault["id"], [node["html"] for node in fault["nodes"]]) for fault in violations]
