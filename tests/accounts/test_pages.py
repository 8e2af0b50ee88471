from tests.support.browsing import accessibility_faults, log_in
from tests.support.site import PASSWORD


def test_an_invited_person_chooses_a_password_once(live_server, coordinator, new_page):
    desk, guest = new_page(), new_page()
    log_in(desk, live_server.url, "coordinator")
    desk.click("nav >> text=People")
    desk.click("text=Invite people")
    desk.fill("[name=names]", "<b>ana\nbo")
    desk.click("text=Make links")
    assert accessibility_faults(desk) == []
    link = desk.locator("td code").first.inner_text()

    guest.goto(link)
    assert "<b>ana" in guest.inner_text("main")
    assert accessibility_faults(guest) == []
    guest.fill("[name=new_password1]", PASSWORD)
    guest.fill("[name=new_password2]", PASSWORD)
    guest.click("text=Save and log in")
    assert guest.inner_text(".me a") == "<b>ana"

    guest.goto(link)
    assert "has been used" in guest.inner_text("main")
