"""Made-up keys for a document, which depend on its id alone."""

import random
from datetime import UTC, datetime

LANGUAGES = {"en": 70, "de": 15, "fr": 10, "ja": 5}
DATES = [int(datetime(year, 1, 1, tzinfo=UTC).timestamp()) for year in (2015, 2025)]


def language_and_date(name: str) -> dict[str, str]:
    chance = random.Random(name)
    return {"language": chance.choices(list(LANGUAGES), list(LANGUAGES.values()))[0],
            "date": datetime.fromtimestamp(chance.randrange(*DATES), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")}
