"""Files as people save them are read rightly or refused, and an edit changes nothing but its passage."""

import asyncio
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.core import AyumiError, AyumiWarning, Deps
from graphs.core.decoding import decode
from graphs.teams import load_agent
from graphs.tools.builtin import builtin_tools

ENCODINGS = ["utf-8", "utf-8-sig", "cp932", "euc_jp", "utf-16"]
WORDS = "山田 斎藤 結菜 岡田 陽菜 適性検査 さくら です パン屋 ﾔﾏﾀﾞ ﾀｶﾊｼ ｽｽﾞｷ ｶﾄｳ､ ３年 total 12"
SENTENCES = ["家のパン屋を継ぎたいと思っています。", "祖母の血圧を毎朝記録しました。", "total = 12", ""]


def use(tool, folder, **arguments):
    async def approve(_):
        return True

    return asyncio.run(builtin_tools()[tool].ainvoke(arguments, deps=Deps(workspace=folder, approve=approve)))["text"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "text",
    [
        "",
        "はい",
        "パン屋を継ぐ",
        "番号,氏名\n1,斎藤 結菜\n",
        "番号,氏名\n1,ﾔﾏﾀﾞ ﾀﾛｳ\n2,ｻﾄｳ ﾊﾅｺ\n",
        "【３年２組】（名簿）「令和８年度」\n1,山田 花\n",
    ],
)
def test_a_short_text_is_read(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding), "a.txt") == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("1,斎藤 結菜", "utf-8"),
        ("ブランチ✓", "utf-8"),
        ("🥐👨‍👩‍👧", "utf-8"),
        ("🥐👨‍👩‍👧", "utf-16"),
        ("\ufeff山田", "utf-16-be"),
        ("①髙﨑", "cp932"),
        ("1,ﾔﾏﾀﾞ ﾀﾛｳ", "cp932"),
    ],
)
def test_a_text_that_invites_a_wrong_guess_is_read(text, encoding):
    assert decode(text.encode(encoding), "a.txt") == text.removeprefix("\ufeff")


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(20), id="PNG"),
        pytest.param(b"%PDF-1.4\n1 0 obj\n", id="PDF"),
        pytest.param(bytes(100), id="NULs"),
        pytest.param("1,Yamada\n".encode("utf-16-le"), id="UTF-16 with no mark"),
        pytest.param("番号,氏名\n1,山田\n".encode("utf-16-le"), id="Japanese UTF-16 with no mark"),
        pytest.param("山田です".encode("iso2022_jp"), id="ISO-2022-JP"),
        pytest.param("1,ﾕｳ ﾀｶﾊｼ".encode("cp932"), id="kana that are also kanji"),
        pytest.param("1,岡田 陽菜".encode("euc_jp"), id="kanji that are also kana"),
    ],
)
def test_what_is_no_text_or_in_doubt_is_refused(data):
    with pytest.raises(AyumiError, match=r"a\.txt .* Save it as plain text in UTF-8"):
        decode(data, "a.txt")


@given(words=st.lists(st.sampled_from(WORDS.split()), max_size=6), encoding=st.sampled_from(ENCODINGS))
def test_a_few_words_are_read_rightly_or_refused(words, encoding):
    text = " ".join(words)
    refusals = [AyumiError] if encoding in ("cp932", "euc_jp") else []
    with suppress(*refusals):
        assert decode(text.encode(encoding), "a.txt") == text


