import os

import pytest

from tests.slack.stand_in import BotProcess, Person, StandIn, Thread
from tests.slack.stand_in.bot_process import environment
from tests.slack.stand_in.workspace import ALL_SCOPES, BOT_TOKEN

MODES = ("socket", "http")


@pytest.fixture(scope="package")
def running_stand_in():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture(scope="package")
def replicas(running_stand_in):
    """One long-lived bot in each mode. They share nothing but the workspace."""
    settings = {"CONFUSION_WORKERS": 1, "CONFUSION_QUEUE": 4, "CONFUSION_MAX_FILE_MB": 20}
    with (
        BotProcess(running_stand_in, "socket", **settings) as over_socket,
        BotProcess(running_stand_in, "http", **settings) as over_http,
    ):
        yield {"socket": over_socket, "http": over_http}


@pytest.fixture
def slack(running_stand_in):
    """The workspace, which after every test must have seen no broken limit and no stray download."""
    yield running_stand_in
    broken, running_stand_in.broken_rules = running_stand_in.broken_rules, []
    unmet = {target: faults for target, faults in running_stand_in.faults.items() if faults}
    running_stand_in.faults.clear()
    running_stand_in.scopes = set(ALL_SCOPES)
    running_stand_in.refuses_connections = running_stand_in.refuses_handshakes = False
    running_stand_in.proxied.clear()
    assert not broken
    assert not unmet
    assert running_stand_in.visits_elsewhere == 0


@pytest.fixture(params=MODES)
def mode(request):
    return request.param


@pytest.fixture
def bot(mode, replicas, slack):
    """A bot that after every test must have kept no file, hit no bug and logged no secret."""
    bot = replicas[mode]
    logged = len(bot.log)
    yield bot
    log = "".join(bot.log[logged:])
    assert not list(bot.scratch.glob("confusion-*"))
    assert "bug kind" not in log
    assert BOT_TOKEN not in log


@pytest.fixture
def person(bot):
    return Person(bot)


@pytest.fixture
def thread(person):
    return Thread(person)


@pytest.fixture
def set_environment(slack, monkeypatch):
    def set_to(**settings):
        wanted = environment(slack, **settings)
        for name in set(os.environ) - set(wanted):
            monkeypatch.delenv(name)
        for name, value in wanted.items():
            monkeypatch.setenv(name, value)

    return set_to
