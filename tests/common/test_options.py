from argparse import ArgumentParser
from dataclasses import dataclass

import pytest

from common.options import add_options, form_of, serializer_of
from wherefrom.errors import Refusal
from wherefrom.options import OptionSet, option


@dataclass(frozen=True, kw_only=True)
class Order(OptionSet):
    dish: str = option(choices={"soup": "Hot", "salad": "Cold"})
    count: int = option(1, "Up to 100% more.", least=0, most=9)
    extras: tuple[str, ...] = option((), flag="--extra", lines=2)
    quick: bool = option(False)
    table: int | None = option(None)


def test_the_command_the_form_and_the_api_give_the_same_record():
    add_options(parser := ArgumentParser(), Order)
    typed = parser.parse_args(["--dish", "soup", "--count", "0", "--extra", "a", "--extra", "b", "--quick"])
    form = form_of(Order)({"dish": "soup", "count": "0", "extras": "a\r\n\r\nb", "quick": "on"})
    sent = serializer_of(Order)(data={"dish": "soup", "count": 0, "extras": ["a", "b"], "quick": True})
    assert form.is_valid() and sent.is_valid() and "100% more. (default: 1)" in parser.format_help()
    wanted = Order(dish="soup", count=0, extras=("a", "b"), quick=True)
    assert {Order.of(data) for data in (vars(typed), form.cleaned_data, sent.validated_data)} == {wanted}


@pytest.mark.parametrize(
    ("given", "message"),
    [({"count": 10}, "at most 9"), ({"count": "2"}, "whole number"), ({"dish": "pie"}, "soup, salad")],
)
def test_a_record_refuses_what_its_options_do_not_allow(given, message):
    with pytest.raises(Refusal, match=message):
        Order(**{"dish": "soup", **given})
