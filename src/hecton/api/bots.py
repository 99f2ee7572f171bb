"""What a team's own bot is given, and what it gives back."""

from hecton.dive.players import Move, Place, Senses

__all__ = ["Move", "Place", "Senses"]
