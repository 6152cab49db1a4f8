pytest_plugins = ["tests.support.real_data", "tests.support.museums"]
