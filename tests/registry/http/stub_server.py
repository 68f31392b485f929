"""A registry that only refuses. Runs `pap list` against it, and prints what it was asked.

Usage: stub_server.py STATUS RETRY_AFTER SILENT_SECONDS
"""
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

arrivals: list[float] = []


class Refuser(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        arrivals.append(time.monotonic())
        time.sleep(float(sys.argv[3]))
        self.send_response(int(sys.argv[1]))
        self.send_header("Retry-After", sys.argv[2])
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


server = HTTPServer(("127.0.0.1", 0), Refuser)
threading.Thread(target=server.serve_forever, daemon=True).start()
url = f"http://127.0.0.1:{server.server_port}"
status = subprocess.run([os.environ["PAP_BIN"], "list", "--registry", url], check=False).returncode
paused = all(later - earlier >= 0.05 for earlier, later in zip(arrivals, arrivals[1:]))
print(f"status {status}, {len(arrivals)} tries, {'paused' if paused else 'hasty'}")
