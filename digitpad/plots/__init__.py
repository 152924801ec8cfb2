"""Plain data drawn on matplotlib figures, without Qt.

A plot is a function that draws on a `Sheet`. Only `sheet` imports matplotlib, so the window
can name a plot, and have another process draw it, without loading matplotlib itself.
"""
