"""A published folder, served under a path by a plain file server."""

import subprocess
import sys
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

PATH = "course/glove"


@cache
def published_under(temporary):
    """Publish the site, once a process, and return the folder that holds its path."""
    subprocess.run([sys.executable, "-m", "glovelab", "publish", temporary / "host" / PATH], check=True)
    return temporary / "host"


class FileHost(ThreadingHTTPServer):
    """Notes each path that is `asked` for, refuses any that holds `refused`, and can hold back the engine."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Files, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}/{PATH}/"
        self.asked, self.missing, self.refused, self.lets_engine_pass = [], [], None, Event()
        self.lets_engine_pass.set()
        Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.lets_engine_pass.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A page that closes during a download is no fault."""


class Files(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if "/engine/" in self.path:
            self.server.lets_engine_pass.wait()
        if self.server.refused and self.server.refused in self.path:
            super().send_error(404)
        else:
            super().do_GET()

    def send_error(self, *arguments):
        self.server.missing.append(self.path)
        super().send_error(*arguments)

    def log_message(self, *_):
        pass


def engine_reaches(page, state):
    page.wait_for_selector(f"html[data-engine-state={state}]", state="attached")
    return page
