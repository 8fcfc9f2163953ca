"""A refusal with a corrected example, or a question with its answers."""

from bot.errors import InputError, Question
from bot.reply.parts import Ask, Choice, Reply, Text
from bot.request.option_table import OPTIONS
from bot.wording.catalogue import Words, section
from bot.wording.user_text import shorten

LONGEST_CHOICE = 70
LONGEST_SAMPLE = 9
_OTHER_USAGE = {"count": "tp=4 fp=2 fn=1 tn=3", "filter": "region=north|south"}


def failure_message(error: InputError, language: str) -> str:
    say = Words(language)
    message = say(f"errors.{error.code}", **error.values)
    return say("reply.in_file", name=error.values["in_file"], message=message) if "in_file" in error.values else message


def failure_example(error: InputError, language: str) -> str:
    option = OPTIONS.get(str(error.values.get("closest") or error.values.get("name")))
    usage = option.usage if option else _OTHER_USAGE["count" if error.values.get("closest") else "filter"]
    example = Words(language).fill(section(".", "examples")[error.code], {**error.values, "usage": usage})
    if option and option.topic == "rates" and example.startswith(option.name):  # one rate is refused without the other
        return " ".join(example if each is option else each.usage for each in OPTIONS.values() if each.topic == "rates")
    return example


def failure_reply(error: InputError, language: str) -> Reply:
    say, message = Words(language), failure_message(error, language)
    if isinstance(error, Question):
        choices = [Choice(_label(say, error, value), {error.option: value}) for value in error.choices]
        return Reply("question", language, say("reply.question_title"), [Ask(message, choices)])
    parts = [Text(f"{message} {say('reply.for_example')}"), Text(failure_example(error, language), "code")]
    return Reply("refusal", language, say("reply.refusal_title"), parts)


def _label(say: Words, question: Question, value: str) -> str:
    option, samples = question.option, question.values.get("samples")
    if isinstance(samples, dict):
        return f"{shorten(value)}: {', '.join(shorten(each, LONGEST_SAMPLE) for each in samples[value])}"
    if option == "rows":
        return say(f"reply.ask.rows_{value}")
    if option == "count":
        return say("reply.ask.count_yes" if value == question.choices[0] else "reply.ask.count_no")
    if option == "ignore":
        return say("reply.ask.ignore", label=shorten(value))
    if option == "rename":
        old, _, new = value.partition(":")
        return (
            say("reply.ask.keep")
            if old == new
            else shorten(value.replace(":", " = ").replace(",", ", "), LONGEST_CHOICE)
        )
    return shorten(value, LONGEST_CHOICE)
