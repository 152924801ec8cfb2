"""Telling ink from paper in a picture, whatever the colours, the light and the ruling."""

import numpy as np
from scipy import ndimage

from digitpad.ink.lines import Array

FAINTEST = 0.08  # of the way from black to white; anything fainter is not writing
NEIGHBOURS = np.ones((3, 3), bool)


def find_ink(picture: Array) -> Array:
    """Where a picture, (height, width, channels) of bytes, has ink."""
    paper, is_flat = _paper_colour(picture)
    if is_flat:
        channels = [np.abs(picture[..., i] - np.float32(c)) for i, c in enumerate(paper)]
        strength = np.maximum.reduce(channels) / 255
    else:
        strength = _against_uneven_light(picture)
    strength = _without_ruling(strength)
    strength[_window_edges(strength > max(FAINTEST, 0.15 * strength.max()))] = 0

    # Faint ink counts where it continues strong ink: a pen presses unevenly.
    sample = strength[::3, ::3]
    grain = float(np.median(sample))
    floor = max(FAINTEST, 4 * grain)
    inked = strength[strength > max(floor, 0.3 * strength.max())]
    if not len(inked):
        return np.zeros(strength.shape, bool)
    full = np.percentile(inked, 80)
    patches, count = ndimage.label(strength > max(0.35 * full, 0.7 * floor), NEIGHBOURS)
    is_ink = np.zeros(count + 1, bool)
    is_ink[patches[strength > max(0.55 * full, floor)]] = True
    return is_ink[patches]


