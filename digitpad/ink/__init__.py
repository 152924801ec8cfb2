"""From strokes and pictures to separate digits, and from each digit to 20x20.

A batch of digits is one array, of either kind:

- scans, (n, 28, 28) or (n, 20, 20): upright, ink bright on dark, as bytes or from 0 to 1;
- lines, (n, 2, 64): the x and the y of 64 points along each digit's centre line, y downwards.
"""
