import pytest


@pytest.fixture(autouse=True)
def private_rule_cache(tmp_path_factory, monkeypatch):
    """Keep the many small programs of these tests from evicting the user's cached rules."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "rule-cache"))
