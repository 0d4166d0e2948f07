"""Describe ops of your own, so that they are bufferized like any other. See docs/extending.md."""

from bufferize.extensions.effects import Effects, OpInfo
from bufferize.extensions.loading import load_descriptions
from bufferize.extensions.registry import model, unregister
from bufferize.extensions.rewrite import Rewrite

__all__ = ["Effects", "OpInfo", "Rewrite", "load_descriptions", "model", "unregister"]
