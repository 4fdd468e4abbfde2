"""Runs a folder's tests in bash, with the functions of tools.sh."""

import lit.formats

config = globals()["config"]
config.test_format = lit.formats.ShTest(
    execute_external=True,
    preamble_commands=["source %inputs/tools.sh", "enter %t"],
)
