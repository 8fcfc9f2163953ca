"""A refusal with a corrected example, or a question with its answers."""

from bot.errors import InputError, Question
from bot.reply.parts import Ask, Choice, Reply, Text
from bot.request.counts import ORDER
from bot.request.option_table import OPTIONS
from bot.wording.catalogue import Words, section
from bot.wording.user_text import shorten

LONGEST_CHOICE = 70
LONGEST_SAMPLE = 9
LONGEST_EXAMPLE = 500
_OTHER_USAGE = {"count": "tp=4 fp=2 fn=1 tn=3", "filter": "region=north|south"}


def failure_message(error: InputError, language: str) -> str:
    say = Words(language)
    message = say(f"errors.{error.code}", **error.values)
    if "in_part" in error.values:
        message = say("reply.in_part", name=error.values["in_part"], message=message)
    if "guessed_truth" in error.values:
        message = say("reply.with_guessed_truth", name=error.values["guessed_truth"], message=message)
    return say("reply.in_file", name=error.values["in_file"], message=message) if "in_file" in error.values else message


def failure_example(error: InputError, language: str) -> str:
    """One made from the user's own file, if the error brings one."""
    if "example" in error.values:
        return shorten(str(error.values["example"]), LONGEST_EXAMPLE)
    option = OPTIONS.get(str(error.values.get("closest") or error.values.get("name")))
    usage = option.usage if option else _OTHER_USAGE["count" if error.values.get("closest") else "filter"]
    example = Words(language).fill(section(".", "examples")[error.code], {**error.values, "usage": usage})
    if option and option.topic == "rates" and example.startswith(option.name):  # one rate is refused without the other
        return " ".join(example if each is option else each.usage for each in OPTIONS.values() if each.topic == "rates")
    return example


def failure_reply(error: InputError, language: str) -> Reply:
    say, message = Words(language), failure_message(error, language)
    if isinstance(error, Question) and not error.choices:
        return Reply(
            "question", language, say("reply.question_title"), [Text(message), Text(say("talk.type_it"), "note")]
        )
    if isinstance(error, Question):
        choices = [Choice(_label(say, error, value), {error.option: value}) for value in error.choices]
        return Reply("question", language, say("reply.question_title"), [Ask(message, choices)])
    parts = [Text(f"{message} {say('reply.for_example')}"), Text(failure_example(error, language), "code")]
    return Reply("refusal", language, say("reply.refusal_title"), parts)


def _label(say: Words, question: Question, value: str) -> str:
    """An answer in words where the catalogue has some for its kind, and otherwise as it would be typed."""
    if question.option in ("rows", "dates"):
        return say(f"choices.{question.option}.{value}")
    if question.option == "counts":
        return " ".join(f"{cell.upper()} {count}" for cell, count in zip(ORDER, value.split(","), strict=True))
    if question.code == "which_row_is_positive":
        return say(f"talk.row.{value}", **question.values)
    old, _, new = value.partition(":")
    if question.option == "rename" and old == new:
        return say("choices.keep")
    samples = question.values.get("samples")
    columns = samples if isinstance(samples, dict) else {}
    kind = "one" if value in columns and value != "none" else _kind(question, value)
    if kind in say.entry("choices.answer").get(question.code, ()):
        return say(f"choices.answer.{question.code}.{kind}", name=value)
    if value in columns:
        return f"{shorten(value)}: {', '.join(shorten(each, LONGEST_SAMPLE) for each in columns[value])}"
    if question.option == "rename":
        value = value.replace(":", " = ").replace(",", ", ")
    return shorten(value, LONGEST_CHOICE)


def _kind(question: Question, value: str) -> str:
    """Whether an answer takes none of the candidates, one, or all. The one that takes all is offered last."""
    if value == "none":
        return "none"
    takes_all = value == "all" or "," in value or "|" in value
    return "all" if takes_all and value == question.choices[-1] else "one"
