"""Links to share with a class: an absolute URL that other machines can reach, and its QR code."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from urllib.parse import urlencode

import psutil
import segno
from fastapi import Request
from markupsafe import Markup

from glovelab.web.network import class_addresses

_LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


@dataclass(frozen=True)
class SharedLink:
    address: str
    local: bool
    """Whether it works on this machine only."""

    @property
    def code(self) -> Markup | None:
        """The QR code as SVG, black on white in either theme. None if the address is too long for one."""
        try:
            code = segno.make_qr(self.address)
        except segno.DataOverflowError:
            return None
        return Markup(code.svg_inline(light="#fff", omitsize=True, svgclass=None, lineclass=None))


def shared_link(request: Request, path: str, query: Mapping[str, str]) -> SharedLink:
    """Return an absolute link to `path`, with this machine's network address for localhost where possible.

    A teacher's browser says "localhost", which on a student's phone would mean the phone.
    """
    url = request.url.replace(
        path=request.scope.get("root_path", "") + path, query=urlencode(query, safe=",")
    )
    if url.hostname in _LOCAL_HOSTS and url.port in open_ports() and (addresses := class_addresses()):
        url = url.replace(hostname=addresses[0])
    return SharedLink(str(url), url.hostname in _LOCAL_HOSTS)


@cache
def open_ports() -> frozenset[int]:
    """Return the ports on which this process listens on all interfaces."""
    connections = psutil.Process().net_connections("tcp4")
    return frozenset(
        connection.laddr.port
        for connection in connections
        if connection.status == psutil.CONN_LISTEN and connection.laddr.ip == "0.0.0.0"
    )
