"""What the two models see of normalised text."""

import re
from itertools import pairwise

from graphs.router.lexicon import Hit, find_keywords, keyword_scores

LONGEST_NGRAM = 4

_WORD = re.compile(r"[a-z']+|[一-鿿]+|[ァ-ヿ]+|[ぁ-ゟ]+|\S")
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_KEYWORD_LEVELS = (0, 0.45, 0.6, 0.9)


def ngrams(text: str) -> set[str]:
    """Runs of characters, and single words and pairs, which a tab marks. Japanese is cut where its script changes."""
    letters = f" {text.translate(_TO_HIRAGANA)} "
    words = ["^", *_WORD.findall(text), "$"]
    return {
        *(letters[i : i + n] for n in range(1, LONGEST_NGRAM + 1) for i in range(len(letters) - n + 1)),
        *(f"\t{word}" for word in words),
        *(f"\t{first} {second}" for first, second in pairwise(words)),
    }


def of_request(text: str, hits: list[Hit]) -> set[str]:
    scores = keyword_scores(hits).items()
    return ngrams(text) | {f"\t{name}>{level}" for name, score in scores for level in _KEYWORD_LEVELS if score > level}


def of_cut(before: str, after: str) -> set[str]:
    """How the text on each side of a possible cut opens and closes, and whose keywords it holds."""
    features, leading = set(), []
    for side, text in (("<", before), (">", after)):
        words, hits, closing = _WORD.findall(text), find_keywords(text), text.rstrip(" \n、。,.!")
        leading.append(max(hits, key=lambda hit: hit.score).intent if hits else "")
        features |= {
            *(f"{side}^{text[:n]}" for n in range(1, 9)),
            *(f"{side}{closing[-n:]}$" for n in range(1, 7)),
            *(f"{side}{place}:{word}" for place, word in enumerate(words[:4])),
            *(f"{side}{place}:{word}" for place, word in zip((-1, -2, -3), reversed(words), strict=False)),
            *(f"{side} {word}" for word in words),
            *(f"{side}has {hit.intent}" for hit in hits),
            f"{side}ends {text[-1:]}",
            f"{side}size {len(words).bit_length()}",
            f"{side}leads {leading[-1]}",
        }
    return features | {" then ".join(leading), f"keywords {[*map(bool, leading)]} {len({*leading})}"}
