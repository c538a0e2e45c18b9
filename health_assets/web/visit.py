"""One request to a page: what was sent, what was wrong with it, and the ways to answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Self
from urllib.parse import parse_qs, urlsplit

from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from health_assets.base import clock
from health_assets.base.home import Home
from health_assets.web.templating import render
from sources.errors import InputError
from sources.fields import Field, date_problem
from sources.typed_values import typed_number

# What was done and not yet confirmed. An address that is loaded again confirms nothing.
_TO_CONFIRM: set[str] = set()


@dataclass(frozen=True)
class Visit:
    """`typed` holds a posted form's texts. `errors` are by field, and show beside it."""

    home: Home
    base: str
    has_dagster: bool
    is_post: bool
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
            request.method == "POST",
            dict(request.query_params),
            {name: value for name, value in sent if isinstance(value, str)},
            [value for _, value in sent if isinstance(value, UploadFile) and value.filename],
        )

    def has(self, name: str) -> bool:
        return name in self.typed or name in self.query

    def text(self, name: str) -> str:
        return self.typed.get(name, self.query.get(name, "")).strip()

    def changed(self, name: str) -> bool:
        """Whether the person edited the field. One left as shown must not undo a newer entry."""
        was = f"was.{name}"
        return self.has(name) and not (self.has(was) and self.text(was) == self.text(name))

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

    def number(self, name: str, like: Field) -> float | None:
        """As a file's cell is read. None if it is empty, or has an error that is then noted."""
        if not (text := self.text(name)):
            return None
        try:
            return typed_number(like, text)
        except InputError as error:
            self.errors[name] = "This " + error.message.rpartition('" ')[2]
            return None

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        """A refusal inside becomes the error of the field `name`."""
        try:
            yield
        except InputError as error:
            self.errors[name] = error.message

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        done = self.query.get("done", "")
        values |= {"just_done": done if done in _TO_CONFIRM and not self.errors else None}
        _TO_CONFIRM.discard(done)
        html = render(f"{template}.html", visit=self, base=self.base, page=template, **values)
        status = 422 if self.errors and status == 200 else status
        return HTMLResponse(html, status, {"cache-control": "no-store"})

    def problem(self, message: str, status: int) -> Response:
        return self.page("problem", status, message=message)

    def go_to(self, path: str) -> Response:
        _TO_CONFIRM.update(parse_qs(urlsplit(path).query).get("done", ()))
        return RedirectResponse(self.base + path, 303)
