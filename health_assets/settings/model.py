"""Every package's settings, joined. Each layer's model extends the one below it."""

import hashlib

from pydantic import Field

from health_assets.sharing.settings import ShareSettings
from synthesis.settings import SynthesisSettings


class Settings(SynthesisSettings):
    share: ShareSettings = Field(default_factory=ShareSettings)

    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:16]
