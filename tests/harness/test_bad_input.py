"""Bad input gets one clear message and exit 2, and leaves nothing behind."""

import json
import shutil

import pytest

from assay.common.errors import InputError
from assay.contract import TargetRequest
from assay.drivers import driver_for
from assay.drivers.kit import npm, programs


def assert_refused(cli, done, cause):
    lines = [line for line in done.stderr.splitlines() if not line.startswith("Installing ")]
    assert (done.returncode, done.stdout, len(lines)) == (2, "", 1), done.stdout + done.stderr
    assert lines[0].startswith("assay: ")
    assert cause in lines[0]
    assert [*cli.folder.iterdir(), *cli.temp.iterdir()] == []
    assert [path for path in cli.cache.glob("*") if path.suffix != ".lock"] == []


@pytest.fixture
def bare_path(tmp_path):
    """A PATH that has Git alone."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "git").symlink_to(shutil.which("git"))
    return str(tmp_path / "bin")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--rows R03,Z99", "unknown row 'Z99'"),
        ("--rows ,", "names no row"),
        ("--target nobody", "unknown target 'nobody'"),
        ("--target reference@9.9.9", "unknown version '9.9.9'"),
        ("--target omp@newest", "unknown version 'newest'"),
        ("--target omp", "npm is needed"),
        ("--target pi-subagents", "needs Node 22.19 or newer, and there is none on PATH"),
        ("--suite gone", "--suite gone: no such folder"),
        ("--command ./gone", "--command ./gone: no such file"),
        ("--command ../plain.toml", "not executable"),
        ("--extension gone", "--extension gone: no such folder"),
        ("--target codex --extension .", "codex takes no package of agents"),
        ("--scope ../broken.toml", "broken.toml:1: not valid TOML"),
        ("--expect ../broken.toml", "broken.toml:1: not valid TOML"),
        ("--expect ../plain.toml", "unknown field `colour`"),
    ],
)
def test_a_bad_argument(cli, tmp_path, bare_path, arguments, cause):
    (tmp_path / "broken.toml").write_text("[[failure\n")
    (tmp_path / "plain.toml").write_text("colour = 1\n")

    assert_refused(cli, cli("run", *arguments.split(), PATH=bare_path), cause)


def test_missing_git(cli):
    assert_refused(cli, cli("run", PATH=str(cli.temp)), "git is needed")


def test_patience_that_is_no_number(cli):
    assert_refused(cli, cli("run", ASSAY_PATIENCE="soon"), "ASSAY_PATIENCE must be")


@pytest.mark.parametrize(
    ("body", "cause"),
    [("echo v22.18.0 /node", "is v22.18.0; put a newer one"), ("exit 1", "does not run")],
)
def test_a_node_that_will_not_do(cli, bare_path, write_script, body, cause):
    write_script("bin/node", body)

    assert_refused(cli, cli("run", "--target", "pi-subagents", PATH=bare_path), cause)


def test_a_version_that_npm_does_not_know(cli, bare_path, write_script):
    write_script(
        "bin/npm",
        "echo 'npm error code ETARGET\nnpm error notarget No matching version' >&2; exit 1",
    )

    done = cli("run", "--target", "omp@99.0.0", PATH=bare_path)

    assert_refused(cli, done, "pi-coding-agent@99.0.0: code ETARGET notarget No matching version")


@pytest.fixture
def cache(tmp_path, bare_path, monkeypatch):
    monkeypatch.setenv("ASSAY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", bare_path)
    return tmp_path / "cache"


@pytest.fixture
def installs(tmp_path, write_script):
    """An npm that installs the package `tiny`, and a function that gives each call's arguments."""
    log = tmp_path / "npm.log"
    lock = json.dumps({"packages": {"node_modules/tiny": {"integrity": "sha512-tiny"}}})
    write_script(
        "bin/npm",
        f"""echo "$@" >> '{log}'
        command -p mkdir -p node_modules/tiny
        echo code > node_modules/tiny/index.js
        echo '{lock}' > package-lock.json""",
    )
    return lambda: log.read_text().splitlines()


@pytest.mark.parametrize(
    ("script", "cause"),
    [("#!/bin/sh\nexit 9", "exited with code 9"), ("#!/bin/sh", "nothing"), ("\0", "format error")],
)
def test_a_broken_npm(cache, write_script, script, cause):
    write_script("bin/npm", "").write_text(script)

    with pytest.raises(InputError, match=f"npm could not install tiny@1.0.0: .*{cause}"):
        npm.install("tiny", "1.0.0")

    assert [path for path in cache.iterdir() if path.is_dir()] == []


def test_a_cache_that_is_no_folder(cache, installs):
    cache.touch()

    with pytest.raises(InputError, match="ASSAY_CACHE"):
        npm.install("tiny", "1.0.0")


def test_a_package_is_installed_once_without_its_scripts(cache, installs):
    integrities = [npm.install("tiny", "1.0.0").integrity for _ in range(2)]

    (call,) = installs()
    assert "--ignore-scripts" in call
    assert integrities == ["sha512-tiny"] * 2


def test_an_edited_package_loses_its_integrity(cache, installs):
    (npm.install("tiny", "1.0.0").folder / "index.js").write_text("edited")

    assert npm.install("tiny", "1.0.0").integrity is None


@pytest.mark.parametrize("lost", ["installed.sha256", "package-lock.json", "node_modules"])
def test_an_unfinished_or_damaged_install_is_done_again(cache, installs, lost):
    prefix = npm.install("tiny", "1.0.0").folder.parents[1]
    (prefix / lost).rename(cache / "elsewhere")

    assert npm.install("tiny", "1.0.0").integrity == "sha512-tiny"
    assert len(installs()) == 2


@pytest.mark.parametrize("target", ["codex", "opencode", "gemini-cli", "claude-code"])
def test_a_machine_that_a_target_has_no_build_for(cache, monkeypatch, target):
    monkeypatch.setattr("platform.machine", lambda: "riscv64")

    with pytest.raises(InputError, match="has no build for linux-riscv64"):
        driver_for(target).obtain(TargetRequest(target))

    assert not cache.exists()


def test_a_release_that_installs_and_has_no_program(cli, bare_path, write_script):
    lock = json.dumps({"packages": {"node_modules/PACKAGE": {"integrity": "sha512-tiny"}}})
    name = f"opencode-{programs.this_machine('')}"
    manifest = json.dumps({"name": name, "version": "1.0.0"})
    write_script(
        "bin/npm",
        f"""command -p mkdir -p node_modules/{name}
        echo '{manifest}' > node_modules/{name}/package.json
        echo '{lock.replace("PACKAGE", name)}' > package-lock.json""",
    )

    done = cli("run", "--target", "opencode@1.0.0", PATH=bare_path)

    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "opencode-ai@1.0.0 has no program for" in done.stderr
