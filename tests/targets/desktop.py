"""Tries another system's build as its users would, against a server from this one.

    desktop.py NATIVE_PAP COMMAND...   such as build/pap wine build/windows/pap.exe
"""
import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

NATIVE, COMMAND = sys.argv[1], sys.argv[2:]
WINDOWS = COMMAND[-1].endswith(".exe")
ROOT = Path(__file__).resolve().parents[2]


def pump(source, sink):
    try:
        while chunk := source.recv(65536):
            sink.sendall(chunk)
    except OSError:
        pass


class Desktop(unittest.TestCase):
    def setUp(self):
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.top / "Étude à Łódź 東京"
        self.folder.mkdir()
        for file in (ROOT / "docs/examples/training").iterdir():
            (self.folder / file.name).write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(("PAP_", "XDG_"))}
        self.env["PAP_HOME"] = self.path(self.folder / "José")

    @staticmethod
    def path(path):
        return "Z:" + str(path).replace("/", "\\") if WINDOWS else str(path)

    def pap(self, *words, status=0):
        done = subprocess.run([*COMMAND, *words, "--json"], cwd=self.folder, env=self.env,
                              stdin=subprocess.DEVNULL, capture_output=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr.decode() if status in (2, 4) else json.loads(done.stdout)

    def native(self, *words):
        return json.loads(subprocess.run([NATIVE, *words, "--json"], cwd=self.folder, capture_output=True,
                                         env={"PAP_HOME": str(self.top / "native")}, check=True).stdout)

    def serve(self):
        server = self.enterContext(subprocess.Popen([NATIVE, "serve", "--listen", "127.0.0.1:0", "--json"],
                                                    env={"PAP_HOME": str(self.top / "registrar")},
                                                    stdout=subprocess.PIPE))
        self.addCleanup(server.terminate)
        return json.loads(server.stdout.readline())

    def test_the_tutorial_against_a_server(self):
        served = self.serve()
        self.env["PAP_REGISTRY"] = served["url"]
        data = self.path(self.folder / "données 1.csv")
        (self.folder / "trial.csv").rename(self.folder / "données 1.csv")
        self.assertEqual(self.pap("new", "ébauche.yaml", "--from", "baseline.csv")["plan"]["data"]["id"], "id")
        self.pap("keygen", "--no-password")
        study = self.pap("commit", "plan.json", "--embargo")["study"]
        self.pap("run", study, data)
        for _ in range(2):  # the second time replaces each file
            self.pap("report", study, "--data", data, "-o", "résultats.docx", "--macros", "numbers.tex")
            self.pap("export", study, "-o", "bundle.json")
        self.pap("publish", study)
        self.assertEqual(self.pap("list", "job", "training")["studies"][0]["study"], study)
        check = ["verify", "bundle.json", "--trust", served["verifier_key"], "--paper"]
        for paper in "paper.tex", "résultats.docx":
            self.assertEqual(self.pap(*check, paper, "--data", data)["verdict"], "verified")
            self.assertEqual(self.native(*check, paper, "--data", "données 1.csv")["verdict"], "verified")
        paper = (self.folder / "paper.tex").read_text()
        (self.folder / "doctored.tex").write_text(paper.replace(r"\pap{hours}{estimate}", "2.41**"))
        self.assertEqual(self.pap(*check, "doctored.tex", "--data", data, status=1)["verdict"], "refuted")
        self.assertEqual(list(self.top.rglob("*.part")), [])
        others = 0o007 if WINDOWS else 0o077  # Wine gives a user's rights to the group too
        self.assertEqual((self.folder / "José/key").stat().st_mode & others, 0)
        self.assertNotEqual((self.folder / "bundle.json").stat().st_mode & others, 0)
        self.assertIn("never overwritten", self.pap("keygen", "--no-password", status=2))
        self.pap("backup", "backup.zip")
        self.assertEqual(self.native("restore", "backup.zip")["key"], True)

    def test_the_home_is_where_the_system_keeps_a_users_data(self):
        del self.env["PAP_HOME"]
        if not WINDOWS:
            self.env["HOME"] = str(self.folder)
        key = self.pap("keygen", "--no-password")["file"]
        if WINDOWS:
            home = next(Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/AppData/Roaming/pap"))
            self.addCleanup(shutil.rmtree, home)
        self.assertRegex(key, r"AppData\\Roaming\\pap.key$" if WINDOWS else r"\.local/share/pap/key$")
        study = self.pap("commit", "plan.json")["study"]
        self.assertEqual(self.pap("show", study)["stage"], "registered")

    def test_every_format_gives_the_same_bits(self):
        rows = "".join(f"{i},{i % 2},{i * i % 7},{'ไทย' if i % 3 else 'ยา'}\r\n" for i in range(30))
        (self.folder / "thai.csv").write_bytes(("id,d,y,คำ\r\n" + rows).encode("cp874"))
        (self.folder / "wide.csv").write_bytes(("id,d,y,คำ\r\n" + rows).encode("utf-16"))
        files = [("thai.csv", {"encoding": "CP874"}), ("wide.csv", {})]
        for name, source in files:
            (self.folder / "p.json").write_text(json.dumps({
                "pap": 1, "title": "t", "sources": {"s": source}, "design": {"type": "complete"},
                "data": {"id": "id", "treatment": "d", "covariates": ["คำ"]}, "hypotheses": {"id": "y", "outcome": "y"}}))
            got, want = (run("estimate", "p.json", name)["hypotheses"][0] for run in (self.pap, self.native))
            self.assertEqual((got["estimate"], got["se"]), (want["estimate"], want["se"]))
        seeds = [*ROOT.glob("tests/fuzz/seeds/statfile/*"), *ROOT.glob("tests/fuzz/seeds/archive/*.rds")]
        self.assertGreater(len(seeds), 4)
        for i, seed in enumerate(seeds):
            with self.subTest(seed.name):
                self.assertEqual(self.pap("new", f"a{i}.json", "--from", self.path(seed))["plan"],
                                 self.native("new", f"b{i}.json", "--from", seed)["plan"])

    def test_a_certificate_must_be_trusted(self):
        port = int(self.serve()["url"].rsplit(":", 1)[1])
        certificate, key = self.top / "certificate.pem", self.top / "key.pem"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", "-addext",
                        "subjectAltName=DNS:localhost", "-out", certificate, "-keyout", key], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        listener = self.enterContext(context.wrap_socket(socket.create_server(("127.0.0.1", 0)), server_side=True))

        def forward():
            while listener.fileno() >= 0:
                try:
                    ends = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                except OSError:
                    continue
                for pair in ends, ends[::-1]:
                    threading.Thread(target=pump, args=pair, daemon=True).start()

        threading.Thread(target=forward, daemon=True).start()
        self.env["PAP_REGISTRY"] = f"https://localhost:{listener.getsockname()[1]}"
        self.assertRegex(self.pap("list", status=4), "certificate|secure")
        if not WINDOWS:
            self.env["CURL_CA_BUNDLE"] = str(certificate)
            self.assertEqual(self.pap("list")["studies"], [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], warnings="ignore")
