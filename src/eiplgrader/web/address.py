"""Where people reach the server."""

from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from eiplgrader.errors import InvalidValueError

LOOPBACK = ("127.0.0.1", "localhost", "::1")
SETTING = "server address"
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int

    @classmethod
    def parse(cls, url: str) -> Self:
        try:
            parts = urlsplit(url.strip())
            plain = not (parts.path.strip("/") or parts.query or parts.fragment or parts.username)
            if plain and parts.scheme in _USUAL_PORTS and parts.hostname:
                host = parts.hostname.encode("idna").decode()
                return cls(parts.scheme, host, parts.port or _USUAL_PORTS[parts.scheme])
        except ValueError:
            pass
        raise InvalidValueError(
            "--url must look like https://HOST or http://HOST:PORT, with no path."
        )

    @property
    def origin(self) -> str:
        """As a browser writes it."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == _USUAL_PORTS[self.scheme] else f":{self.port}"
        return f"{self.scheme}://{host}{port}"

    @property
    def secure(self) -> bool:
        return self.scheme == "https"

    def link(self, token: str) -> str:
        """Browsers never send what follows `#`, so no proxy's log or Referer can hold the token."""
        return f"{self.origin}/enter#{token}"

    def answers_to(self, host_header: str) -> bool:
        """Any other name may be another site's, pointed at this machine."""
        try:
            return urlsplit(f"//{host_header}").hostname in (self.host, *LOOPBACK)
        except ValueError:
            return False
