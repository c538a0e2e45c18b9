import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient
from starlette.websockets import WebSocket, WebSocketDisconnect

from health_assets.web.access import Access, access_to
from health_assets.web.guard import Guard
from health_assets.web.server import secured_app

OWN = "http://127.0.0.1:3000"
JSON = {"content-type": "application/json; charset=utf-8"}


async def obliging(scope, receive, send):
    if scope["type"] == "websocket":
        await WebSocket(scope, receive, send).accept()
    else:
        await PlainTextResponse("done")(scope, receive, send)


@pytest.fixture
def client():
    return TestClient(Guard(obliging), base_url=OWN)


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("GET", "/", {}, 200),
        ("GET", "/", {"host": "localhost:8022"}, 200),
        ("GET", "/", {"host": "[::1]"}, 200),
        ("GET", "/", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}, 200),
        ("GET", "/graphql", {}, 200),
        ("POST", "/graphql", JSON, 200),
        ("POST", "/graphql", JSON | {"origin": OWN, "sec-fetch-site": "same-origin"}, 200),
        ("POST", "/health/check-in", {"origin": OWN}, 200),
        ("GET", "/", {"host": "other.example:3000"}, 403),
        ("GET", "/", {"host": "localhost.other.example"}, 403),
        ("GET", "/", {"host": "localhost:3000@other.example"}, 403),
        ("GET", "/", {"sec-fetch-site": "cross-site", "sec-fetch-dest": "iframe"}, 403),
        ("POST", "/graphql", JSON | {"origin": "http://other.example"}, 403),
        ("POST", "/graphql", JSON | {"origin": "http://127.0.0.1:3001"}, 403),
        ("POST", "/graphql", JSON | {"origin": "null"}, 403),
        ("GET", "/graphql?query=mutation{x}", {}, 403),
        ("POST", "/graphql", {"content-type": "text/plain"}, 403),
        ("POST", "/graphql", {"content-type": "text/plain; application/json"}, 403),
        ("POST", "/graphql%0A", {"content-type": "text/plain"}, 403),
        ("POST", "/graphql?query=mutation{x}", {}, 403),
        ("POST", "/health/check-in", {"origin": "http://other.example"}, 403),
        ("POST", "/health/", {"sec-fetch-site": "same-site", "sec-fetch-dest": "document"}, 403),
    ],
)
def test_requests(client, method, path, headers, status):
    assert client.request(method, path, headers=headers).status_code == status


def test_a_websocket_opens_only_from_our_own_pages(client):
    address = "ws://127.0.0.1:3000/graphql"
    with client.websocket_connect(address, headers={"origin": OWN}):
        pass
    for headers in ({"origin": "http://other.example"}, {"host": "other.example"}):
        with pytest.raises(WebSocketDisconnect), client.websocket_connect(address, headers=headers):
            pass


PHONE = "health.example.net"


@pytest.fixture
def token(hai, home):
    assert hai("config", "set", "ui.allowed_host", PHONE).code == 0
    return access_to(home).token


def test_the_token_can_be_turned_off_but_not_behind_a_proxy(hai, home):
    hai("config", "set", "ui.require_token", "false")
    assert "needs the token" in hai("config", "set", "ui.allowed_host", PHONE).err
    client = TestClient(secured_app(home, obliging), base_url=OWN)
    assert client.get("/runs").status_code == 200
    assert client.get("/health/", headers={"host": PHONE}).status_code == 403


def test_nothing_answers_without_the_token(hai, home, token):
    client = TestClient(secured_app(home, obliging), base_url=OWN)
    for path in ("/health/", "/health/static/base.css", "/runs", "/runs?token=", "/runs?token=é"):
        assert client.get(path, headers={"authorization": "token wrong"}).status_code == 401
    with (
        pytest.raises(WebSocketDisconnect),
        client.websocket_connect("ws://127.0.0.1:3000/graphql"),
    ):
        pass

    script = JSON | {"authorization": f"token {token}"}
    assert client.post("/graphql", headers=script).status_code == 200
    opened = client.get(f"/runs?token={token}&view=all", headers={"accept": "text/html"})
    assert (opened.status_code, opened.url.query) == (200, b"view=all")
    assert client.get("/runs").status_code == 200
    with client.websocket_connect("ws://127.0.0.1:3000/graphql"):
        pass
    assert token not in hai("config", "show").out

    for accident in ("broken = [", ""):
        home.settings_path.write_text(accident)
        assert access_to(home) == Access(token)
    hai("config", "set", "ui.require_token", "false")
    assert access_to(home) == Access()


def test_a_restore_leaves_the_token_on(hai, home, tmp_path):
    hai("config", "set", "ui.require_token", "false")
    hai("backup", tmp_path / "b.zip")
    hai("config", "set", "ui.require_token", "true")
    assert hai("restore", tmp_path / "b.zip", "--force").code == 0
    assert access_to(home).token


def test_the_named_host_gets_the_pages_over_https_only(home, token):
    client = TestClient(secured_app(home, obliging), base_url=f"https://{PHONE}")
    assert client.get("/health/").status_code == 401
    opened = client.get(f"/health/?token={token}", headers={"accept": "text/html"})
    assert opened.status_code == 200 and "Secure" in opened.history[0].headers["set-cookie"]

    def send(origin):
        return client.post("/health/status", data={"status": "well"}, headers={"origin": origin})

    assert send(f"https://{PHONE}").status_code == 200
    assert [send(each).status_code for each in (f"http://{PHONE}", OWN)] == [403, 403]
    assert client.post("/graphql", headers=JSON).status_code == 403
    assert client.get("/health/", headers={"host": f"other.{PHONE}"}).status_code == 403
