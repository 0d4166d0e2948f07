"""Plumbing that every layer may use: files, progress, and the way to the rules."""
