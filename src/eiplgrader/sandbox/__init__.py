"""Runs a command confined and within limits. It knows no language.

`command` says what to run, `process` runs and supervises it, `scratch` gives it a folder and
`spares` starts it ahead of need. `launcher` and `confine` run in a separate, clean process.
"""
