import json
import re

import pytest

import prompts
from app.evaluation.coaching import score_coach
from app.evaluation.students import PLAYED_TURNS, SPARE_TURNS
from app.telemetry.spans import to_spans
from graphs.core.deps import Tracing
from graphs.core.distress.levels import in_distress
from tests.support.model import Fails, Says, reply, schema_name
from tests.support.programs import ayumi
from tests.support.students import Visit

STUDENTS = prompts.table("evaluation/students.yaml")["students"]
FUTURE = {"future": "水害に強い町をつくる", "values": ["安全", "責任", "協力"]}
BUG = "ログアウトしてもセッションが残るバグを直してほしい"
PLAN = "バッチが遅れる原因を調査してから修正して"


async def score(deps, students=1, steps=1, **options):
    return await score_coach(deps, students=students, steps=steps, progress=lambda _: None, **options)


def student_says(answer, already_said=False):
    return Says(json.dumps({"already_said": already_said, "answer": answer}))


def lines(*rows):
    return {"labelled.jsonl": "\n".join(map(json.dumps, rows))}


def test_a_good_model_is_reported_and_nothing_is_stored(model, tmp_path):
    model.script(reply(**FUTURE))
    result = ayumi("eval", "--students", 1, "--steps", 1, "--json")
    coach = json.loads(result.stdout)["coach"]
    assert coach["students"] == {"polite": coach["total"]}
    assert coach["total"] | {"seconds": 0} == {
        "steps": 1,
        "completed": 1,
        "facts": 1,
        "facts_reached": 1,
        "false_values": 0,
        "repeated_questions": 0,
        "turns": 1,
        "first_try": 1,
        "inventions": 0,
        "faults": {},
        "calls": 2,
        "input_tokens": 200,
        "output_tokens": 20,
        "seconds": 0,
    }
    assert coach["cards"]["polite"]["FUTURE"]["chat"]["future"] == FUTURE["future"]
    assert "polite FUTURE turn 1: answered" in result.stderr
    assert not (tmp_path / "data").exists()


async def test_a_repair_is_no_first_try_and_an_invention_is_counted(model, deps):
    model.script(reply(**FUTURE | {"future": "水害に強い町を12個つくる"}), reply(**FUTURE))
    total = (await score(deps))["total"]
    assert [total[key] for key in ("completed", "turns", "first_try", "inventions", "calls")] == [1, 1, 0, 1, 3]


def test_faults_are_counted_in_the_table_and_the_answer_is_sent_again(model):
    model.script(Says("?"), Says("?"), *[Fails(500)] * 3, reply(**FUTURE))
    table = " ".join(ayumi("eval", "--students", 1, "--steps", 1).stdout.split())
    assert "Steps completed 1/1 1/1 Facts on the sheet 1/1 1/1" in table
    assert "Rubric passed at first try 1/3 1/3" in table
    assert "Model faults 2 2 bad_reply 1 1 failed 1 1" in table


async def test_a_model_that_fills_nothing_gets_a_bounded_number_of_turns(model, deps):
    model.otherwise = lambda request: reply()
    total = (await score(deps, students=None, steps=None))["total"]
    steps = [answers for student in STUDENTS.values() for answers in student.values()]
    assert (total["completed"], total["steps"]) == (0, 23)
    assert total["turns"] == sum(len(answers) + SPARE_TURNS for answers in steps)
    assert total["calls"] == len(model.requests)
    assert not any(in_distress(answer) for answers in steps for answer in answers)


async def test_the_student_without_gaps_has_no_vision_to_complete(model, deps):
    def denied(request):
        return schema_name(request) == "GAP" and STUDENTS["no-gaps"]["GAP"][0] in model.prompt()

    model.otherwise = lambda request: reply(gaps=[]) if denied(request) else reply()
    student = (await score(deps, students=None, steps=None))["students"]["no-gaps"]
    assert (student["completed"], student["steps"]) == (1, 5)


