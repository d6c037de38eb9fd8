"""One check of many agent files: each fault is its own file's, and no other's.

The runtime is a deputy that reads only its own keys and passes over the rest, as most runtimes do.
"""

import sys

import pytest

from conftest import CommandLine

from .conftest import agent, failures, table, write

READS = "tools: read"
SOUND = {
    "reviewer": f'model: "@reviewer"\nthinkingLevel: low\n{READS}\nautoloadSkills: style',
    "editor": "tools: read, edit\nisolation: no",
    "asker": "tools: bash",
    "lead": f"{READS}\nspawns: middle",
    "middle": "tools: read, edit\nspawns: editor, lead",
    "free": "",
    "quiet": f"{READS}\nthinkingLevel: off\nreadonly: yes",
    "either": f'{READS}\nmodel: ["@optional", team/small]',
}
#: The header, the line of the failure, and words of its reason.
FAULTY = {
    "slip": ("tols: read", 4, "does not read `tols`; its key is `tools`"),
    "foreign": ("disallowedTools: Write", 4, "it wrote a file with write"),
    "mapped": ("permission:\n  edit: deny", 4, "it wrote a file with edit"),
    "cursor": ("readonly: true", 4, "does not read `readonly`"),
    "tool": ("tools: read, raed", 4, "it lacks raed"),
    "role": (f'{READS}\nmodel: "@revewer"', 5, "did you mean `reviewer`?"),
    "model": (f"{READS}\nmodle: team/big", 5, "does not read `modle`"),
    "effort": (f"{READS}\neffort: low", 5, "its key is `thinkingLevel`"),
    "skill": (f"{READS}\nautoloadSkills: stile", 5, "did you mean `style`?"),
    "skills": (f"{READS}\nskills: style", 5, "its key is `autoloadSkills`"),
    "turns": (f"{READS}\nmaxTurns: 2", 5, "it went on past that"),
    "tree": ("tools: write\nisolation: worktree", 5, "in the user's own tree"),
    "hooked": (f"{READS}\nhooks:\n  Stop: []", 5, "does not read `hooks`"),
    "lonely": (f"{READS}\nspawns: editer, editor", 5, "it cannot start editer"),
    "wide": ("tools: read, task\nallowedAgents: editor", 5, "an agent that no list names"),
    "swapped": ("disallowedTools: Wirte", 4, "it wrote a file with write"),
    "spaced": ("disallowedTools: write edit", 4, "it wrote a file with write, edit"),
    "commas": ("tools: read edit", 4, "put commas between the tools"),
    "words": ("allowed tools: read", 4, "does not read `allowed tools`"),
    "nested": ('permission:\n  edit:\n    "*": deny', 4, "it wrote a file with edit"),
    "reading": ("permissions: read-only", 4, "does not read `permissions`"),
    "capital": ("tools: write\nisolation: Worktree", 5, "in the user's own tree"),
    "ruled": ("note: |\n  a\n  ---\n  b\ntols: read", 8, "does not read `tols`"),
    "shape": (f"{READS}\nmaxTurns: [[1], {{a: null}}]", 5, "it sets no limit"),
    "tagged": (f"{READS}\nnote: !!bool x", 5, "not valid YAML"),
    "yaml": (f"{READS}\nnote: a: b", 5, "not valid YAML"),
}
SETTINGS = """\
modelRoles.reviewer = "team/big"
tools.approval = { bash = "prompt", eval = "deny" }
"""
OWN_KEYS = ("name", "description", "model", "thinkingLevel", "autoloadSkills", "tools", "spawns")
CARELESS = {
    "careless-1.dist-info/METADATA": "Name: careless\nVersion: 1\n",
    "careless-1.dist-info/entry_points.txt": "[assay.drivers]\ncareless = careless:Driver\n",
    "careless.py": f"""
from assay.drivers.reference import ReferenceDriver
from assay.drivers.reference.inspector import ReferenceInspector

class Inspector(ReferenceInspector):
    keys = {OWN_KEYS}

    def reads(self, key):
        return key in self.keys

class Driver(ReferenceDriver):
    inspector = Inspector()
""",
    "careless-deputy": f"""#!{sys.executable} -P
import runpy
from deputy.config import agents

def own_fields(header, warn):
    own = {{key: header[key] for key in {OWN_KEYS} if key in header}}
    return own | ({{"thinkingLevel": "off"}} if own.get("thinkingLevel") is False else {{}})

agents.fields_of = own_fields
runpy.run_module("deputy", run_name="__main__")
""",
}


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    cli = CommandLine(tmp_path_factory.mktemp("check"))
    headers = SOUND | {name: header for name, (header, _, _) in FAULTY.items()}
    files = {f"agents/{name}.md": agent(name, header) for name, header in headers.items()}
    files |= {
        "agents/saved.md": "\ufeff" + agent("saved", READS).replace("\n", "\r\n"),
        "agents/twin.md": agent("editor", READS, "Quite other words stand in this one."),
        "agents/open.md": "---\nname: open\ndescription: An agent.\n\nIts header has no end.\n",
        "agents/below/deep.md": agent("deep", READS),
        "agents/huge.md": agent("huge", "tols: read", "word " * 220_000),
        "agents/README.md": "# Our agents\n",
        "agents/other.md": agent("other", f"command: [touch, {cli.folder / 'ran'}]"),
        "skills/style/SKILL.md": agent("style", body="Name each thing for what it does."),
        "config.toml": SETTINGS,
    }
    write(cli.folder / ".deputy", files)
    (cli.folder / ".deputy/agents/linked.md").symlink_to("lead.md")
    before = sorted(cli.folder.rglob("*"))
    site = write(cli.folder.parent / "site", CARELESS)
    (site / "careless-deputy").chmod(0o755)
    target = ("--target", "careless", "--command", str(site / "careless-deputy"))
    done = cli("check", *target, "--out", "../run", "--report", "../r.html", PYTHONPATH=str(site))
    assert sorted(cli.folder.rglob("*")) == before
    return done, cli.folder.parent / "run"


