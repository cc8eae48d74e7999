"""What a classifier sees of a text."""

import re
from itertools import pairwise

LONGEST_NGRAM = 4

WORD = re.compile(r"[a-z']+|[一-鿿]+|[ァ-ヿ]+|[ぁ-ゟ]+|\S")
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}


def ngrams(text: str) -> set[str]:
    """Runs of characters, and single words and pairs, which a tab marks. Japanese is cut where its script changes."""
    letters = f" {text.translate(_TO_HIRAGANA)} "
    words = ["^", *WORD.findall(text), "$"]
    features = {f"\t{word}" for word in words}
    features.update(f"\t{first} {second}" for first, second in pairwise(words))
    for size in range(1, LONGEST_NGRAM + 1):
        features.update(letters[start : start + size] for start in range(len(letters) - size + 1))
    return features
