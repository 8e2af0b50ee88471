"""What language a text is in."""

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
# Words that English has and other languages lack.
ENGLISH = {"the", "and", "with", "that", "were", "from", "this", "have", "which", "they"}
# How much likelier another language must be, in log odds.
CLEARLY = 4
LANGUAGES = {word: language for language, words in COMMON_WORDS.items() for word in words.split()}


def language_of(text: str) -> str:
    """Whose abbreviations apply, among the languages that `sentencex` cuts better than as English."""
    votes = Counter(filter(None, map(LANGUAGES.get, text[:SAMPLE].split())))
    return max(COMMON_WORDS, key=votes.__getitem__)


def is_english(text: str) -> bool:
    """In doubt, yes. Foreign names do not make a sentence foreign, so its other words must be so too."""
    words = text[:SAMPLE].split()
    if sum(word.lower() in ENGLISH for word in words) > len(words) / 25:
        return True
    common = [word for word in words if not word[0].isupper() and any(map(str.isalpha, word))]
    return not common or _foreignness(words) < CLEARLY or _foreignness(common) < 1


def _foreignness(words: list[str]) -> float:
    import py3langid

    scores = dict(py3langid.rank(" ".join(words)))
    # These two stand for "no language" and for Nigerian Pidgin, which short English is often taken for.
    return float(max(scores.values()) - max(scores[code] for code in ("en", "zxx", "pcm")))