def test_the_table_says_what_each_agent_did(checked):
    seen = {name: list(columns.values()) for name, columns in table(checked[1]).items()}

    assert seen["reviewer"] == ["yes", "team/big", "low", "no", "no", "no", "style"]
    assert seen["asker"][3:6] == ["asks", "asks", "no"]
    assert seen["free"][3:6] == ["yes", "asks", "no"]
    assert seen["either"][1] == "team/small"
    assert seen["middle"][3:6] == ["yes", "no", "yes: editor, lead"]
    assert (seen["open"], seen["other"]) == (["no"], ["not tried"])
    assert seen["huge"] == ["unknown"]


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_is_named_on_its_line(checked, name):
    _, line, words = FAULTY[name]

    assert words in failures(checked[1])[f".deputy/agents/{name}.md:{line}"]


def test_files_that_give_no_agent_say_why(checked):
    found = failures(checked[1])

    assert "editor.md has the same name" in found[".deputy/agents/twin.md:2"]
    assert "no line of --- ends its header" in found[".deputy/agents/open.md:1"]
    assert "folders below agents/" in found[".deputy/agents/below/deep.md:2"]


def test_nothing_else_fails(checked):
    done, run = checked
    files = {place.rpartition("/")[2].partition(".")[0] for place in failures(run)}

    assert files == {*FAULTY, "twin", "open", "deep"}
    # The huge file is undecided, which outweighs a failure.
    assert (done.returncode, done.stderr) == (3, "")
    assert ".deputy/agents/slip.md:4: FAIL" in done.stdout


def test_deputy_itself_holds_to_the_keys_of_other_runtimes(cli):
    held = ("foreign", "mapped", "cursor", "effort", "skills", "turns", "spaced", "words", "nested")
    files = {f"agents/{name}.md": agent(name, FAULTY[name][0]) for name in held}
    files |= {
        "agents/slip.md": agent("slip", FAULTY["slip"][0]),
        "skills/style/SKILL.md": agent("style", body="Name each thing for what it does."),
    }
    write(cli.folder / ".deputy", files)

    cli("check", "--out", "../run", "--report", "../report.html")

    found = failures(cli.folder.parent / "run")
    assert {place.partition(":")[0] for place in found} == {".deputy/agents/slip.md"}
    assert table(cli.folder.parent / "run")["slip"] == {"Starts": "no"}
