"""Look for tubes that were missed or cannot be trusted. The counts cannot: they say nothing of empty ones."""

from watersort.vision.suspects.disturbed import disturbed_tubes
from watersort.vision.suspects.missed import missed_tubes
from watersort.vision.suspects.signs import Sign, Suspect
from watersort.vision.suspects.surroundings import Surroundings

__all__ = ["Sign", "Surroundings", "Suspect", "disturbed_tubes", "missed_tubes"]
