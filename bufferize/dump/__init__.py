"""Facts and derived relations as files. docs/dump-format.md describes them."""
