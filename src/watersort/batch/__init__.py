"""Run the pipeline over the files that a user names, so that no one file can spoil the run.

inputs -> outputs (their names) -> pool -> work (one job, unless its sheet is up to date) -> summary, report
"""
