"""From facts to derived relations. This needs no IR, so it runs on a dump alone."""
