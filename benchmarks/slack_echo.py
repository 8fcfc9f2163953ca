"""The peer for a slash command: a Bolt app with default settings that only echoes."""

import os
import threading

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_sdk import WebClient
from waitress import create_server


def main() -> None:
    socket_mode = "SLACK_APP_TOKEN" in os.environ
    client = WebClient(os.environ.pop("SLACK_BOT_TOKEN"), base_url=os.environ["SLACK_API_URL"])
    app = App(client=client, request_verification_enabled=not socket_mode)

    @app.command("/confusion")
    def echo(ack, respond, command):
        if command["text"] == "in the ack":
            ack(command["text"])
        else:
            ack()
            respond(command["text"])

    if socket_mode:
        SocketModeHandler(app).connect()
        print("ready mode=socket port=0", flush=True)
        threading.Event().wait()
    server = create_server(SlackRequestHandler(app), host="127.0.0.1", port=0)
    print(f"ready mode=http port={server.effective_port}", flush=True)
    server.run()


if __name__ == "__main__":
    main()
