"""The commands `bufferize` and `bufferize-opt`."""
