"""Stand-ins for the vendors' servers, on loopback. Each is a context manager."""

import base64
import json
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from threading import Lock, Thread
from urllib.parse import parse_qsl, urlsplit

from health_assets.settings.edit import change


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    form: dict
    body: str


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, vendor = urlsplit(self.path), self.server
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        request = Request(
            url.path, dict(parse_qsl(url.query)), self.headers, dict(parse_qsl(sent)), sent
        )
        with vendor.lock:
            vendor.requests.append(request)
            status, body, *headers = (
                vendor.script.pop(0) if vendor.script else vendor.reply(request)
            )
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in dict(*headers, **{"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PUT = do_GET

    def log_message(self, *_):
        pass


class Vendor(ThreadingHTTPServer):
    """Gives the replies in `script` first, each (status, body) or (status, body, headers)."""

    daemon_threads = False  # closing waits for them, so no reply runs on into the next test

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.script, self.lock = [], [], Lock()

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def asked(self, ending):
        return [request for request in self.requests if request.path.endswith(ending)]

    def serve(self, home):
        """Point a home's settings here."""
        home.create()
        change(home, {"pull": {self.source: {"base_url": self.url, "base_delay_seconds": 0.0}}})


class Intervals(Vendor):
    """Takes the API key `KEY`. With `events=None` it has no calendar."""

    source = "intervals_icu"
    KEY = "invented-api-key"

    def __init__(self, wellness=(), activities=(), events=None):
        super().__init__()
        self.data = {"wellness": wellness, "activities": activities, "events": events}

    def reply(self, request):
        basic = base64.b64encode(f"API_KEY:{self.KEY}".encode()).decode()
        if request.headers["Authorization"] != f"Basic {basic}":
            return 401, {"status": 401, "error": "Unauthorized"}
        rows = self.data.get(request.path.rpartition("/")[2])
        if rows is None:
            return 404, {"status": 404, "error": "Not Found"}
        oldest, newest = request.query["oldest"], request.query["newest"][:10]
        return 200, [r for r in rows if oldest <= r.get("start_date_local", r["id"])[:10] <= newest]


class Oura(Vendor):
    """Both ends of a range are exclusive, a page holds one row, and a refresh token works once."""

    source = "oura"

    def __init__(self, token_path="/oauth/token", **collections):
        super().__init__()
        self.token_path, self.data, self.issued = token_path, collections, 0
        self.withheld = ()

    def reply(self, request):
        if request.form:
            return self._grant(request)
        if request.headers["Authorization"] != f"Bearer access-{self.issued}":
            return 401, {}
        if request.path.rpartition("/")[2] in self.withheld:
            return 401, {}
        start, end = request.query["start_date"], request.query["end_date"]
        held = self.data.get(request.path.split("/")[-1], ())
        rows = [row for row in held if start < row.get("day", row.get("start_day")) < end]
        page = int(request.query.get("next_token", 0))
        following = str(page + 1) if page + 1 < len(rows) else None
        return 200, {"data": rows[page : page + 1], "next_token": following}

    def _grant(self, request):
        if request.path != self.token_path:
            return 400, {"error": "invalid_request"}
        form = request.form
        if form.get("code") != "granted" and form.get("refresh_token") != f"refresh-{self.issued}":
            return 400, {"error": "invalid_grant"}
        self.issued += 1
        tokens = {f"{kind}_token": f"{kind}-{self.issued}" for kind in ("access", "refresh")}
        return 200, tokens | {"expires_in": 86400}


class Garmin(Vendor):
    """For the real garminconnect library. `data` maps a part of a path or query to a reply."""

    def __init__(self):
        super().__init__()
        self.faults = {}  # as `data`, and they come first
        self.data, self.login = {}, (200, self._signed("SUCCESSFUL"))

    def ask_for_code(self):
        self.login = 200, self._signed("MFA_REQUIRED")

    def _signed(self, outcome):
        return {"responseStatus": {"type": outcome}, "serviceTicketId": "ticket"}

    def reply(self, request):
        asked = f"{request.path} {request.query} {request.form}"
        for parts, reply in self.faults.items():
            if all(part in asked for part in parts):
                return reply
        fixed = {
            "login": self.login,
            "verifyCode": (200, self._signed("SUCCESSFUL")),
            "token": (200, {"access_token": "garmin-access", "refresh_token": "garmin-refresh"}),
            "socialProfile": (200, {"displayName": "athlete"}),
            "user-settings": (200, {"userData": {}}),
        }
        given = (reply for parts, reply in self.data.items() if all(p in asked for p in parts))
        return fixed.get(request.path.rpartition("/")[2]) or next(given, (200, {}))

    def receive(self, monkeypatch):
        """Send the library here, and make any other host unreachable for it."""
        import requests
        from garminconnect import client

        send = requests.Session.request

        def request(session, method, url, **options):
            session.trust_env = False
            return send(session, method, self.url + urlsplit(url).path, **options)

        monkeypatch.setattr(client, "HAS_CFFI", False)
        monkeypatch.setattr("random.uniform", lambda *_: 0)  # its pauses, of up to 20 s
        monkeypatch.setattr(requests.Session, "request", request)


class WritableIntervals(Intervals):
    """It never matches on `external_id`, which an API key is not promised."""

    def __init__(self):
        super().__init__(events=[])
        self.ids, self.breaks, self.push_errors = count(100), False, None

    def reply(self, request):
        events = self.data["events"]
        if request.path.endswith("/events/bulk"):
            made = [entry | {"id": next(self.ids)} for entry in json.loads(request.body)]
            events += [entry | {"push_errors": self.push_errors} for entry in made]
            return (500, {}) if self.breaks else (200, made)
        if request.path.endswith("/bulk-delete"):
            gone = {entry["id"] for entry in json.loads(request.body)}
            events[:] = [entry for entry in events if entry["id"] not in gone]
            return 200, {"eventsDeleted": len(gone)}
        return super().reply(request)
