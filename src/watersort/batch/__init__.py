"""Run the pipeline over the files that a user names, so that no one file can spoil the run.

inputs -> outputs (their names) -> pool -> pipeline (one job, skipped by its stamp) -> result -> report
"""
