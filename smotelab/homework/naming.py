"""Put a student's id or name in a file's name or a notebook, as plain text."""

import re

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def file_stem(text: str) -> str:
    """With what no file name may hold on some system written as %XX."""
    unsafe = r"[^\w@+. -]|^\.|[. ]$"
    if _WINDOWS_DEVICE.match(text):
        unsafe += "|^."
    return re.sub(
        unsafe, lambda at: "".join(f"%{byte:02X}" for byte in at[0].encode()), text
    )


def as_markdown_text(text: str) -> str:
    """Text that Markdown, HTML and MathJax all leave alone."""
    line = " ".join(text.split()).replace("$", "\N{FULLWIDTH DOLLAR SIGN}")
    return re.sub(r"[\\`*\[\]<>&#~|]|\b_|_\b", lambda at: f"&#{ord(at[0])};", line)
