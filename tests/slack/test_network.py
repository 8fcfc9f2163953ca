"""Downloads go through the same proxy, and trust the same certificates, as calls to Slack's API."""

import ssl
import subprocess
from urllib.request import install_opener

import pytest

from bot.slack.api import respond, share_one_opener, web_client
from bot.slack.failures import PassingFailure
from bot.slack.inbound.download import Downloader
from bot.slack.inbound.files import SlackFile
from bot.slack.settings import load_settings
from tests.slack.samples import COUNTS, MATRIX, matrix, predictions
from tests.slack.stand_in import BotProcess, Person, StandIn
from tests.slack.stand_in.workspace import BOT_TOKEN


@pytest.mark.parametrize(
    ("variable", "exceptions", "is_proxied"),
    [("HTTPS_PROXY", "", True), ("HTTPS_PROXY", "127.0.0.1", False), ("ALL_PROXY", "", False)],
)
def test_downloads_and_calls_follow_one_proxy_rule(slack, variable, exceptions, is_proxied):
    with BotProcess(slack, "http", CONFUSION_WORKERS=1, NO_PROXY=exceptions, **{variable: slack.url}) as bot:
        person = Person(bot)
        person.mention("spam", slack.add_file("mail.csv", predictions()))
        commander = Person(bot)
        commander.command(COUNTS)
    assert matrix(person.reply) == matrix(commander.reply) == MATRIX
    assert {each in slack.proxied for each in ("chat.postMessage", "download", "upload", "respond")} == {is_proxied}


def test_a_download_and_a_response_trust_what_the_api_client_trusts(set_environment, tmp_path, request):
    certificate, key, saved = tmp_path / "certificate.pem", tmp_path / "key.pem", tmp_path / "saved"
    request.addfinalizer(lambda: install_opener(None))
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=stand-in -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    with StandIn(tls) as secure:
        addresses = {"SLACK_API_URL": f"{secure.url}/api/", "SLACK_FILE_ORIGINS": secure.url}
        set_environment(SLACK_BOT_TOKEN=BOT_TOKEN, SLACK_SIGNING_SECRET="unused", **addresses)
        settings = load_settings()
        client = web_client(settings)
        downloader = Downloader(settings, client)
        file = SlackFile.model_validate(secure.add_file("mail.csv", predictions()).described)
        with pytest.raises(PassingFailure, match="download_cut"):
            downloader.fetch(file, saved, int)
        client.retry_handlers, url = [], secure.new_response_url("C1", "U1")
        share_one_opener(client)
        with pytest.raises(OSError, match="CERTIFICATE_VERIFY_FAILED"):
            respond(client, url, {"text": "hello"})
        client.ssl.load_verify_locations(certificate)
        assert client.auth_test()["ok"]
        downloader.fetch(file, saved, int)
        respond(client, url, {"text": "hello"})
    assert [message.text for message in secure.messages["C1"]] == ["hello"]
    assert saved.read_bytes() == predictions()
