"""A run as an in-toto test-result statement, signed in a DSSE envelope."""

import json
from pathlib import Path
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import load_pem_private_key, load_pem_public_key
from securesystemslib.dsse import Envelope
from securesystemslib.exceptions import Error as SigningError
from securesystemslib.signer import CryptoSigner, SSlibKey  # type: ignore[attr-defined]

from assay import digests
from assay.errors import InputError
from assay.evidence.audit import MANIFEST
from assay.evidence.model import Status
from assay.evidence.store import Run
from assay.files import read_text

PAYLOAD_TYPE = "application/vnd.in-toto+json"
PASSWORD_VARIABLE = "ASSAY_KEY_PASSWORD"


def default_path(folder: Path) -> Path:
    """Beside the run, because every file inside it is covered by what is signed."""
    folder = folder if folder.name not in ("", "..") else folder.resolve()
    return folder.with_name(f"{folder.name}.intoto.json")


def statement(run: Run) -> dict[str, Any]:
    target = run.manifest.target
    commit = {"gitCommit": target.commit} if target.commit and not target.dirty else {}
    passed = [row for row, record in run.records.items() if record.status is Status.PASS]
    skipped = [row for row, record in run.records.items() if record.status is Status.SKIPPED]
    # in-toto has no word for undecided, and a consumer must not take that for a pass.
    failed = [row for row in run.manifest.selection if row not in (*passed, *skipped)]
    warned = [row for row in run.records if row not in (*passed, *failed)]
    return {
        "_type": "https://in-toto.io/Statement/v1",
        "subject": [{"name": target.label, "digest": {"sha256": target.digest, **commit}}],
        "predicateType": "https://in-toto.io/attestation/test-result/v0.1",
        "predicate": {
            "result": "FAILED" if failed or not passed else "WARNED" if warned else "PASSED",
            "configuration": [
                {"name": MANIFEST, "digest": {"sha256": digests.of_file(run.folder / MANIFEST)}}
            ],
            "passedTests": passed,
            "warnedTests": warned,
            "failedTests": failed,
        },
    }


def load_signer(path: Path, password: str | None) -> CryptoSigner:
    try:
        secret = password.encode() if password else None
        return CryptoSigner(load_pem_private_key(read_text(path).encode(), secret))
    except (TypeError, ValueError, UnsupportedAlgorithm, SigningError) as error:
        raise InputError(
            f"--key {path}: not a private key in PEM (Ed25519, ECDSA or RSA), "
            f"or {PASSWORD_VARIABLE} is not its password"
        ) from error


def load_public_key(path: Path) -> SSlibKey:
    try:
        return SSlibKey.from_crypto(load_pem_public_key(read_text(path).encode()))
    except (ValueError, UnsupportedAlgorithm, SigningError) as error:
        raise InputError(
            f"--key {path}: not a public key in PEM; `openssl pkey -pubout -in KEY` prints one"
        ) from error


def sign(run: Run, signer: CryptoSigner) -> bytes:
    envelope = Envelope(json.dumps(statement(run)).encode(), PAYLOAD_TYPE, {})
    envelope.sign(signer)
    return json.dumps(envelope.to_dict()).encode() + b"\n"


def objection(run: Run, path: Path, key: SSlibKey) -> str | None:
    """Why the envelope at `path` does not show that the key's holder signed this run."""
    if not path.is_file():
        return f"{path}: no such attestation; sign with `assay attest`, or give --attestation"
    try:
        envelope = Envelope.from_dict(json.loads(path.read_bytes()))
        envelope.verify([key], threshold=1)
        signed = json.loads(envelope.payload)
    except SigningError:
        return f"{path}: has no valid signature by that key; get the run again from its signer"
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return f"{path}: is not a DSSE envelope; get it again from its signer"
    if envelope.payload_type != PAYLOAD_TYPE or signed != statement(run):
        return f"{path}: was signed for another run than this; get both again from their signer"
    return None
