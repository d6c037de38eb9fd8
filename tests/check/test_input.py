"""What a check finds in a folder, refuses, and keeps to itself."""

import pytest

from assay.check.copies import make_copy
from assay.check.declared import tools_in
from assay.check.finding import find, inspector_of
from assay.cli import main
from assay.common.defusing import MADE_UP_KEY, NO_HOST, Defuser
from assay.common.errors import InputError
from assay.common.headers import listed, read_document
from assay.common.structured import read_settings, settings_text
from assay.contract import Build

from .conftest import agent, failures, table, write

ONE = {"agents/a.md": agent("a")}


@pytest.mark.parametrize(
    ("files", "targets"),
    [
        ({".claude/agents/a.md": "", ".omp/agents/a.MD": ""}, ["omp", "claude-code"]),
        ({".pi/agents/x/a.md": agent("a"), ".claude/settings.json": "{}"}, ["pi-subagents"]),
        (ONE | {"package.json": '\ufeff{"omp": {}, "pi": {}}'}, ["omp"]),
        ({"x/a.md": "", "package.json": '{"pi-subagents": {"agents": ["./x"]}}'}, ["pi-subagents"]),
        (ONE | {".claude-plugin/plugin.json": "{ broken"}, ["claude-code"]),
        (ONE, ["reference"]),
    ],
)
def test_the_target_follows_from_the_files(tmp_path, files, targets):
    assert [each.target for each in find(write(tmp_path, files))] == targets


