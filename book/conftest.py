"""Under `pytest --nbval`, the editions' notebooks share their slow results."""

import os
from functools import cache
from unittest.mock import patch

import pytest

from bookkit import results

environment_for = cache(results.environment_for)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """A notebook's kernel starts in its first cell's setup. No other test sees the variable."""
    with patch.dict(os.environ, environment_for(item.path)):
        return (yield)
