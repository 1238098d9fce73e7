"""Runs a real nginx with the recipe that ships."""

import base64
import contextlib
import hashlib
import http.client
import shutil
import socket
import subprocess
from urllib.parse import unquote

from support import ROOT, Answer, until

RECIPE = ROOT / "examples/clients/nginx.conf"
# packaging/setup unpacks Debian's into .build. Elsewhere, it is the system's own.
PROGRAM = shutil.which("nginx", path=f"{ROOT}/.build/nginx/usr/sbin:/usr/sbin:/usr/bin")
SECRET = "a secret+/="

# What a system's own nginx.conf would hold, and a second site, for pages. Only root heeds `user`.
MAIN = """
daemon off;
user root;
worker_processes 2;
pid nginx.pid;
events {{}}
http {{
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    scgi_temp_path temp;
    uwsgi_temp_path temp;
    log_format asked escape=json '{{"target": "$request_uri", "flipd": "$upstream_status"}}';
    access_log access.log asked;
    # It is 60 s by default. The recipe has to set its own.
    proxy_read_timeout 1s;
    include flipd.conf;
    server {{
        listen 127.0.0.1:{page_port} reuseport;
        root pages;
    }}
}}
"""


def signed(target):
    path, _, query = target.partition("?")
    digest = hashlib.md5(f"{unquote(path.rpartition('/')[2])}/{query} {SECRET}".encode()).digest()
    return f"{path}?{query}{'&' if query else ''}_sig={base64.urlsafe_b64encode(digest).decode().rstrip('=')}"


class Nginx:
    """Listens on two ports of 127.0.0.1, and keeps all of its files in `folder`."""

    def __init__(self, folder, daemon_socket):
        assert PROGRAM, "there is no nginx; run packaging/setup test"
        self.folder, self.pages = folder, folder / "pages"
        self.pages.mkdir()
        with reserved_port() as self.port, reserved_port() as self.page_port:
            (folder / "flipd.conf").write_text(self.recipe(daemon_socket))
            (folder / "secret.conf").write_text(f'set $flipd_secret "{SECRET}";')
            (folder / "nginx.conf").write_text(MAIN.format(page_port=self.page_port))
            self.process = subprocess.Popen([PROGRAM, "-p", folder, "-c", "nginx.conf", "-e", "error.log"])
            until(self.is_up)

    def recipe(self, daemon_socket):
        """The recipe, with this test's own port, socket and cache folder."""
        text = RECIPE.read_text()
        places = {
            "127.0.0.1:8080": f"127.0.0.1:{self.port} reuseport",
            "/run/flipd.sock": str(daemon_socket),
            "/var/lib/nginx/flipd": "cache",
            "/etc/nginx/flipd-secret.conf": "secret.conf",
        }
        for shipped, own in places.items():
            assert text.count(shipped) == 1
            text = text.replace(shipped, own)
        return text

    def is_up(self):
        assert self.process.poll() is None, (self.folder / "error.log").read_text()
        # nginx writes this once it listens.
        return (self.folder / "nginx.pid").exists()

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def request(self, target, method="GET", body=None, signs=True, **headers):
        """Sends the target exactly as it is written, and then its signature."""
        target = signed(target) if signs else target
        with contextlib.closing(self.connect()) as connection:
            connection.request(method, target, body, {name.replace("_", "-"): headers[name] for name in headers})
            return Answer(connection.getresponse())

    def stop(self):
        self.process.terminate()
        self.process.wait(timeout=60)


@contextlib.contextmanager
def reserved_port():
    """A free port, which is held so that nothing else is given it before nginx listens there."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]
