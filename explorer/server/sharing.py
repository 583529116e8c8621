"""The address at which other machines on the local network reach this one."""

import ipaddress
import socket

import psutil

# Adapters that lead to containers, virtual machines or a VPN, and so rarely to the room.
VIRTUAL = ("br-", "bridge", "docker", "tailscale", "tun", "utun", "vbox", "veth", "virbr", "vmnet", "wg")

# Set by the command when it serves the network. Links and QR codes then use it in place of 127.0.0.1.
origin: str | None = None


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest first. Read from its adapters: nothing is sent."""
    states = psutil.net_if_stats()
    found = [
        (adapter.lower().startswith(VIRTUAL), ipaddress.IPv4Address(entry.address))
        for adapter, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and adapter in states and states[adapter].isup
    ]
    found.sort(key=lambda pair: (pair[0], pair[1].is_link_local))
    return [str(address) for _, address in found if not address.is_loopback]
