import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.telemetry import mask
from graphs.core.masking import mask_all
from tests.support.students import cases

RANDOM = "Zq8" * 12
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
PERSONAL = [
    *("090-0123-4567", "09001234567", "03(0123)4567", "(03) 0123-4567", "0120-000-123", "090.0123.4567"),
    *("+81-3-0123-4567", "+819001234567", "+81 (0)90 0123 4567", "+1 (415) 555-0123", "+44 20 7946 0123"),
    *("415-555-0123", "taro..y.@docomo.example.jp", "4111-1111-1111-1111", "3782 822463 10005", "0000 1111 2226"),
]


@pytest.mark.parametrize("case", cases("masking.jsonl"), ids=lambda case: case["id"])
def test_labelled_rows(case):
    masked = mask(case["text"])
    assert ([s for s in case["hide"] if s in masked], [s for s in case["keep"] if s not in masked]) == ([], [])


@given(
    st.sampled_from(PERSONAL),
    st.booleans(),
    st.text("あア亜、。「 \n", max_size=4),
    st.text("あア亜、。」 \n", max_size=4),
)
def test_a_finding_goes_whole_and_its_surroundings_stay(personal, wide, before, after):
    masked = mask(before + (personal.translate(FULL_WIDTH) if wide else personal) + after)
    assert masked.removeprefix(before).removesuffix(after) in ("[PHONE]", "[EMAIL]", "[CARD]", "[MY_NUMBER]")


@pytest.mark.parametrize(
    "template",
    [
        *("キーはsk-proj-{}です", "ghp_{}", "AIza{}", "xoxb-{}", "eyJ{0}.{0}.{0}", "Authorization: Bearer {}"),
        *("postgresql://ayumi:{}@db/x", "OPENAI_API_KEY={}", '{{"password": "a {} b"}}', "?access_token={}&page=2"),
        *("パスワードは{}です", "ＡＰＩキー：{}", "パスワード「{}」", "my password is {}", "--token {}", "PW:{}"),
        "-----BEGIN RSA PRIVATE" + " KEY-----\n{}\n",
    ],
)
def test_secrets(template):
    assert "Zq8" not in mask(template.format(RANDOM))


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2026-12-25T09:30:00+09:00",
            "1735111234567",
            "202612250930",
            "2021 2022 2023",
            "0.1234567890",
            "192.168.0.1",
        ),
        *("ISBN 978-4-00-310101-8", "100-2000円", "09:00-17:30", "logo@2x.png", "react@19.0.1", "学籍番号2024001234"),
        *(
            "パスワードを忘れた",
            "the password is wrong",
            "Set OPENAI_API_KEY, or OPENAI_BASE_URL.",
            "input_tokens: 1200",
        ),
        *("a bearer token", "sk-learn-model-selection-guide", "00000000-0000-4000-8000-012345678901", "token=None"),
    ],
)
def test_what_only_looks_personal_stays(text):
    assert mask(text) == text


@given(st.text())
def test_masking_twice_changes_nothing_more(text):
    assert mask(mask(text)) == mask(text)


def test_data_is_masked_by_its_keys_too():
    data = {"api_key": "plain", "max_tokens": "4096", "to": ["a\n090-0123-4567"]}
    assert mask_all(data) == {"api_key": "[SECRET]", "max_tokens": "4096", "to": ["a\n[PHONE]"]}
