"""Moving the handles of a drawing as a reader does."""

from urllib.parse import parse_qsl, urlsplit


def centre(handle):
    """Where a handle is on the screen."""
    box = handle.locator(".reach").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def pull(page, handle, across, down):
    """Drag a handle by the mouse, so many of its drawing's units."""
    (x, y), zoom = centre(handle), handle.evaluate("handle => handle.ownerSVGElement.getScreenCTM().a")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across * zoom, y + down * zoom, steps=3)
    page.mouse.up()


def query_of(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))
