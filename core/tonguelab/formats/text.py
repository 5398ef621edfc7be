"""Turning the bytes of a label file or a name into text."""

from charset_normalizer import from_bytes

from tonguelab.errors import UnreadableFile

# In order of preference: a few Chinese characters are too little for a statistical choice.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "gb2312", "cp1252", "gb18030"]


def decode_text(content: bytes, encoding: str | None = None) -> str:
    # No threshold, since an embedded photo looks like noise in any encoding.
    readings = from_bytes(
        content,
        cp_isolation=[encoding] if encoding else _ENCODINGS,
        threshold=float("inf"),
        preemptive_behaviour=False,
    )
    if not readings:
        tried = encoding or "UTF-8, UTF-16, GBK or Windows-1252"
        raise UnreadableFile(f"not text in {tried}; name its encoding with --encoding")
    by_encoding = {name: text for text in readings for name in text.could_be_from_charset}
    preferred = next((by_encoding[name] for name in _ENCODINGS if name in by_encoding), readings[0])
    return str(preferred).removeprefix("\ufeff")