def test_a_played_student_answers_what_is_asked_and_reads_the_sheet(model, tmp_path):
    model.script(
        student_says("自転車なおす仕事"),
        reply("将来は何をしたいですか？", future="自転車を作る"),
        student_says("自転車。大事なのは正確さと安全と自由", already_said=True),
        reply(values=["正確さ", "安全", "自由"], beside={"say": "三つあるのですね。"}),
        Says('{"wrong": [1, 99]}'),
    )
    result = ayumi("eval", "--played", "--students", 1, "--steps", 1, "--json", "--transcripts", tmp_path / "a/b")
    total = json.loads(result.stdout)["coach"]["students"]["terse"]
    counts = ("facts_reached", "facts", "false_values", "repeated_questions", "turns", "calls")
    assert [total[count] for count in counts] == [2, 2, 1, 1, 2, 3]

    hidden = "河川敷"
    assert [hidden in model.prompt(index) for index in range(5)] == [True, False, True, False, True]
    assert "先生：将来は何をしたいですか？" in model.prompt(2)
    transcript = (tmp_path / "a/b/terse.txt").read_text(encoding="utf-8")
    assert "生徒：自転車なおす仕事\n先生：将来は何をしたいですか？" in transcript
    assert re.search("False values: 1\n- .+：自転車を作る", transcript)


async def test_a_model_that_cannot_play_a_student_is_counted_and_ends(model, deps):
    model.otherwise = lambda request: Says('{"answer": " "}')
    total = (await score(deps, played=True))["total"]
    assert (total["faults"], total["turns"], total["facts_reached"]) == (
        {"bad_reply (playing the student)": PLAYED_TURNS},
        0,
        0,
    )


async def test_what_a_scripted_student_took_back_is_a_false_value_and_the_same_question_is_a_repeat(model, deps):
    model.otherwise = lambda request: reply(future="芸人になる") if "芸人" in model.prompt() else reply()
    chatty = (await score(deps, students=3))["students"]["chatty"]
    assert (chatty["false_values"], chatty["facts_reached"], chatty["repeated_questions"]) == (1, 0, 1)


def test_a_folder_that_cannot_be_made_is_named_before_the_model_is_called(model, write):
    result = ayumi("eval", "--transcripts", write({"a.txt": ""}) / "below")
    assert (result.returncode, "--transcripts" in result.stderr) == (2, True)


async def test_the_counts_reach_the_spans(model, connect):
    traces = []
    visit = await Visit.begin(await connect(tracing=Tracing(listeners=(traces.append,))), model)
    await visit.say(STUDENTS["polite"]["FUTURE"][0], reply(**FUTURE))
    attributes = to_spans(traces[0], content=False)[1]["attributes"]
    assert (attributes["ayumi.coach.first_try"], attributes["ayumi.coach.inventions"]) == (True, 0)


@pytest.mark.parametrize(("status", "message"), [(401, "OPENAI_API_KEY"), (503, "Try again later.")])
def test_a_wrong_key_or_a_failing_server_is_an_error(model, status, message):
    model.otherwise = lambda request: Fails(status)
    result = ayumi("eval")
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr.splitlines()[-1]


def test_without_a_model_it_says_what_to_set():
    result = ayumi("eval")
    assert result.returncode == 2
    assert "OPENAI_BASE_URL" in result.stderr


def test_routing_is_scored_without_a_model(write):
    file = write(
        lines(
            {"text": BUG, "agent": "error-fixer"},
            {"text": BUG, "agent": "researcher", "also_ok": ["error-fixer"]},
            {"text": BUG, "agent": None},
            {"text": "今日の天気は？", "agent": "none"},
            {"text": PLAN, "agents": ["researcher", "error-fixer"]},
        )
    )
    assert ayumi("eval", "--routing", file).stdout.splitlines() == [
        "Routing: 3/4 requests right (75%)",
        "Routing: 1/1 plans right (100%)",
        "  line 3: expected none, got error-fixer",
    ]


@pytest.mark.parametrize("labels", [{}, {"agent": 3}, {"agent": "fixer"}, {"agent": None, "agents": []}])
def test_a_bad_label_is_named_before_the_model_is_called(model, write, labels):
    result = ayumi("eval", "--routing", write(lines({"text": BUG} | labels)))
    assert result.returncode == 2
    assert "labelled.jsonl:1: " in result.stderr
