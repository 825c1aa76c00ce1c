"""What a user does after installing the wheel. wheel-trial runs it, with the environment's path."""

import json
import os
import pty
import select
import shutil
import ssl
import subprocess
import sys
import unittest
from pathlib import Path

from plotting_model import serve_model

PREFIX = Path(sys.argv.pop())
# Where each family of systems keeps its certificates, under /etc.
BUNDLES = {
    "Debian and Arch": "ssl/certs/ca-certificates.crt",
    "Fedora": "pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "RHEL": "pki/tls/certs/ca-bundle.crt",
    "SUSE": "ssl/ca-bundle.pem",
    "Alpine": "ssl/cert.pem",
}


def run(*command, status=0, **variables):
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, input="", timeout=600
    )
    assert done.returncode == status, done
    return done.stdout + done.stderr if status else done.stdout


def solve(*arguments, **variables):
    return json.loads(run("mathsolver", "--json", *arguments, **variables))


class Program(unittest.TestCase):
    def test_the_command_is_the_program_itself_and_the_system_has_nothing_for_it(self):
        self.assertEqual(Path(shutil.which("mathsolver")).read_bytes()[:4], b"\x7fELF")
        self.assertEqual([name for name in ("bwrap", "cc", "sudo") if shutil.which(name)], [])
        self.assertNotEqual(os.getuid(), 0)

    def test_doctor(self):
        lines = map(json.loads, run("mathsolver", "doctor", "--fix", "--json").splitlines())
        found = {line["subject"]: line for line in lines}
        for subject in ("Plots", "python-flint", "Z3", "Local sandbox", "Interpreter"):
            self.assertTrue(found[subject]["works"], found[subject])
        self.assertIn(str(PREFIX), found["Formula engine"]["detail"])
        self.assertEqual(list(Path.home().glob(".local/share/mathsolver/python-*")), [])

    def test_a_page_with_a_plot(self):
        solution = solve("solve y'' + 4y = 0, y(0) = 1, y'(0) = 0 and plot it", "--format", "html")
        self.assertEqual(solution["check"]["verdict"], "verified")
        page = Path(solution["report"]).read_text()
        self.assertIn("data:font/woff2", page)
        self.assertIn("data:image/png", page)

    def test_a_chinese_title(self):
        solution = solve('plot sin(x) with the title "正弦函数"')
        self.assertIn("WenQuanYi", solution["runs"][0]["code"])
        self.assertEqual(len(solution["files"]), 1)

    def test_check(self):
        run("mathsolver", "check", "solve x^2 = 2x", "--answer", "0, 2")
        said = run("mathsolver", "check", "solve x^2 = 2x", "--answer", "2", status=1)
        self.assertIn("refuted", said)

    def test_grade_a_file_in_another_encoding(self):
        rows = "expected,response\n1/2,答案是 0.5\n3,4\n"
        Path("answers.csv").write_bytes(rows.encode("gbk"))
        graded = run("mathsolver", "grade", "answers.csv", "--encoding", "GBK", "--json")
        rows = [json.loads(line) for line in graded.splitlines()]
        self.assertEqual([row["correct"] for row in rows[:2]], [True, False])

    def test_the_prompt_edits_a_line(self):
        """With no entry in terminfo, since the wheel's ncurses looks in only one place."""
        child, terminal = pty.fork()
        if child == 0:
            os.execvpe("mathsolver", ["mathsolver"], os.environ | {"TERM": "xterm-unheard-of"})

        shown = bytearray()

        def wait_for(text):
            while text.encode() not in shown:
                self.assertTrue(select.select([terminal], [], [], 120)[0], shown)
                shown.extend(os.read(terminal, 1 << 16))
            del shown[: shown.index(text.encode())]

        wait_for("> ")
        home, delete, end, left = "\x1b[H", "\x1b[3~", "\x1b[F", "\x1b[D"
        os.write(terminal, f"9111 * 3{home}{delete}{end}{left}2\r".encode())
        wait_for(str(111 * 23))
        wait_for("> ")
        os.write(terminal, b"\x04")
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_a_model_runs_code_in_the_local_sandbox(self):
        with serve_model() as model:
            solution = solve("solve x^2 = 4", "--sandbox", "local", **model)
        self.assertEqual(solution["runs"][0]["exit_code"], 0, solution["runs"])
        self.assertIn("parabola", solution["files"][0]["path"])
        self.assertEqual(solution["check"]["verdict"], "verified")

    def test_the_sandbox_has_the_font(self):
        code = "from mathsolver_sandbox.kernel.figures import _cjk_font_file as f; print(f())"
        command = f"PYTHONPATH=/opt/mathsolver/runtime.zip python3 -c '{code}'"
        self.assertIn("wqy", run("mathsolver", "sandbox", "exec", command))

    def test_the_python_package(self):
        code = (
            "import mathsolver\n"
            "print(mathsolver.grade('1/2', '0.5').correct, mathsolver.solve('2 + 3').verdict)\n"
            "print(mathsolver.solve('The roots of x^2 = 4?', model='mock').answer)"
        )
        with serve_model() as model:
            printed = run(PREFIX / "bin/python", "-c", code, PATH="/usr/bin", **model)
        self.assertEqual(printed.replace("-2, 2", "2, -2"), "True verified\n2, -2\n")


