"""Finds this computer's IP addresses, without contacting another computer."""

import ctypes
import socket
import sys
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

IFF_UP = 0x1  # The flag that marks a network interface as up.
# Where the IP address is stored in C's struct sockaddr, for IPv4 and IPv6.
ADDRESS_BYTES: dict[int, slice] = {socket.AF_INET: slice(4, 8),
                                   socket.AF_INET6: slice(8, 24)}


class Address(NamedTuple):
    interface: str  # The network interface's name. Empty on Windows.
    ip: IPv4Address | IPv6Address


class InterfaceEntry(ctypes.Structure):
    """The first four fields of C's struct ifaddrs.

    Their layout is the same on Linux and macOS.
    """

    _fields_ = (("next", ctypes.c_void_p), ("name", ctypes.c_char_p),
                ("flags", ctypes.c_uint), ("address", ctypes.c_void_p))


def own_addresses() -> list[Address]:
    """List the addresses that another computer might reach, IPv4 first."""
    try:
        found = (_windows_addresses() if sys.platform == "win32"
                 else _unix_addresses())
    except (OSError, AttributeError):
        return []
    usable = [each for each in dict.fromkeys(found)
              if not (each.ip.is_loopback
                      or each.ip.version == 6 and each.ip.is_link_local)]
    return sorted(usable, key=lambda each: each.ip.version)


def _windows_addresses() -> list[Address]:
    # Windows resolves its own host name locally, without a DNS query.
    return [Address("", ip_address(sockaddr[0]))
            for *_, sockaddr in socket.getaddrinfo(socket.gethostname(), None)]


def _unix_addresses() -> list[Address]:
    libc, first = ctypes.CDLL(None), ctypes.c_void_p()
    if libc.getifaddrs(ctypes.byref(first)):
        return []
    found, pointer = [], first.value
    while pointer:
        entry = InterfaceEntry.from_address(pointer)
        if entry.address and entry.flags & IFF_UP and (
                ip_bytes := ADDRESS_BYTES.get(_family_at(entry.address))):
            sockaddr = ctypes.string_at(entry.address, ip_bytes.stop)
            found.append(Address(entry.name.decode(errors="replace"),
                                 ip_address(sockaddr[ip_bytes])))
        pointer = entry.next
    libc.freeifaddrs(first)
    return found


def _family_at(sockaddr: int) -> int:
    """Return the address family of the struct at pointer `sockaddr`."""
    start = ctypes.string_at(sockaddr, 2)
    if sys.platform == "linux":
        return int.from_bytes(start, sys.byteorder)
    # On macOS and the BSDs, byte 0 is the struct's length and byte 1 is the
    # address family.
    return start[1]
