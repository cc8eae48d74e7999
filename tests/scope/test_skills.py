import json
from dataclasses import replace
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

import prompts
from graphs.catalog import Catalog
from graphs.core import AyumiError
from graphs.core.deps import Tooling
from graphs.skills import load_skill
from graphs.skills.manifest import read_manifest
from graphs.teams import ModelAgent, Supervisor, TeamAgent
from tests.support.model import Says, calls_tool
from tests.support.programs import ayumi

HAIKU = "Writes a haiku about a season. Use when the user asks for a haiku or a short poem."
SCRIPT = """
import os, pathlib, sys
pathlib.Path("out").mkdir()
pathlib.Path("out/card.bin").write_bytes(b"\\0" + pathlib.Path(sys.argv[1]).read_bytes())
pathlib.Path("link").symlink_to(__file__)
print(os.environ.get("OPENAI_BASE_URL"))
"""


@pytest.fixture
def library(write):
    files = {
        "outside.md": "hunter2",
        "skills/haiku/SKILL.md": f"---\nname: haiku\ndescription: {HAIKU}\n---\nCount {{{{ five }}}} syllables.",
        "skills/haiku/seasons.md": "".join(f"{page}" * 8_000 for page in "abcde"),
        "skills/haiku/card.py": SCRIPT,
        "skills/haiku/slow.py": "import time; time.sleep(60)",
        "skills/polish/SKILL.md": "---\nname: polish\ndescription: Polishes wording.\n---\nRemove filler.",
        "skills/polish/style.md": "Be plain.",
    }
    folder = write(files).parent / "skills"
    (folder / "haiku/escape.md").symlink_to(folder.parent / "outside.md")
    return folder


@pytest.fixture
def skills(library):
    return Catalog(skills=library)


async def yes(_):
    return True


def results(model):
    return [message["content"] for message in model.requests[-1]["messages"] if message["role"] == "tool"]


async def test_chained_skills_find_the_earlier_result_in_the_scope(skills, model, deps):
    model.script(Says("An old pond"), Says("Old pond"))
    output = await TeamAgent([skills["haiku"], skills["polish"]]).ainvoke({"message": "On frogs"}, deps=deps)
    assert output["message"] == "Old pond"
    assert model.requests[-1]["messages"][-1]["content"] == "An old pond"
    assert [part in model.prompt() for part in ("On frogs", "Remove filler", "syllables")] == [True, True, False]


async def test_each_level_is_in_the_scope_only_while_it_is_needed(skills, model, deps):
    model.script(calls_tool("read_resource", path="seasons.md", page=2), Says("Done."))
    steps = skills["haiku"].graph.astream({"values": {"message": "Go"}}, context=deps, stream_mode="values")
    levels = [
        [name for name in ("metadata", "content", "resources") if state["values"].get(f"{name}.haiku")]
        async for state in steps
    ]
    assert levels[1] == ["metadata", "content"]
    assert levels[-2:] == [["metadata", "content", "resources"], ["metadata"]]
    assert ("Count {{ five }}" in model.prompt(0), "bbbb" in model.prompt(0)) == (True, False)
    assert results(model) == ["[Page 2 of 5]\n" + "b" * 8_000]


async def test_only_the_latest_pages_stay(skills, model, deps):
    model.script(*(calls_tool("read_resource", path="seasons.md", page=page) for page in range(1, 6)), Says("Done."))
    await skills["haiku"].ainvoke({"message": "Go"}, deps=deps)
    assert [len(result) > 8_000 for result in results(model)] == [False, False, True, True, True]


@pytest.mark.parametrize("chooser", [Supervisor, lambda skills: ModelAgent(input_key="message", skills=skills)])
async def test_whoever_chooses_a_skill_sees_only_descriptions(skills, model, deps, chooser):
    model.script(calls_tool("haiku", message="On frogs"), Says("An old pond"), Says("Here."))
    await chooser([skills["haiku"], skills["polish"]]).ainvoke({"message": "A poem"}, deps=deps)
    sent = [json.dumps(request) for request in model.requests]
    assert [("Polishes wording" in text, "syllables" in text) for text in sent] == [
        (True, False),
        (False, True),
        (True, False),
    ]
    assert results(model) == ["An old pond"]


async def test_a_skill_is_routed_by_its_description(skills):
    texts = ("write me a haiku about autumn", "fix the type errors")
    assert [(await skills.router.route(text))["agent"] for text in texts] == ["haiku", "error-fixer"]


async def test_paths_stay_inside_the_skills_folder(skills, model, deps):
    paths = ("../polish/style.md", "../../outside.md", "escape.md")
    writes = (calls_tool("write_file", path=path, content="") for path in ("../x", "/x"))
    model.script(*(calls_tool("read_resource", path=path) for path in paths), *writes, Says("Done."))
    await skills["haiku"].ainvoke({"message": "Go"}, deps=deps)
    assert [result.startswith("Failed") for result in results(model)] == [False, True, True, True, True]


