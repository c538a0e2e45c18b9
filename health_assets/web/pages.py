"""The pages under /health."""

from starlette.applications import Starlette

from health_assets.home import Home


def create_app(home: Home) -> Starlette:
    return Starlette()
