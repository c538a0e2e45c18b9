import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient
from starlette.websockets import WebSocket, WebSocketDisconnect

from health_assets.web.guard import Guard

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
