"""The files that users write, as editors really save them, and the commands that edit them."""

import io
import json
import tomllib

import pytest

from deputy.cli import main
from deputy.config import Sources

FILES = {
    "config.toml": "# Mine\n[task]\nbatch = false\n",
    "models.toml": '[providers.p]\nbaseUrl = "http://127.0.0.1/v1"\nmodels = [{ id = "m" }]\n',
    "agents/a.md": "---\nname: a\ndescription: An agent.\n---\nOne.\nTwo.\n",
    "skills/s/SKILL.md": "---\nname: s\ndescription: A skill.\n---\nOne.\nTwo.\n",
}
LAYOUTS = [
    "task.batch = false # Mine",
    "task = { batch = false } # Mine\n",
    "task.isolation.apply = false # Mine\ntier.openai = 'flex'\ntask.batch = false\n",
    "[task.isolation] # Mine\napply = false\n[tier]\nopenai = 'flex'\n[task]\nbatch = false",
    "\ufeff# Mine\r\n[task]\r\nbatch = false\r\n",
    "# Mine\r[task]\rbatch = false\r",
    "modelRoles.plan = 'p/m' # Mine\n[task]\nisolation.apply = false\nbatch = false\n",
]


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DEPUTY_DIR", str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))


def load(home):
    return Sources(home.parent, home).load(pytest.fail)


@pytest.mark.parametrize(("mark", "ending"), [("\ufeff", "\n"), ("", "\r\n"), ("", " \n")])
def test_files_read_alike_however_they_were_saved(home, mark, ending):
    for name, text in FILES.items():
        write(home / name, mark + text.replace("\n", ending))
    config = load(home)
    assert not config.settings.task.batch
    assert list(config.models) == ["p/m"]
    assert config.agents["a"].prompt == config.skills["s"].prompt
    assert config.agents["a"].prompt.replace(" ", "") == "One.\nTwo."


@pytest.mark.parametrize(
    ("name", "text", "encoding", "cause"),
    [
        ("config.toml", "[task]\nbatch = false", "utf-16", "not UTF-8"),
        ("config.toml", "[task]\nbacth = false", "utf-8", "bacth"),
        ("models.toml", "[providers.p\n", "utf-8", "line 1"),
        ("models.toml", 'providers.p.baseUrl = "localhost:8080/v1"', "utf-8", "start with http://"),
        ("models.toml", 'providers.p.baseUrl = "http://[bad"', "utf-8", "baseUrl has no valid"),
        ("models.toml", 'providers.p.baseUrl = "http://a:99999"', "utf-8", "baseUrl has no valid"),
        ("models.toml", 'providers.p.baseUrl = "http://:80/v1"', "utf-8", "baseUrl has no valid"),
        ("settings.json", '{"task": {},}', "utf-8", "not valid JSON"),
        ("settings.json", "[]", "utf-8", "Expected `object`"),
    ],
)
def test_a_bad_file_is_named_and_left_alone(home, capsys, name, text, encoding, cause):
    write(home / name, text, encoding)
    assert main(["config"]) == 2
    message = capsys.readouterr().err
    assert f"{home / name}: " in message
    assert cause in message
    assert {path.name: path.read_text(encoding) for path in home.iterdir()} == {name: text}


def test_an_impossible_date_skips_only_its_agent(home, capsys):
    write(home / "agents/a.md", "---\nname: a\ndescription: A.\nupdated: 2025-13-01\n---\n")
    assert main(["lint"]) == 0
    assert f"skipped {home / 'agents/a.md'}" in capsys.readouterr().err


@pytest.mark.parametrize("text", LAYOUTS)
def test_edits_keep_the_rest_of_any_layout(home, monkeypatch, text):
    write(home / "config.toml", text)
    write(home / "models.toml", FILES["models.toml"])
    before = load(home).settings
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))

    assert main(["config", "task.isolation.enabled", "true"]) == 0
    assert main(["config", 'task.agentModelOverrides."v1.2"', "p/m"]) == 0
    assert main(["config", "task.maxConcurrency", "3"]) == 0
    assert main(["install", "."]) == 0
    assert main(["init"]) == 0

    after = load(home).settings
    assert after.task.isolation.enabled and after.workflow.enabled
    assert after.task.agent_model_overrides == {"v1.2": "p/m"}
    assert (after.task.max_concurrency, after.packages) == (3, (str(home.parent),))
    assert after.model_roles["default"] == "p/m"
    assert (after.task.batch, after.tier) == (False, before.tier)
    assert after.task.isolation.apply == before.task.isolation.apply
    saved = (home / "config.toml").read_bytes().decode()
    assert "# Mine" in saved
    assert saved.count("\r\n") == (saved.count("\n") if "\r\n" in text else 0)


@pytest.mark.parametrize(
    ("key", "cause"),
    [("task.batch.x", "batch is not a table"), ("task..x", "not a key"), ("tsak.x", "tsak")],
)
def test_a_bad_key_changes_nothing(home, capsys, key, cause):
    write(home / "config.toml", FILES["config.toml"])
    assert main(["config", key, "1"]) == 2
    assert cause in capsys.readouterr().err
    assert (home / "config.toml").read_text() == FILES["config.toml"]


def test_install_keeps_a_link_and_the_comments_in_the_list(home, tmp_path):
    write(tmp_path / "dotfile", 'packages = [\n  "one", # Mine\n]\n')
    (home / "config.toml").symlink_to(tmp_path / "dotfile")
    assert [main(["install", "."]) for _ in range(2)] == [0, 0]
    text = (tmp_path / "dotfile").read_text()
    assert tomllib.loads(text) == {"packages": ["one", str(tmp_path)]}
    assert "# Mine" in text


def test_a_migration_names_what_it_could_not_use(home, capsys):
    write(home / "settings.json", '{"task": {"maxConcurrency": "4", "batch": false}}')
    assert main(["config"]) == 0
    assert capsys.readouterr().err.endswith("bad value: task.maxConcurrency\n")


@pytest.mark.parametrize("later", [{}, {"tier": {"openai": "flex"}}])
def test_a_rollback_restores_the_original_and_keeps_later_settings(home, later):
    old = {"modelTags": {"a.b": {"name": "A", "color": None}}, "task": {"batch": False}, "x": [1]}
    text = "\ufeff" + json.dumps(old)
    write(home / "settings.json", text)
    warnings = []
    assert Sources(home.parent, home).load(warnings.append).settings.model_tags["a.b"].name == "A"
    assert [each.rpartition(": ")[2] for each in warnings] == ["modelTags.a.b.color, x"]
    if later:
        assert main(["config", "tier.openai", "flex"]) == 0

    assert main(["rollback", "my", "last", "edit"]) == 2
    assert main(["rollback"]) == 0

    assert (home / "settings.json").read_text("utf-8") == text
    rest = [tomllib.loads(path.read_text()) for path in home.glob("config.toml")]
    assert rest == ([later] if later else [])
