"""Who may open `hai ui`. It reads these when it starts."""

import re
from typing import Self

from pydantic import Field, model_validator

from sources.settings import Section

_HOST = re.compile(r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?(:\d{1,5})?")


class Ui(Section):
    require_token: bool = Field(
        default=True, description="Let in only those who have the token that `hai ui` prints"
    )
    allowed_host: str = Field(
        default="", description="The name of your own HTTPS proxy, for a phone. Needs the token"
    )

    @model_validator(mode="after")
    def _host_is_one_name_behind_the_token(self) -> Self:
        if self.allowed_host and not _HOST.fullmatch(self.allowed_host):
            raise ValueError("allowed_host is one name in lower case, as health.example.net:8443")
        if self.allowed_host and not self.require_token:
            raise ValueError(
                'allowed_host needs the token. Set ui.require_token to true, or the host to ""'
            )
        return self
