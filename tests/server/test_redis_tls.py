import subprocess

import pytest

from tests.support.services import free_port, is_listening, program, self_signed, wait_for

TLS = "--port 0 --bind 127.0.0.1 --tls-cert-file cert.pem --tls-key-file key.pem --tls-auth-clients no"
CONNECT = """
from kombu.exceptions import OperationalError
from server.celery import app, verifying
assert app.conf.broker_url == verifying({0!r}) != {0!r}
for url in {1!r}:
    try:
        app.connection(verifying(url)).ensure_connection(max_retries=0)
        print("connected")
    except OperationalError as error:
        print(error)
"""


@pytest.mark.slow
def test_a_certificate_must_be_trusted_and_name_the_host(new_site, tmp_path, request):
    self_signed(tmp_path)
    port = free_port()
    command = [program("redis-server", "redis-server"), *TLS.split(), "--tls-port", str(port), "--save", ""]
    server = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL)
    request.addfinalizer(lambda: (server.kill(), server.wait()))
    wait_for(lambda: is_listening(port), what="Redis")

    url, trusting = f"rediss://localhost:{port}/0", f"?ssl_ca_certs={tmp_path}/cert.pem"
    urls = [url, url.replace("localhost", "127.0.0.1") + trusting, url + trusting]
    unknown, misnamed, trusted = new_site(REDIS_URL=url).python(CONNECT.format(url, urls)).splitlines()
    assert "certificate verify failed" in unknown
    assert "mismatch" in misnamed
    assert trusted == "connected"
