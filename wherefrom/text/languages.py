"""Whose abbreviations apply to a text, among the languages that `sentencex` cuts better than as English."""

from collections import Counter

SAMPLE = 2000
# Frequent words that are rare in the other languages listed. French is cut as English.
COMMON_WORDS = {
    "en": "the and of to is was that with for at it he she les des est une dans et du",
    "de": "der das und ist nicht ein eine mit von zu im auf für wurde sich dem nach",
    "es": "el los las y por según está fue pero más",
    "it": "il gli di che della è per sono nel alla",
    "pt": "não uma os em foi com ao são também",
    "pl": "się jest że nie oraz przez był była",
    "ru": "и в не на что с по это он был",
    "el": "και το να της του η ο στο",
}
LANGUAGES = {word: language for language, words in COMMON_WORDS.items() for word in words.split()}


def language_of(text: str) -> str:
    votes = Counter(filter(None, map(LANGUAGES.get, text[:SAMPLE].split())))
    return max(COMMON_WORDS, key=votes.__getitem__)
