"""Decides whether source code may be sent to a scheduler, from the text of its address alone.

It looks up no host name, because the answer could change before the connection is made.
"""

from __future__ import annotations

import ipaddress
import re
from typing import Final

from brevi.errors import BreviError

_ADDRESS: Final = re.compile(
    r"(?:(?P<scheme>tcp|tls)://)?(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>\d{1,5}))?/?",
    re.ASCII | re.IGNORECASE,
)
_DASK_PORT: Final = 8786


def approved(address: str, *, insecure: bool) -> str:
    """Return the address with its scheme and port, so that no Dask setting can fill them in."""
    parts = _ADDRESS.fullmatch(address)
    if parts is None or not 0 < (port := int(parts["port"] or _DASK_PORT)) < 2**16:
        raise BreviError(f"{address!r} is not an address like tcp://HOST:PORT or tls://HOST:PORT")
    scheme, host = (parts["scheme"] or "tcp").lower(), parts["host"].lower()
    if not (scheme == "tls" or insecure or _is_loopback(host)):
        raise BreviError(
            f"{address}: off loopback, Dask would carry source code and pickles unprotected; "
            "use a tls:// address, or --insecure on a network that you trust"
        )
    return f"{scheme}://{host}:{port}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
