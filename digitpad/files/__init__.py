"""Reading and writing files. Conventions of other programs end here.

Inside digitpad, images are upright, ink is bright, and digits are labelled 0 to 9.
"""