@given(
    lines=st.lists(st.tuples(st.sampled_from(SENTENCES), st.sampled_from(["\n", "\r\n"])), max_size=6),
    place=st.integers(0, 6),
    saved=st.sampled_from(
        [
            *(("", encoding) for encoding in ("utf-8", "cp932", "euc_jp")),
            *(("\ufeff", encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be")),
        ]
    ),
    whole=st.booleans(),
)
def test_an_edit_changes_only_its_own_bytes(tmp_path_factory, lines, place, saved, whole):
    mark, encoding = saved
    lines.insert(place, ("将来の目標は、古い店を守ることです。", "\r\n"))
    before = "".join(line + end for line, end in lines)
    file = tmp_path_factory.getbasetemp() / "edited.txt"
    file.write_bytes((mark + before).encode(encoding))
    after = before.replace("古い", "新しい")
    if whole:
        use("write_file", file.parent, path=file.name, content=after.replace("\r\n", "\n"))
    else:
        use("edit_file", file.parent, path=file.name, old="古い", new="新しい")
    assert file.read_bytes() == (mark + after).encode(encoding)


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        (b"\xfb\xfc one \xee\xe0", "one", "1", b"\xfb\xfc 1 \xee\xe0"),
        (b"\xfb\xfc one \xee\xe0", "髙 one 髙", "髙 1 髙", b"\xfb\xfc 1 \xee\xe0"),
        (b"a\r\nb\nc\r\nd\r\n", "a\nb\nc", "a\nnew\nb\nc", b"a\r\nnew\r\nb\nc\r\nd\r\n"),
        (b"a\r\nb\nc\r\n", "b\n", "B\n", b"a\r\nB\nc\r\n"),
        (b"a\r\na\nb", "a\na", "a", b"a\nb"),
        (b"a\rb\r", "a\nb", "a\nnew\nb", b"a\rnew\rb\r"),
        (b"a\r\r\nb\r\n", "b", "c", b"a\r\r\nc\r\n"),
    ],
)
def test_an_edit_keeps_each_line_end_and_each_of_two_codes(write, before, old, new, after):
    file = write({"a.txt": before})
    use("edit_file", file.parent, path="a.txt", old=old, new=new)
    assert file.read_bytes() == after


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ("old パン屋を継ぐ".encode("euc_jp"), "euc_jp, which cannot hold '🥐'"),
        ("old パン屋を継ぐ".encode("cp932"), "cp932, which cannot hold '🥐'"),
        (b"# -*- coding: shift_jis -*-\r\nold", "declares shift_jis"),
        ("old 適性検査".encode("euc_jp"), "in doubt"),
        ("old→→".encode("cp932"), "in doubt"),
        ("old パン屋を継ぐ".encode("euc_jp") + b"\x8f\xa2\xb7", "codes that an edit would change"),
    ],
)
def test_an_edit_that_would_damage_the_file_is_refused_with_the_reason(write, data, reason):
    file = write({"a.txt": data})
    with pytest.raises(AyumiError, match=reason):
        use("edit_file", file.parent, path="a.txt", old="old", new="🥐")
    assert file.read_bytes() == data


def test_a_yen_sign_does_not_become_a_backslash(write):
    data = 'print("old") # パン屋を継ぐ'.encode("euc_jp")
    file = write({"a.py": data})
    with pytest.raises(AyumiError, match="cannot hold '¥'"):
        use("edit_file", file.parent, path="a.py", old="old", new="¥100")
    assert file.read_bytes() == data


def test_a_rename_keeps_each_files_encoding_or_changes_no_file(write):
    source = 'print("合計を計算します。", total)\r\ntotal = 1\n'
    files = {encoding: write({f"{encoding}.py": source.encode(encoding)}) for encoding in ENCODINGS}
    folder = files["utf-8"].parent
    with pytest.raises(AyumiError, match="cannot hold '한'"):
        use("rename_symbol", folder, name="total", new_name="한")
    use("rename_symbol", folder, name="total", new_name="合計")
    for encoding, file in files.items():
        assert file.read_bytes() == source.replace("total", "合計").encode(encoding)


@pytest.mark.parametrize("encoding", ENCODINGS)
async def test_an_agent_file_and_its_python_script_are_read(write, encoding):
    files = {
        "a.yaml": "type: team\r\ndescription: あいさつをします。\r\nskills: [b.py]\r\n",
        "b.py": "def run(input):\r\n    return {'message': 'よくできました。'}\r\n",
    }
    agent = load_agent(write({name: text.encode(encoding) for name, text in files.items()}))
    assert agent.description == "あいさつをします。"
    assert await agent.ainvoke({}) == {"message": "よくできました。"}


async def test_javascript_that_node_would_garble_loads_with_a_warning(write):
    file = write({"a.js": "// 点数を返します。\nexport default () => ({ n: 1 });".encode("cp932")})
    with pytest.warns(AyumiWarning, match=r"a\.js.* Save it in UTF-8"):
        agent = load_agent(file)
    assert await agent.ainvoke({}) == {"n": 1}
