"""Values as a stream of tokens, which a harness with no JSON library reads in a few lines.

    n   t   f   i-12   d1.5   s6 café!   l2 ITEM ITEM   m1 KEY VALUE

Each token ends with one space. `d` takes NaN, Infinity and -Infinity too. `s` gives a length in
UTF-8 bytes, and after its space come the bytes and one more space. A char is a string of one
character. `l` stands for lists, sets and tuples alike: the function's own types decide.
"""

import json

from eiplgrader.values.data import SETS, Value


def encode(value: Value) -> bytes:
    if value is None:
        return b"n "
    if isinstance(value, bool):
        return b"t " if value else b"f "
    if isinstance(value, int):
        return b"i%d " % value
    if isinstance(value, float):
        return b"d%s " % json.dumps(value).encode()
    if isinstance(value, str | bytes):
        data = value.encode(errors="surrogatepass") if isinstance(value, str) else value
        return b"s%d %s " % (len(data), data)
    if isinstance(value, dict):
        pairs = b"".join(encode(key) + encode(item) for key, item in value.items())
        return b"m%d %s" % (len(value), pairs)
    # Sorted, since a set that keeps its order would otherwise differ from one run to the next.
    items = sorted(value, key=repr) if isinstance(value, SETS) else value
    return b"l%d %s" % (len(value), b"".join(map(encode, items)))
