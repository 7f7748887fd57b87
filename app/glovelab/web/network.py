"""This machine's network addresses, at which a class can reach the server."""

import socket
from ipaddress import ip_address

import psutil

# Bridges to containers and virtual machines, which no student can reach.
_INTERNAL_PREFIXES = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "vethernet")


def class_addresses() -> list[str]:
    """Return the IPv4 addresses of this machine's active interfaces that other machines can reach."""
    status = psutil.net_if_stats()
    found = [
        ip_address(address.address)
        for name, addresses in psutil.net_if_addrs().items()
        if name in status and status[name].isup and not name.lower().startswith(_INTERNAL_PREFIXES)
        for address in addresses
        if address.family == socket.AF_INET
    ]
    return [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
