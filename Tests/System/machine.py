"""A Debian system booted by systemd-nspawn, with no network."""

import json
import signal
import subprocess
from pathlib import Path

from host import run, until

SOCKET = "/run/flipd.sock"
DROP_INS = "/etc/systemd/system/flipd.service.d"
EXAMPLE = "/usr/share/doc/flipd/examples/tap-to-reveal.json"


class Machine:
    def __init__(self, root):
        self.root, self.nspawn = root, None

    def boot(self):
        options = ["--register=no", "--keep-unit", "--private-network", "--link-journal=no", "--console=passive"]
        log = self.root.with_suffix(".log")
        with log.open("w") as output:
            command = ["systemd-nspawn", "-D", self.root, "--boot", *options]
            self.nspawn = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)

        def find_init():
            assert self.nspawn.poll() is None, log.read_text()
            pids = read(f"/proc/{self.nspawn.pid}/task/{self.nspawn.pid}/children").split()
            return next((pid for pid in pids if read(f"/proc/{pid}/comm") == "systemd\n"), None)

        self.init = until(find_init)
        until(lambda: self.sh("systemctl is-system-running", status=None) in ("running", "degraded"))

    def power_off(self):
        if self.nspawn:
            self.nspawn.send_signal(signal.SIGTERM)
            self.nspawn.wait(timeout=200)

    def run(self, script, user="root", **options):
        """Runs a shell script in the user's home folder, with the environment of a login."""
        home = "/root" if user == "root" else f"/home/{user}"
        return run(
            *["nsenter", "--target", self.init, "--all", "env", "-i", "PATH=/usr/sbin:/usr/bin", f"HOME={home}"],
            *["DEBIAN_FRONTEND=noninteractive", "setpriv", "--reuid", user, "--regid", user, "--init-groups"],
            *["sh", "-ec", f"cd; export XDG_RUNTIME_DIR=/run/user/$(id -u); {script}"],
            **options,
        )

    def sh(self, script, user="root", **options):
        return self.run(script, user, **options).stdout.strip()

    def path(self, inside):
        """Where this machine's file lies on the host."""
        return self.root / inside.lstrip("/")

    def show(self, name, unit="flipd.service"):
        return self.sh(f"systemctl show --value -p {name} {unit}")

    def drop_in(self, *settings):
        text = "\n".join(["[Service]", *settings, ""])
        self.sh(f"mkdir -p {DROP_INS}; cat >{DROP_INS}/test.conf; systemctl daemon-reload", input=text)

    def request(self, path, user="ann", job=None, method=None, socket=SOCKET):
        """Returns the HTTP status and the JSON of the answer."""
        flags = (f"-X {method} " if method else "") + ("--data-binary @-" if job else "")
        command = f"curl -sS -w '\\n%{{http_code}}' --unix-socket {socket} {flags} 'http://localhost{path}'"
        body, _, code = self.sh(command, user, input=json.dumps(job)).rpartition("\n")
        return int(code), json.loads(body or "null")

    def status(self, job_id):
        return json.loads(self.sh(f"flipd status --json {job_id}", "ann"))

    def log(self):
        """The priority and text of each line that the running service has written."""
        self.sh("journalctl --sync")
        lines = self.sh(f"journalctl -o json _SYSTEMD_INVOCATION_ID={self.show('InvocationID')}").splitlines()
        return [(int(entry["PRIORITY"]), entry["MESSAGE"]) for entry in map(json.loads, lines)]

    def workers(self):
        return self.sh(f"cat /proc/{self.show('MainPID')}/task/*/children", status=None).split()


def read(path):
    """The text of a file in /proc, which is empty once its process has gone."""
    try:
        return Path(path).read_text()
    except OSError:
        return ""
