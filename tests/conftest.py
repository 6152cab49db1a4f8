from dance_museum.server.commands.startup import limit_threads

pytest_plugins = ["tests.support.real_data", "tests.support.museums"]

limit_threads(1)
