"""Throwaway copies of the programs that Wherefrom runs beside."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg
import pytest


def program(name, package, *folders):
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, folders)]))
    if not found:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"{name} is missing. Install it, for example with: sudo apt-get install {package}")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=60, what="the condition"):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Waited {seconds} s for {what}."
        time.sleep(0.1)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def self_signed(folder):
    """Write cert.pem and key.pem, for the name localhost."""
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=DNS:localhost"]
    openssl = [program("openssl", "openssl"), *options.split(), *names]
    subprocess.run(openssl, cwd=folder, check=True, capture_output=True)
    return folder / "cert.pem", folder / "key.pem"


class Redis:
    def __init__(self):
        self.binary = program("redis-server", "redis-server")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen([self.binary, *options], stdout=subprocess.DEVNULL)
        wait_for(lambda: is_listening(self.port), what="Redis")

    def stop(self):
        self.process.kill()
        self.process.wait()


class Postgres:
    def __init__(self, disk=None):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self.bin = Path(program("initdb", "postgresql", *debian)).resolve().parent
        self.folder = Path(tempfile.mkdtemp(prefix="wherefrom-postgres-", dir=disk))
        # PostgreSQL refuses to run as root.
        self.owner = {"user": "nobody", "cwd": self.folder} if os.geteuid() == 0 else {}
        if self.owner:
            shutil.chown(self.folder, "nobody")
        options = ["-D", self.folder / "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run([self.bin / "initdb", *options], check=True, capture_output=True, **self.owner)
        self.port = free_port()
        self.databases = 0
        self.start()

    def start(self):
        options = ["-D", self.folder / "data", "-p", str(self.port), "-h", "127.0.0.1", "-k", ""]
        self.process = subprocess.Popen(
            [self.bin / "postgres", *options], stderr=subprocess.DEVNULL, **self.owner
        )
        ready = [self.bin / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        wait_for(lambda: subprocess.run(ready).returncode == 0, what="PostgreSQL")

    def stop(self):
        """Stop as a crash would, so that the next start has to recover."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def new_database(self):
        self.databases += 1
        server = f"postgresql://test@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE site{self.databases}")
        return f"{server}/site{self.databases}"

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)
