"""The window: the only part of digitpad that imports Qt.

`state.State` owns what is shown and signals its changes. `trainer`, `teacher` and `opener`
change it. Each file in `panels` shows a part of it, and knows no other panel.
"""
