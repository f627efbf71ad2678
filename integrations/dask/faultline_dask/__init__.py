"""Spreads faultline's heavy work over Dask workers. docs/dask.md is the manual."""
