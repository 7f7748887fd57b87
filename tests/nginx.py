"""A real nginx, for the tests and the benchmarks."""

import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.server import eventually, free_port

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
_AROUND = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http { access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
scgi_temp_path t; server { listen 127.0.0.1:%d %s; %s } }"""


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(folder, directives, listen_flags=""):
    """Run nginx in a folder, with one server block of these directives, and yield its port."""
    port = free_port()
    (folder / "nginx.conf").write_text(_AROUND % (port, listen_flags, directives))
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            eventually(lambda: is_listening(port))
            yield port
        finally:
            process.terminate()