def _paper_colour(picture: Array) -> tuple[Array, bool]:
    """The usual colour, and whether it is as even as a screen's."""
    step = 1 + max(picture.shape) // 100
    inside = picture[::step, ::step].reshape(-1, picture.shape[2])
    edge = np.vstack([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
    # The edge gets a third of the vote: a fat digit can cover most of a tight picture.
    votes = np.vstack([inside, edge[np.linspace(0, len(edge) - 1, len(inside) // 2, dtype=int)]])
    paper = np.median(votes, axis=0)
    away = np.abs(votes - paper).max(1)
    # A photo can have a burnt-out patch, but then also much that is nearly that colour.
    same, near = np.mean(away <= 2), np.mean((away > 2) & (away < 12))
    return paper, bool(same > 0.35 and near < 0.15 * same)


def _is_light_on_dark(grey: Array) -> bool:
    """Ink is whichever of dark and light stands out more from its surroundings."""
    fine = grey[:: 1 + max(grey.shape) // 750, :: 1 + max(grey.shape) // 750]
    hats = ndimage.white_tophat(fine, 9), ndimage.black_tophat(fine, 9)
    broad = grey[:: 1 + max(grey.shape) // 100, :: 1 + max(grey.shape) // 100]
    broad = broad - ndimage.median_filter(broad, 25)
    light, dark, either = (np.mean(part * part * part) for part in (*hats, broad))
    # Fine lines decide, unless the broad shapes are bolder than a page's corners on a desk.
    if abs(either) < 0.03 and max(light, dark) > 2 * min(light, dark):
        return bool(light > dark)
    return bool(either > 1e-3)


def _against_uneven_light(picture: Array) -> Array:
    """How far each pixel stands out from the paper around it."""
    channels = picture.shape[2]
    grey = ndimage.gaussian_filter(picture @ np.full(channels, 1 / 255 / channels, "f"), 0.8)
    size = max(grey.shape)
    if _is_light_on_dark(grey):
        grey = 1 - 0.7 * grey  # kept off black, where the division below would magnify grain
    # A closing wipes out dark strokes narrower than its window, and keeps a shadow's edge.
    paper = ndimage.grey_closing(grey, max(15, size // 7))
    strength = (paper - grey) / np.maximum(paper, 0.15)
    # A window that wide also bridges the shadow of a hand; one fitted to the pen does not.
    core = strength > 0.6 * strength.max()
    outline = np.count_nonzero(core[1:] != core[:-1]) + np.count_nonzero(
        core[:, 1:] != core[:, :-1]
    )
    pen = 2 * np.count_nonzero(core) / (outline + 1)
    paper = ndimage.grey_closing(grey, int(min(6 * pen + 9, max(15, size // 4))))
    return (paper - grey) / np.maximum(paper, 0.15)


def _without_ruling(strength: Array) -> Array:
    """Take away the lines of ruled or squared paper, which may lie a little askew."""
    if min(strength.shape) < 100:
        return strength
    level = _ruling(strength, 4)
    upright = _ruling(strength.T, 1 if level.any() else 4).T  # ruled paper has one margin line
    return np.maximum(strength - np.maximum(level, upright), 0)


def _ruling(strength: Array, fewest: int) -> Array:
    """The long, roughly level lines, if at least `fewest` cross the whole page."""
    height, width = strength.shape
    # A quick look first: such lines cross most columns near the sides too. (Not all, as a
    # column may itself lie on a line.)
    marked = strength[:, np.array([4, 9, 15, 22, 79, 84, 90, 97]) * width // 100] > 0.02
    if np.median(np.count_nonzero(marked[1:] & ~marked[:-1], axis=0)) < fewest:
        return np.zeros_like(strength)
    # Strips of columns are averaged: a level line survives that, and there is less to search.
    strip = max(2, width // 64)
    strips = strength[:, : width // strip * strip].reshape(height, -1, strip).mean(2)

    def sheared(image: Array, slope: float) -> Array:
        columns = np.arange(image.shape[1])
        shift = np.rint(slope * width * (columns / len(columns) - 0.5)).astype(int)
        return image[(np.arange(height)[:, None] + shift) % height, columns]

    def lines_across(slope: float) -> Array:
        profile = np.median(sheared(strips, slope)[:, ::2], axis=1)
        return profile - np.median(profile)

    slope = max(np.linspace(-0.2, 0.2, 41), key=lambda s: np.square(lines_across(s)).sum())
    profile = lines_across(slope)
    lines, found = ndimage.label(profile > np.clip(0.4 * profile.max(), 0.02, 0.07))
    # Ruling is thin, unlike the bars of a digit that fills the picture.
    if found < fewest or np.bincount(lines)[1:].max() > 4 + 0.015 * height:
        return np.zeros_like(strength)

    # Perspective fans the lines out, so nearby slopes are tried too. An opening keeps only
    # what runs unbroken for a quarter of the page.
    widened = ndimage.maximum_filter1d(strength, 3, axis=0)
    ruling = np.zeros_like(strength)
    for near in slope + np.linspace(-0.036, 0.036, 7):
        unbroken = ndimage.grey_opening(sheared(widened, near), (1, width // 4))
        ruling = np.maximum(ruling, sheared(unbroken, -near))
    return 1.15 * np.minimum(ruling, 3 * profile.max())


def _window_edges(ink: Array) -> Array:
    """Frames, bars and borders: straight runs along the picture's sides that are no digit."""
    edges = np.zeros_like(ink)
    for across, found in ((ink, edges), (ink.T, edges.T)):
        cover = across.mean(1)
        side = np.abs(np.linspace(-1, 1, len(cover)))
        # A line from side to side, or most of one in the outermost pixels.
        found[(cover > 0.97) | ((cover > 0.6) & (side >= 0.97))] = True
    if not edges.any():
        return edges
    edges = ndimage.binary_dilation(edges, NEIGHBOURS)
    rest = ink & ~edges
    # In a picture cut tight around a digit, the digit's own strokes lie along the sides.
    patches, _ = ndimage.label(ink, NEIGHBOURS)
    joined = rest & np.isin(patches, patches[edges & ink])
    reach = max(np.mean((edges | joined).any(axis)) * joined.any(axis).mean() for axis in (0, 1))
    is_tight = not rest.any() or (reach > 0.75 and joined.sum() > 0.5 * rest.sum())
    return np.zeros_like(ink) if is_tight else edges
