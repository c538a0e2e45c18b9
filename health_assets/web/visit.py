"""One request to a page: what was sent, what was wrong with it, and the ways to answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Self

from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from health_assets import clock
from health_assets.home import Home
from health_assets.web.templating import render
from sources.errors import InputError
from sources.fields import date_problem


@dataclass(frozen=True)
class Visit:
    """`typed` holds a posted form's texts. `errors` are by field, and show beside it."""

    home: Home
    base: str
    has_dagster: bool
    query: dict[str, str]
    typed: dict[str, str]
    files: list[UploadFile]
    errors: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, request: Request, form: FormData | None = None) -> Self:
        sent = form.multi_items() if form else []
        return cls(
            request.app.state.home,
            request.scope.get("root_path", "").removesuffix("/static"),
            request.app.state.dagster,
            dict(request.query_params),
            {name: value for name, value in sent if isinstance(value, str)},
            [value for _, value in sent if isinstance(value, UploadFile) and value.filename],
        )

    def has(self, name: str) -> bool:
        return name in self.typed or name in self.query

    def text(self, name: str) -> str:
        return self.typed.get(name, self.query.get(name, "")).strip()

    def day(self, name: str = "date") -> date:
        """Today, if none was given."""
        today = clock.today(self.home)
        try:
            day = date.fromisoformat(self.text(name)) if self.text(name) else today
        except ValueError:
            raise InputError(f"Write the date as {today}, not {self.text(name)!r:.40}.") from None
        if problem := date_problem(day, today):
            raise InputError(f"{day} {problem}. Check the date.")
        return day

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        """A refusal inside becomes the error of the field `name`."""
        try:
            yield
        except InputError as error:
            self.errors[name] = error.message

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        html = render(f"{template}.html", visit=self, base=self.base, page=template, **values)
        status = 422 if self.errors and status == 200 else status
        return HTMLResponse(html, status, {"cache-control": "no-store"})

    def problem(self, message: str, status: int) -> Response:
        return self.page("problem", status, message=message)

    def go_to(self, path: str) -> Response:
        return RedirectResponse(self.base + path, 303)
