"""An opponent that learns your patterns: docs/adaptive.md explains how."""

from rps.adaptive.player import AdaptivePlayer

__all__ = ["AdaptivePlayer"]
