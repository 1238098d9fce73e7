"""Runs the image under podman."""

from host import ROOT, run

ARCHIVE = ROOT / ".build/flipd-image.tar"
IMAGE = "localhost/flipd"
EXAMPLES = "/usr/share/doc/flipd/examples"
# No file of the image knows this user.
STRANGER = 43210

# These need no systemd, work under both versions of cgroups, and ask for modest limits.
SETTINGS = """
[containers]
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
log_driver = "k8s-file"
[engine]
cgroup_manager = "cgroupfs"
events_logger = "file"
runtime = "runc"
tmp_dir = "{folder}/tmp"
"""
STORAGE = """
[storage]
driver = "overlay"
graphroot = "{folder}/root"
runroot = "{folder}/run"
"""

# With these, nothing but /work can be written, not even /tmp.
CONFINED = ["--network=none", "--read-only", "--read-only-tmpfs=false", "--cap-drop=all", "--passwd=false"]


def container(work, *options, user=STRANGER):
    """The words of a command that come before flipd's own."""
    users = [f"--user={user}:{user}"] if user is not None else []
    return ["podman", "run", *CONFINED, *users, f"--volume={work}:/work", *options, IMAGE]


def flipd(work, *arguments, user=STRANGER, **options):
    return run(*container(work, "--rm", user=user), *arguments, **options)


def shell(work, script, **options):
    return run(*container(work, "--rm", "--entrypoint=sh", **options), "-c", script).stdout


def start(work, *arguments):
    """Leaves a container running, and returns its id."""
    return run(*container(work, "--detach"), *arguments).stdout.strip()


def inspect(name, field):
    return run("podman", "inspect", "--format", f"{{{{{field}}}}}", name).stdout.strip()


def stop(name):
    """Sends SIGTERM to process 1, and returns the exit status. That is 137 if the container has to be killed."""
    run("podman", "stop", "--time", 30, name)
    return int(inspect(name, ".State.ExitCode"))