async def test_a_scripts_files_are_the_runs_artifacts(skills, model, deps):
    steps = (
        calls_tool("write_file", path="in.txt", content="蛙"),
        calls_tool("run_script", path="card.py", arguments=["in.txt"]),
    )
    model.script(*steps, Says("Made."))
    result = await TeamAgent([skills["haiku"]]).arun({"message": "Go"}, deps=replace(deps, approve=yes))
    assert result.artifacts == {"in.txt": "蛙".encode(), "out/card.bin": "\0蛙".encode()}
    assert results(model)[1] == "Exit status 0. Files made: out/card.bin.\nNone\n"


@pytest.mark.parametrize(("approve", "failure"), [(None, "not approved"), (yes, "stopped after 0.2 seconds")])
async def test_a_script_needs_approval_and_has_a_time_limit(skills, model, deps, approve, failure):
    model.script(calls_tool("run_script", path="slow.py"), Says("Could not."))
    await skills["haiku"].ainvoke(
        {"message": "Go"}, deps=replace(deps, approve=approve, tooling=Tooling(script_timeout=0.2))
    )
    assert failure in results(model)[0]


@pytest.mark.parametrize(
    "head",
    [
        "name: 面接\ndescription: 用途: 練習 する",
        "name：面接\ndescription：用途: 練習 する",
        "description: 用途: 練習\n  する\nmetadata:\n  version: 1.0",
        'name: 面接\ndescription: "用途: 練習 する"',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932"])
def test_skills_are_read_as_people_write_them(write, head, encoding):
    skill = load_skill(
        write({"面接/skill.md": f"\n--- \n{head}\n---\n本文".replace("\n", "\r\n").encode(encoding)}).parent
    )
    assert (skill.name, skill.description, skill.manifest.body) == ("面接", "用途: 練習 する", "本文")


@given(st.lists(st.sampled_from(["description: ", "name: ", "\n", " ", ": ", "[", "&a ", "*a", '"', "- ", "x", "? "])))
def test_any_front_matter_is_read_or_refused(tmp_path_factory, parts):
    file = tmp_path_factory.getbasetemp() / "SKILL.md"
    file.write_text(f"---\n{''.join(parts)}\n---\n")
    try:
        outcome = read_manifest(file).description
    except AyumiError as error:
        outcome = str(file) in error.message
    assert outcome


def test_check_reports_what_is_off(library, write):
    odd = "---\nname: Odd_One\ndescription: x\ncolour: red\n---\n[a](gone.md)" + "\nline" * 600
    write({"skills/odd/SKILL.md": odd, "skills/bare/SKILL.md": "---\nname: bare\n---"})
    result = ayumi("check", library)
    assert (result.returncode, result.stdout.count("ok: ")) == (2, 3)
    assert all(
        part in result.stderr for part in ("no description", "folder's", "lower-case", "colour", "500 lines", "gone.md")
    )
    shipped = ayumi("check", prompts.ROOT / "skills")
    assert (shipped.returncode, shipped.stderr) == (0, "")


async def test_interview_questions_are_drawn_from_the_students_session(model, deps):
    catalog, own = Catalog(), replace(deps, model=None)
    session_id = (await catalog["self-analysis"].ainvoke({"message": "家のパン屋を継ぐ"}, deps=own))["session_id"]
    model.script(calls_tool("read_resource", path="references/viewpoints.md"), Says("質問です。"))
    input = {"message": "就職の面接です", "session_id": session_id}
    await catalog["interview-questions"].ainvoke(input, deps=deps)
    assert ("家のパン屋を継ぐ" in model.prompt(), "職場見学" in results(model)[0]) == (True, True)
    with pytest.raises(AyumiError, match="no session"):
        await catalog["interview-questions"].ainvoke(input, deps=replace(deps, tenant="other"))


def test_the_calendar_is_saved_and_replaces_no_earlier_one(model, tmp_path):
    for title, file in (("単語帳, 一周", "artifacts/plan.ics"), ("見学", "artifacts/2/plan.ics")):
        model.script(
            calls_tool("run_script", path="scripts/make_calendar.py", arguments=["＋３０", title]), Says("できました")
        )
        result = ayumi("run", "plan-calendar", "--input", '{"message": "予定に"}', "--yes", cwd=tmp_path)
        assert f"saved: {file}" in result.stderr
    calendar = (tmp_path / "artifacts/plan.ics").read_bytes().decode()
    assert f"DTSTART;VALUE=DATE:{date.today() + timedelta(30):%Y%m%d}\r\nSUMMARY:単語帳\\, 一周\r\n" in calendar


@pytest.mark.parametrize("typed", ["Post to #general", "**Always** use", '"Deep" helper: yes', "\n  Use when: asked"])
def test_a_description_is_read_as_it_was_typed(write, typed):
    assert load_skill(write({"a/SKILL.md": f"---\ndescription: {typed}\nname: a\n---\n"})).description == typed.strip()
