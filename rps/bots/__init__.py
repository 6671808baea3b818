"""Other people's programs as players. Nothing here is public."""

__all__: list[str] = []
