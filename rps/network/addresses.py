"""This computer's addresses, found without contacting any other."""

import ctypes
import socket
import sys
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

IS_UP = 0x1  # IFF_UP, among an interface's flags
# Where the address lies in a struct sockaddr, by its family.
ADDRESS_BYTES: dict[int, slice] = {socket.AF_INET: slice(4, 8),
                                   socket.AF_INET6: slice(8, 24)}


class Address(NamedTuple):
    interface: str  # empty on Windows
    ip: IPv4Address | IPv6Address


class InterfaceEntry(ctypes.Structure):
    """The start of C's struct ifaddrs, which is alike on Linux and macOS."""

    _fields_ = (("next", ctypes.c_void_p), ("name", ctypes.c_char_p),
                ("flags", ctypes.c_uint), ("address", ctypes.c_void_p))


def own_addresses() -> list[Address]:
    """List those that another computer might reach, with IPv4 first."""
    try:
        found = _on_windows() if sys.platform == "win32" else _on_unix()
    except (OSError, AttributeError):
        return []
    usable = [each for each in dict.fromkeys(found)
              if not (each.ip.is_loopback
                      or each.ip.version == 6 and each.ip.is_link_local)]
    return sorted(usable, key=lambda each: each.ip.version)


def _on_windows() -> list[Address]:
    # Windows answers for its own name from its own list of addresses.
    return [Address("", ip_address(place[0]))
            for *_, place in socket.getaddrinfo(socket.gethostname(), None)]


def _on_unix() -> list[Address]:
    libc, first = ctypes.CDLL(None), ctypes.c_void_p()
    if libc.getifaddrs(ctypes.byref(first)):
        return []
    found, pointer = [], first.value
    while pointer:
        entry = InterfaceEntry.from_address(pointer)
        if entry.address and entry.flags & IS_UP and (
                place := ADDRESS_BYTES.get(_family_at(entry.address))):
            found.append(Address(
                entry.name.decode(errors="replace"), ip_address(
                    ctypes.string_at(entry.address, place.stop)[place])))
        pointer = entry.next
    libc.freeifaddrs(first)
    return found


def _family_at(sockaddr: int) -> int:
    start = ctypes.string_at(sockaddr, 2)
    if sys.platform == "linux":
        return int.from_bytes(start, sys.byteorder)
    return start[1]  # macOS and the BSDs put the struct's length first