class Certificates(unittest.TestCase):
    """A server with an authority of its own, and an /etc that holds only that authority."""

    @classmethod
    def setUpClass(cls):
        new = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj"]
        for name in ("ours", "other"):
            run(*new, f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem")
        signed = ["-CA", "ours.pem", "-CAkey", "ours.key", "-addext", "subjectAltName=IP:127.0.0.1"]
        run(*new, "/CN=server", "-keyout", "server.key", "-out", "server.pem", *signed)
        cls.hashed = run("openssl", "x509", "-hash", "-noout", "-in", "ours.pem").strip() + ".0"
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain("server.pem", "server.key")
        cls.model = cls.enterClassContext(serve_model(tls))

    def is_trusted(self, files, **variables):
        shutil.rmtree("etc", ignore_errors=True)
        os.mkdir("etc")
        for name, source in files.items():
            Path("etc", name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, Path("etc", name))
        script = 'mount --bind etc /etc && mathsolver "2 + 2" --sandbox none --no-check 2>&1 || :'
        said = run("unshare", "-Urm", "sh", "-c", script, **self.model, **variables)
        self.assertNotEqual("The roots are" in said, "is not trusted" in said, said)
        return "The roots are" in said

    def test_each_systems_bundle(self):
        for system, bundle in BUNDLES.items():
            with self.subTest(system):
                self.assertTrue(self.is_trusted({bundle: "ours.pem"}))
                self.assertFalse(self.is_trusted({bundle: "other.pem"}))
        self.assertFalse(self.is_trusted({}))

    def test_a_hashed_folder(self):
        well_known = {"ssl/certs/4042bcee.0": "other.pem"}
        self.assertTrue(self.is_trusted(well_known | {f"ssl/certs/{self.hashed}": "ours.pem"}))
        self.assertFalse(self.is_trusted(well_known))

    def test_the_variables_win(self):
        bundle = BUNDLES["Fedora"]
        folder = {bundle: "other.pem", f"mine/{self.hashed}": "ours.pem"}
        self.assertTrue(self.is_trusted({bundle: "other.pem"}, SSL_CERT_FILE="ours.pem"))
        self.assertTrue(self.is_trusted(folder, SSL_CERT_DIR="/etc/mine"))
        self.assertFalse(self.is_trusted({bundle: "ours.pem"}, SSL_CERT_FILE="other.pem"))
        self.assertFalse(self.is_trusted({bundle: "ours.pem"}, SSL_CERT_DIR="/etc/empty"))
        self.assertTrue(self.is_trusted({bundle: "ours.pem"}, SSL_CERT_FILE=""))


if __name__ == "__main__":
    folder = Path.home() / "trial"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    os.chdir(folder)
    unittest.main(verbosity=2)
