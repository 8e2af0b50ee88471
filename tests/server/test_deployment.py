import re
import shlex
import ssl
import subprocess
import sys
import zipfile
from contextlib import closing
from http.client import HTTPSConnection

import pytest
import requests
import yaml
from django.conf import settings
from playwright.sync_api import expect

from tests.support.api import Api, numbered_corpus
from tests.support.browsing import log_in
from tests.support.services import free_port, is_listening, program, self_signed, wait_for
from tests.support.site import ROOT

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate cert.pem; ssl_certificate_key key.pem;
    # A long download then waits for its reader, and is still under way when a test kills the server.
    proxy_max_temp_file_size 0;
    {location}
  }}
}}
"""
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


@pytest.fixture
def start_nginx(tmp_path, request):
    """With the block that the manual gives."""

    def start(port, prefix, upstream):
        block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/operator.md").read_text(), re.DOTALL)[1]
        block = block.replace("/wherefrom/", prefix).replace("http://127.0.0.1:8000", upstream)
        (tmp_path / "nginx.conf").write_text(NGINX.format(port=port, location=block))
        self_signed(tmp_path)
        nginx = subprocess.Popen(
            [program("nginx", "nginx-light"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
        )
        request.addfinalizer(nginx.kill)
        wait_for(lambda: is_listening(port), what="nginx")

    return start


@pytest.mark.slow
def test_an_export_that_is_cut_short_behind_nginx_is_an_error(new_site, start_nginx, tmp_path):
    port = free_port()
    url = f"https://localhost:{port}/wherefrom"
    site = new_site(WHEREFROM_URL=url)
    site.python(
        "from tests.annotate.factories import make_study\n"
        "make_study(items=300).items.update(summary='x' * 200_000)"
    )
    options = {"headers": Api(site).headers, "verify": str(tmp_path / "cert.pem"), "timeout": 60}
    server = site.serve()
    start_nginx(port, "/wherefrom/", site.url)
    with requests.get(f"{url}/api/studies/pilot/export/?rows=items", stream=True, **options) as download:
        pieces = download.iter_content(65_536)
        assert download.status_code == 200 and next(pieces)
        site.kill(server)
        with pytest.raises(requests.exceptions.ChunkedEncodingError):
            sum(map(len, pieces))


@pytest.mark.slow
def test_a_large_upload_behind_nginx_arrives_whole_or_not_at_all(new_site, start_nginx, tmp_path):
    port = free_port()
    url = f"https://localhost:{port}/wherefrom"
    site = new_site(WHEREFROM_URL=url)
    api = Api(site)
    api.url, api.verify = f"{url}/api/", str(tmp_path / "cert.pem")
    site.serve()
    start_nginx(port, "/wherefrom/", site.url)
    # 200 MB, mostly spaces, which take no time to import. Each topic lies in another part of the file.
    corpus = numbered_corpus(201, documents=1, sentences=2).replace(b"\n", b" " * 10**6 + b"\n")
    form = requests.Request(
        "POST", url, data={"dataset": "cut"}, files={"files": ("c.jsonl", corpus)}
    ).prepare()

    def announce(length):
        connection = HTTPSConnection("localhost", port, context=ssl.create_default_context(cafile=api.verify))
        headers = {**api.headers, **form.headers, "Content-Length": str(length)}
        connection.request("POST", "/wherefrom/api/imports/", headers=headers)
        return closing(connection)

    with announce(len(form.body)) as dropped:
        dropped.send(form.body[: len(form.body) // 2])
    with announce(settings.MAX_UPLOAD_BYTES + 1) as too_large:
        assert too_large.getresponse().status == 413

    job = api.wait(api.upload("news", corpus), 300)
    assert job["state"] == "done", job["error"]
    assert len(site.export("sentences", "news")) == 402
    assert [one["id"] for one in api.call("get", "jobs/")["results"]] == [job["id"]]


@pytest.mark.parametrize("ending", ["", "/"], ids=["prefix passed on", "prefix stripped"])
@pytest.mark.slow
def test_one_url_makes_everything_work_behind_a_tls_proxy(new_site, new_page, start_nginx, ending):
    port = free_port()
    url = f"https://localhost:{port}/team/wherefrom"
    site = new_site(WHEREFROM_URL=url)
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout
    site.add_user("boss", "coordinator")
    site.python("from tests.annotate.factories import make_study; make_study(people=['ana'])")
    site.serve()
    start_nginx(port, "/team/wherefrom/", site.url + ending)

    page, seen = new_page(ignore_https_errors=True), []
    page.on("request", lambda sent: sent.url.startswith((url, "data:")) or seen.append(sent.url))
    page.on("response", lambda answer: answer.status < 400 or seen.append((answer.status, answer.url)))
    log_in(page, url, "ana")
    page.goto(f"{url}/studies/pilot/judge/")
    page.keyboard.press("3")
    page.keyboard.press("Enter")
    wait_for(lambda: site.export("judgments", "pilot"), what="the answer")

    log_in(page, url, "boss")
    for link in page.eval_on_selector_all(".topbar nav a", "links => links.map(a => a.href)"):
        page.goto(link)
    page.goto(f"{url}/api/")
    page.wait_for_selector("text=/api/datasets/")
    for path in ("/results/pilot/", "/admin/accounts/user/invite/"):
        page.goto(url + path, wait_until="networkidle")
    page.fill("[name=names]", "bo")
    page.click("text=Make links")
    expect(page.locator("td code")).to_contain_text(f"{url}/invitation/")
    assert seen == []
    assert [row["support"] for row in site.export("judgments", "pilot")] == ["no_support"]


@pytest.mark.slow
def test_the_compose_files_own_commands_run_a_team(new_site, postgres, redis, tmp_path):
    def arguments(command):
        words = command if isinstance(command, list) else shlex.split(re.sub(r"\$\{.*?\}", "", command))
        return words[words.index("wherefrom") + 1 :]

    site = new_site(DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
    worker_check = arguments(SERVICES["worker"]["healthcheck"]["test"])
    # Started together on an empty database, as Compose starts them. The test listens on loopback only.
    site.start(*arguments(SERVICES["web"]["command"]), "--host", "127.0.0.1", "--port", site.port)
    site.start(*arguments(SERVICES["gpu-worker"]["command"]))
    wait_for(lambda: is_listening(site.port) and site.run(*worker_check, check=False).returncode == 0)
    web_check = SERVICES["web"]["healthcheck"]["test"][-1].replace("8000", str(site.port))
    subprocess.run([sys.executable, "-c", web_check], check=True)

    api = Api(site)
    job = api.upload("news", numbered_corpus(1))
    assert "No worker is serving the default queue" in job["holdup"]
    site.start(*arguments(SERVICES["worker"]["command"]))
    assert api.wait(job)["state"] == "done"
    assert "Traceback" not in site.log.read_text()
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["web"]


def test_the_database_password_is_made_once_and_kept_private(tmp_path):
    command = [
        word.replace("$$", "$").replace("python", sys.executable) for word in SERVICES["secrets"]["command"]
    ]
    subprocess.run(command, cwd=tmp_path, check=True)
    password = (tmp_path / "password").read_text()
    subprocess.run(command, cwd=tmp_path, check=True)
    assert len(password) > 40
    assert (tmp_path / "pgpass").read_text() == f"*:*:*:wherefrom:{password}"
    assert (tmp_path / "pgpass").stat().st_mode & 0o077 == 0


def test_the_wheel_serves_pages_without_the_checkout(new_site, tmp_path, monkeypatch):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    assert [path.name for path in (tmp_path / "installed").iterdir() if not path.suffix] == ["wherefrom"]
    (tmp_path / "common.py").write_text("raise SystemExit('a module of the user')")
    monkeypatch.chdir(tmp_path)
    site = new_site(PYTHONPATH=str(tmp_path / "installed"))
    sample = site.python("from server.demo.loading import SAMPLE; print(SAMPLE.resolve(strict=True))")
    assert sample.startswith(str(tmp_path))
    site.serve()
    assert "Nobody has an account yet" in requests.get(site.url).text
    assert requests.get(f"{site.url}/static/wherefrom/base.css").ok
    assert requests.get(site.url, headers={"Host": "example.org"}).status_code == 400


def test_the_web_process_holds_no_model_library(site):
    code = "import sys, server.urls; print({'torch', 'transformers', 'onnxruntime'} & set(sys.modules))"
    assert site.python(code) == "set()"


def test_the_migrations_match_the_models(site):
    assert "No changes" in site.run("makemigrations", "--check", "--dry-run").stdout
