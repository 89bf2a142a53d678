"""Cache keys."""

import hashlib


def digest(*parts: object) -> str:
    """A key made of the parts' text, in which no part can run into the next."""
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else str(part).encode(errors="surrogatepass")
        hasher.update(b"%d:" % len(data))
        hasher.update(data)
    return hasher.hexdigest()[:32]
