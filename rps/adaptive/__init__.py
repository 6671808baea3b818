"""An opponent that learns your patterns. Read player.py first.

docs/adaptive.md explains the method, and what each file does in it.
"""

from rps.adaptive.player import AdaptivePlayer

__all__ = ["AdaptivePlayer"]
