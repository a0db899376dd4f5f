"""The core's language profiles, as far as Python needs them. `profile.rs` describes each field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from wortfeld import _core
from wortfeld.base.errors import InputError

NO_LANGUAGE = "und"
"""Of a table whose words are in none that has a profile. They are taken as they are."""


@dataclass(frozen=True)
class Profile:
    code: str
    tag_sets: Sequence[str]
    capitalises_nouns: bool
    articles: Sequence[str]
    separates_particles: bool
    particles: Sequence[str]
    suffixes: Sequence[str]
    feminine_endings: Sequence[str]
    declension: Mapping[str, Any] | None
    spelling: Mapping[str, Any] | None
    hanta: Mapping[str, Any] | None


_OTHER, *_OWN = (
    Profile(**{field.name: facts[field.name] for field in fields(Profile)})
    for facts in _core.profiles()
)
PROFILES = {profile.code: profile for profile in sorted(_OWN, key=lambda profile: profile.code)}


def profile_of(lang: str) -> Profile:
    return PROFILES.get(lang, _OTHER)


def name_of(lang: str) -> str:
    return _core.language_name(lang) or lang


def require_language(lang: str) -> None:
    if _core.language_name(lang) is None:
        raise InputError(
            f"the language must be an ISO 639 code such as {', '.join(PROFILES)}, not {lang!r}"
        )
