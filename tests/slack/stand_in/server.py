"""The workspace behind real sockets: Web API, response URLs, files and Socket Mode, with faults on request."""

import asyncio
import io
import json
import socket
import threading
from collections import Counter, defaultdict
from pathlib import Path

from aiohttp import WSMsgType, web

from tests.slack.stand_in.workspace import BOT_TOKEN, Refused, Workspace

ACK_SECONDS = 3
SIGN_IN_PAGE = "<!DOCTYPE html><html><title>Sign in</title></html>"


class StandIn(Workspace):
    """A fault is "429", "500", "timeout" or an error code, for an API method, "respond", "upload" or "download".

    "unconfirmed" carries the call out and then hangs up. A threading.Event holds the call back until it is set.
    """

    def __init__(self, tls=None):
        super().__init__()
        self._tls = tls
        self.proxied = set()  # the targets of calls that came here as they would to a proxy
        self.refuses_handshakes = False
        self.elsewhere = ""  # a second origin, which no token may reach
        self.visits_elsewhere = 0
        self.calls = Counter()
        self.faults = defaultdict(list)
        self.random_fault = lambda target: None
        self.refuses_connections = False
        self.sockets = {}  # by app token
        self._acks = {}
        self._loop = asyncio.new_event_loop()

    def __enter__(self):
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._run(self._start())
        return self

    def __exit__(self, *_):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)

    def push(self, app_token, envelope):
        """Send an envelope over Socket Mode. Returns the acknowledgement, or None if none came in time."""
        return self._run(self._push(app_token, {**envelope, "envelope_id": self.new_id("E")}))

    def drop_socket(self, app_token, *, politely):
        async def drop():
            link, transport = self.sockets.pop(app_token)
            if politely:
                await link.send_json({"type": "disconnect", "reason": "refresh_requested"})
            else:
                transport.abort()

        self._run(drop())

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self):
        app = web.Application(client_max_size=2**27, middlewares=[self._inject_faults])
        app.add_routes(
            [
                web.post("/api/{method}", self._api),
                web.post("/respond/{key}", self._respond, name="respond"),
                web.post("/upload/{file}", self._upload, name="upload"),
                web.get("/files-pri/{file}/{step}", self._download, name="download"),
                web.get("/sign-in", self._sign_in),
                web.get("/link/{token}", self._link),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        scheme = "https" if self._tls else "http"
        listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
        self.url, self.elsewhere = (f"{scheme}://127.0.0.1:{listener.getsockname()[1]}" for listener in listeners)
        for listener in listeners:
            await web.SockSite(self._runner, listener, backlog=1024, ssl_context=self._tls).start()

    @web.middleware
    async def _inject_faults(self, request, handler):
        if f"http://{request.host}" == self.elsewhere:
            self.visits_elsewhere += 1
        target = request.match_info.get("method") or request.match_info.route.name
        self.calls[target] += 1
        if request.raw_path.startswith("http"):
            self.proxied.add(target)
        fault = self.faults[target].pop(0) if self.faults[target] else self.random_fault(target)
        try:
            while isinstance(fault, threading.Event) and not fault.is_set():
                await asyncio.sleep(0.02)
            if not isinstance(fault, str):
                return await handler(request)
            if fault == "unconfirmed":
                response = await handler(request)
                request.transport.abort()
                return response
            await request.read()
            if fault == "timeout":
                await asyncio.Event().wait()
            if fault == "429":
                return web.json_response(
                    {"ok": False, "error": "ratelimited"}, status=429, headers={"Retry-After": "1"}
                )
            if fault == "500":
                return web.Response(status=500, text="Internal Server Error")
            raise Refused(fault)
        except Refused as refusal:
            status = 200 if "method" in request.match_info else 404
            return web.json_response({"ok": False, "error": str(refusal)}, status=status)

    async def _api(self, request):
        method, token = request.match_info["method"], request.headers.get("Authorization", "").removeprefix("Bearer ")
        arguments = await request.json() if request.content_type == "application/json" else dict(await request.post())
        if method != "apps.connections.open":
            result = self.call(method, token, arguments)
        elif token.startswith("xapp-") and not self.refuses_connections:
            result = {"url": f"{self.url.replace('http', 'ws')}/link/{token}?ticket=1"}
        else:
            raise Refused("invalid_auth")
        return web.json_response({"ok": True, **result}, headers={"x-oauth-scopes": ",".join(self.scopes)})

    async def _respond(self, request):
        self.respond(request.match_info["key"], **await request.json())
        return web.Response(text="ok")

    async def _upload(self, request):
        self.files[request.match_info["file"]].content = await request.read()
        return web.Response(text="OK")

    async def _sign_in(self, _):
        return web.Response(text=SIGN_IN_PAGE, content_type="text/html")

    async def _download(self, request):
        file = self.files[request.match_info["file"]]
        file.downloads += 1
        if request.headers.get("Authorization") != f"Bearer {BOT_TOKEN}" or "files:read" not in self.scopes:
            raise web.HTTPFound("/sign-in")
        if file.hidden or file.downloads <= file.sign_in_pages:
            raise web.HTTPFound("/sign-in")
        if file.deleted:
            raise web.HTTPNotFound
        origins = {"redirect": self.url, "redirect_elsewhere": self.elsewhere, "redirect_loop": self.url}
        if file.fault in origins and (request.match_info["step"] == "download" or file.fault == "redirect_loop"):
            raise web.HTTPFound(f"{origins[file.fault]}/files-pri/{file.id}/moved")
        if isinstance(file.content, Path) and not (file.fault or file.gate):
            return web.FileResponse(file.content)
        return await self._stream(request, file)

    async def _stream(self, request, file):
        content = file.content.read_bytes() if isinstance(file.content, Path) else file.content
        body = io.BytesIO(content * 2 if file.fault == "longer" else content)
        response = web.StreamResponse()
        response.content_length = len(content) if file.fault == "cut" else None
        await response.prepare(request)
        await response.write(body.read(len(content) // 2))
        while file.fault == "stall" or (file.gate and not file.gate.is_set()):
            await asyncio.sleep(0.02)
        if file.fault == "cut":
            request.transport.close()
        elif file.fault != "ends_early":
            await response.write(body.read())
        return response

    async def _link(self, request):
        if self.refuses_handshakes:
            raise web.HTTPForbidden
        link = web.WebSocketResponse()
        await link.prepare(request)
        await link.send_json({"type": "hello"})
        self.sockets[request.match_info["token"]] = link, request.transport
        async for frame in link:
            if frame.type is WSMsgType.TEXT:
                ack = json.loads(frame.data)
                if waiting := self._acks.get(ack["envelope_id"]):
                    waiting.set_result(ack)
        return link

    async def _push(self, app_token, envelope):
        ack = self._acks[envelope["envelope_id"]] = self._loop.create_future()
        try:
            await self.sockets[app_token][0].send_json(envelope)
            return await asyncio.wait_for(ack, ACK_SECONDS)
        except (TimeoutError, ConnectionError, KeyError):
            return None
        finally:
            del self._acks[envelope["envelope_id"]]
