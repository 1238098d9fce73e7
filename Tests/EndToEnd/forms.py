"""Writes multipart/form-data."""

import json

BOUNDARY = "flipd-test-boundary"


def form(parts):
    """The body and the headers of a form. A part is bytes, or an object to be sent as JSON."""
    body = b""
    for name, value in parts.items() if isinstance(parts, dict) else parts:
        head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"; filename="other.bin"\r\n\r\n'
        body += head.encode() + (value if isinstance(value, bytes) else json.dumps(value).encode()) + b"\r\n"
    return body + f"--{BOUNDARY}--\r\n".encode(), {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}
