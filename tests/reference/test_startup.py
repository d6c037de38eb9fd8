"""What deputy leaves out to start quickly, and what it must keep all the same."""

import datetime
import http.server
import ssl
import subprocess
import sys
import threading

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from assay.provider import Answer, ModelList, Provider
from deputy.cli import main

UNNEEDED = {"click", "rich", "pygments", "jsonschema", "prompt_toolkit", "tomlkit", "mcp", "acp"}


def test_a_plain_prompt_loads_no_library_that_it_does_not_use(tmp_path, changes):
    with Provider(lambda exchange: Answer("Hello."), changes) as provider:
        (tmp_path / "models.toml").write_text(
            f'[providers.p]\nbaseUrl = "{provider.url("p")}"\nauth = "none"\n'
            'models = [{ id = "m" }]\n'
        )
        done = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "deputy", "--model", "p/m", "-p", "Hi"],
            cwd=tmp_path,
            env={"DEPUTY_DIR": str(tmp_path)},
            capture_output=True,
            text=True,
        )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout == "Hello.\n"
    assert "httpx" in loaded
    assert not loaded & UNNEEDED


@pytest.fixture
def certificate(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=localhost"), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(
        x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (tmp_path / "localhost.pem").write_bytes(private + signed.public_bytes(pem))
    return tmp_path / "localhost.pem"


@pytest.fixture
def secure_url(certificate):
    class Lister(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b'HTTP/1.0 200 OK\r\n\r\n{"data": [{"id": "m"}]}')

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with http.server.HTTPServer(("127.0.0.1", 0), Lister) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        yield f"https://localhost:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("trusted", "shown"), [(True, "model=secure/m"), (False, "CERTIFICATE_VERIFY_FAILED")]
)
def test_certificates_are_checked_beside_a_plain_provider(
    tmp_path, changes, monkeypatch, capsys, certificate, secure_url, trusted, shown
):
    monkeypatch.setenv("DEPUTY_DIR", str(tmp_path))
    if trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with Provider(lambda exchange: ModelList([{"id": "m"}]), changes) as plain:
        (tmp_path / "models.toml").write_text(
            "".join(
                f'[providers.{name}]\nbaseUrl = "{url}"\nauth = "none"\ndiscovery.type = "proxy"\n'
                for name, url in (("plain", plain.url("plain")), ("secure", secure_url))
            )
        )
        main(["gateways"])
    output = "".join(capsys.readouterr())
    assert "model=plain/m" in output
    assert shown in output
