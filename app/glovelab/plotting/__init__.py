"""Plotly figures as plain dictionaries, which widgets build and `render.plots` puts in a page."""
