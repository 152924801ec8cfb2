"""The bundled digits; installed as `digitpad.data`."""
