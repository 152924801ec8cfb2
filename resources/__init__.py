"""The shipped models, the writing styles and the icon; installed as `digitpad.resources`."""