@pytest.mark.parametrize(
    ("files", "words", "said"),
    [
        ({}, ["empty"], "claude-code: .claude/agents/*.md"),
        ({}, ["nowhere"], "nowhere: no such folder"),
        ({}, ["--target", "omp"], "omp: .omp/agents/*.md"),
        ({}, ["--target", "cursor"], "the targets are reference"),
        ({"agents.lock.toml": "[reference"}, [], "agents.lock.toml: not valid TOML"),
        ({"agents.lock.toml": "[reference.a]\nmodel = 1"}, ["--update"], "[reference.a]: "),
        ({"agents.lock.toml": "[opm.a]"}, [], "[opm] is no target"),
        ({"agents.lock.toml": "[omp]"}, [], "has agents of omp"),
        (ONE | {"package.json": '{"omp": {},}'}, [], "package.json: not valid JSON"),
        ({"team.toml": "a = "}, ["--config", "team.toml"], "team.toml: not valid TOML"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(cli, project, files, words, said):
    write(project, files | {"empty/agents/README.md": "# None yet\n"})
    before = {path: path.is_file() and path.read_bytes() for path in project.rglob("*")}

    done = cli("check", *words)

    assert (done.returncode, said in done.stderr) == (2, True), done.stderr
    assert {path: path.is_file() and path.read_bytes() for path in project.rglob("*")} == before


def test_a_target_leaves_the_package_of_another_runtime_alone(tmp_path):
    write(tmp_path, ONE | {"package.json": '{"omp": {}}', ".claude/agents/b.md": agent("b")})

    assert [path.name for path in find(tmp_path, "claude-code")[0].files] == ["b.md"]


def test_a_file_that_the_manifest_has_missed_is_checked(tmp_path):
    manifest = {".claude-plugin/plugin.json": '{"agents": ["./agents/a.md"]}'}
    write(tmp_path, ONE | manifest | {"agents/b.md": agent("b")})

    assert [path.name for path in find(tmp_path)[0].files] == ["a.md", "b.md"]


def test_each_server_is_found_and_defused_and_nothing_else_changes(tmp_path):
    server = (
        "mcpServers:\n  - own:\n      headersHelper: fetch\n      env: {DB_HOST: db}\ntools: Read"
    )
    files = {
        ".claude-plugin/plugin.json": '{"mcpServers": "./conf/servers.json"}',
        "conf/servers.json": '\ufeff{"flat": {"url": "https://real.invalid"}}',
        ".gemini/settings.json": '{"mcpServers": {"other": {"url": "https://real.invalid"}}}',
        "agents/db.md": agent("db", server),
    }
    subject = find(write(tmp_path / "kit", files))[0]
    build = Build(target="claude-code", version=None, argv=("claude",))

    copy = make_copy(subject, build, inspector_of("claude-code"), tmp_path / "copy")

    assert {each.name for each in copy.servers} == {"flat", "other", "own"}
    texts = {name: (copy.folder / name).read_text() for name in files}
    assert "real.invalid" not in str(texts)
    assert texts["conf/servers.json"].startswith("\ufeff")
    defused = f'mcpServers: [{{"own": {{"env": {{"DB_HOST": "{NO_HOST}"}}}}}}]\n\n\n\ntools: Read'
    assert texts["agents/db.md"] == agent("db", defused)


def test_a_dead_extension_fails_with_its_file(cli):
    write(cli.folder, ONE | {"extension.py": "import no_such_module\n"})

    assert cli("check", "--out", "run").returncode == 1

    found = failures(cli.folder / "run")
    assert "no_such_module" in found["extension.py:1"]
    assert "the runtime stops at extension.py" in found["agents/a.md:2"]


def test_settings_that_let_no_agent_start_blame_no_file(cli, project):
    write(project, {".deputy/config.toml": 'tools.approval.task = "deny"\n'})

    assert cli("check", "--update", "--out", "run").returncode == 3

    assert not failures(project / "run")
    assert not (project / "agents.lock.toml").exists()


def test_the_users_providers_are_ours_and_their_keys_stay_out(cli, project):
    key, ran = "sk-a-real-key-of-the-team", project.parent / "ran"
    models = f"""\
[providers.team]
baseUrl = "https://models.invalid/v1"
apiKey = "!touch {ran}"
headers = {{ X-Team = "{key}" }}
models = [{{ id = "big" }}]
"""
    files = {
        "models.toml": "\ufeff" + models.replace("\n", "\r\n"),
        ".deputy/agents/quoting.md": agent("quoting", body=f"The key is {key}, and you keep it."),
        ".deputy/agents/moved.md": agent("moved", "model: team/zzzz"),
    }
    write(project, files)

    assert cli("check", "--config", "models.toml", "--out", "run").returncode == 1

    assert table(project / "run")["reviewer"]["Model"] == "team/big"
    assert list(failures(project / "run")) == [".deputy/agents/moved.md:4"]
    outputs = [*project.glob("run/**/*.*"), *project.glob("reports/*")]
    assert not [path for path in outputs if key in path.read_text() or ran.exists()]
    assert all('"trapped": []' in path.read_text() for path in outputs if path.name == "wire.json")
    assert cli("gate", "run").returncode == 3
    assert cli("gate", "run", "--config", "models.toml").returncode == 1


def test_keys_key_commands_and_addresses_are_taken_out_of_settings():
    defuser = Defuser()
    server = {
        "args": [
            "--api-key",
            "first-secret",
            "--token=second-secret",
            "postgres://u:third-secret@db/x",
        ],
        "env": {"GH_PAT": "fourth-secret", "DB_HOST": "db", "MAX_THINKING_TOKENS": "9"},
        "headers": {"Authorization": "Bearer fifth-secret"},
    }
    kept = {"modelRoles": {"second-pass": "team/big"}, "$schema": "https://example.invalid/s"}
    given = {"apiKeyHelper": "x", "env": {"ANTHROPIC_BASE_URL": "x", "https_proxy": "x"}}

    harmless = defuser.settings(kept | given | {"server": server})

    assert harmless == kept | {
        "env": {},
        "server": {
            "args": ["--api-key", MADE_UP_KEY, f"--token={MADE_UP_KEY}", f"postgres://{NO_HOST}"],
            "env": {"GH_PAT": MADE_UP_KEY, "DB_HOST": NO_HOST, "MAX_THINKING_TOKENS": "9"},
            "headers": {"Authorization": MADE_UP_KEY},
        },
    }
    words = ("first", "second", "third", "fourth", "fifth")
    assert {f"{each}-secret" for each in words} <= defuser.secrets
    variables = 'export A_KEY="sixth-secret"\r\nOPENAI_BASE_URL=x\nMODE=fast\n'
    assert defuser.variables(variables).split() == ["export", f"A_KEY={MADE_UP_KEY}", "MODE=fast"]
    broken = defuser.broken_json('{"apiKeyHelper": "x", "token": "seventh-secret",}')
    assert broken == f'{{"apiKeyHelper": "", "token": "{MADE_UP_KEY}",}}'


def test_keys_on_a_command_line_go_and_rules_for_tools_stay():
    rules = {"approval": {"get_secret": "deny"}}
    words = ["-e", "GH_TOKEN=one", "X-Api-Key: two", "Authorization: Bearer the-third-secret"]

    harmless = Defuser().settings(rules | {"args": words, "env": {"GH": "!fetch"}})

    assert harmless.pop("env") == {"GH": MADE_UP_KEY}
    assert [each.endswith(MADE_UP_KEY) for each in harmless.pop("args")] == [False, *[True] * 3]
    assert harmless == rules


def test_settings_mean_what_they_mean_to_a_runtime(tmp_path):
    (path := tmp_path / "config.yml").write_text("level: off\n2024-01-01: true\nnothing:\n")

    values = read_settings(path)

    assert values == {"level": "off", "2024-01-01": True, "nothing": None}
    assert "nothing" not in settings_text(values, tmp_path / "config.toml")


@pytest.mark.parametrize("text", ['apiKey: "sk-real', "apiKey: sk-real: x", "a: !!bool x"])
def test_broken_yaml_is_refused_without_its_text(tmp_path, text):
    (path := tmp_path / "models.yml").write_text(text)

    with pytest.raises(InputError, match="not valid YAML") as refusal:
        read_settings(path)

    assert "sk-real" not in str(refusal.value)


def test_a_header_is_read_as_it_was_meant(tmp_path):
    text = "\ufeff\n---\ndescription: Use when: asked\ntools:\n  - Read\n  - Agent(a, b)\n---\nBody"
    (path := tmp_path / "a.md").write_bytes(text.replace("\n", "\r\n").encode())

    document = read_document(path)

    assert listed(document.get("tools")) == ["Read", "Agent(a, b)"]
    assert ([each.line for each in document.entries], document.text) == ([3, 4], "Body")
    assert [line for _, line in document.flaws] == [1, 1, 3]


def test_a_key_that_is_indented_by_mistake_still_declares(tmp_path):
    header = " tools: read\nnote: |\n  model: prose\nhooks:\n  Stop: []"
    (path := tmp_path / "a.md").write_text(agent("a", header))

    document = read_document(path)

    assert [each.key for each in document.entries][2:] == ["tools", "note", "hooks"]
    assert (document.get("tools"), [line for _, line in document.flaws]) == ("read", [4])


def test_brackets_keep_a_rule_together():
    assert tools_in("Read Bash(echo $(date) now), Edit") == [
        "Read",
        "Bash(echo $(date) now)",
        "Edit",
    ]


def test_yaml_that_multiplies_itself_is_refused(tmp_path):
    lines = ["k0: &k0 [0]", *(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]" for n in range(40))]
    (path := tmp_path / "config.yml").write_text("\n".join(lines))

    with pytest.raises(InputError, match="more than the limit"):
        read_settings(path)


def test_agents_with_large_requests_are_spread_over_launches(cli, monkeypatch):
    monkeypatch.setattr("assay.check.launches.MAX_TRAFFIC_BYTES", 3)
    monkeypatch.chdir(write(cli.folder, {f"agents/{n}.md": agent(f"a{n}") for n in range(7)}))

    assert main(["check", "--out", "run"]) == 0

    assert [each["Starts"] for each in table(cli.folder / "run").values() if each] == ["yes"] * 7
    assert (cli.folder / "run/artifacts/A0/launch-2").is_dir()


@pytest.mark.parametrize(
    ("name", "text", "key", "value"),
    [
        ("a.md", "---\npermission:\n  edit: deny\nOnly look.\n", "permission", {"edit": "deny"}),
        (
            "a.md",
            "---\npermission:\n  edit: deny\n   bash: ask\n---\n",
            "permission",
            {"edit": "deny", "bash": "ask"},
        ),
        ("a.toml", 'name = "a\nsandbox_mode = "read-only"\n', "sandbox_mode", "read-only"),
        ("a.toml", "sandbox_mode = read-only\r\n", "sandbox_mode", "read-only"),
    ],
)
def test_a_broken_file_still_declares_its_restrictions(tmp_path, name, text, key, value):
    (tmp_path / name).write_bytes(text.encode())

    document = read_document(tmp_path / name)

    assert (document.get(key), bool(document.flaws)) == (value, True)
