import pytest

from wherefrom.errors import Refusal
from wherefrom.reading.decoding import decode


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Rain 🔥", "utf-8-sig"),
        ("Rain 🔥", "utf-16"),
        ("“It’s over,” said the café’s owner – at last.", "cp1252"),
        ("Señor Núñez left.", "cp1252"),
        ("Powódź zniszczyła most w Łodzi, a żołnierze pomagają mieszkańcom.", "cp1250"),
        ("Река вышла из берегов и затопила город.", "cp1251"),
        ("川が氾濫し、町は水に浸かりました。", "cp932"),
        ("河水上涨，淹没了整个城镇，居民已经撤离。", "gb18030"),
    ],
)
def test_encodings(text, encoding):
    assert decode(text.encode(encoding), "a.txt") == text


def test_a_nul_is_reported_with_its_place():
    with pytest.raises(Refusal, match=r"a\.txt, line 2, character 7: a NUL"):
        decode(b"The river rose all night.\nIt was\0 over by noon.", "a.txt")


def test_what_is_no_text_is_refused():
    with pytest.raises(Refusal, match=r"a\.txt is damaged or is not a text file"):
        decode(bytes(range(256)), "a.txt")
