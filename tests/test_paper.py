"""Photos of paper, each composed to show one way in which real ones go wrong."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

import digitpad
from digitpad.errors import DigitpadError
from digitpad.files.pictures import as_array, read_picture
from digitpad.ink import thinning
from digitpad.ink.paper import filters, find_ink, sheets
from digitpad.ink.paper.patches import patches_of
from digitpad.reading.pictures import split_picture
from tools.hands import painted, styled
from tools.photos import INKS, Scene, by_pen, photo, sheet

PAGE = Scene(size=(560, 420), height=48)
CROP = Scene(size=(0, 0), height=48, pitch=2, ink=INKS[2])
PLAIN = {0: "oval", 1: "bar", 9: "straight"}
HAND = by_pen(lambda digit, rng: styled(f"{digit} {PLAIN.get(digit, 'plain')}"))

PHOTOS = {
    "faint bent lines": ("2035\n869", PAGE._replace(ruling=0.15, bend=0.015, pitch=0.8)),
    "dark lines through digits": ("2035\n869", PAGE._replace(ruling=0.5, pitch=0.6, tilt=0.06)),
    "squares in perspective": (
        "2035\n869",
        PAGE._replace(ruling=0.3, pitch=0.6, is_squared=True, lean=0.15, bend=0.01),
    ),
    "pencil on lines": ("2035\n869", PAGE._replace(ruling=0.25, ink=INKS[3], shadow=0.4)),
    "one line, close up": ("638", CROP._replace(ruling=0.6, tilt=0.03)),
    "two lines, close up": ("53\n86", CROP._replace(ruling=0.5, pitch=1.5)),
    "a marker under a shadow": ("9", PAGE._replace(height=200, pen=0.12, ink=INKS[0], shadow=0.5)),
    "a dark table": ("2035", PAGE._replace(table=50, tilt=0.08, lean=0.1)),
    "a light table": ("2035", PAGE._replace(table=170, tilt=-0.05, ruling=0.2)),
    "a shadow": ("2035", PAGE._replace(shadow=0.55)),
    "1s beside a shadow": ("111", PAGE._replace(shadow=0.4, gaps=(0.5, 0.7))),
    "touching zeros": ("500", CROP._replace(gaps=(-0.03, -0.02))),
    "touching on a line": ("2560", CROP._replace(gaps=(-0.03, -0.02), ruling=0.4)),
    "dirt": ("2035", PAGE._replace(dirt=150)),
    "a point among dirt": ("3.85", PAGE._replace(dirt=40, gaps=(0.2, 0.3))),
}


def photographed(text, scene):
    return photo(text.split(), scene, np.random.default_rng(0), HAND)


@pytest.mark.parametrize("name", PHOTOS)
def test_a_photo(name):
    text, scene = PHOTOS[name]
    assert digitpad.read(photographed(text, scene))[0].text == text


def test_chalk_on_a_ruled_board():
    board = ImageOps.invert(photographed("2035", PAGE._replace(ruling=0.3)))
    assert digitpad.read(board)[0].text == "2035"


def test_a_table_and_a_shadow_are_no_ink():
    assert (
        find_ink(as_array(photographed("", PAGE._replace(table=60, shadow=0.4, tilt=0.05)))) == []
    )


@pytest.mark.parametrize("pen", [3, 26])
@pytest.mark.parametrize("style", ["7 crossed", "3 plain", "5 plain"])
def test_a_grainy_digit_cut_tight_keeps_all_its_strokes(style, pen):
    digit = Image.fromarray(255 - painted(styled(style), pen)[..., 0])
    ink = np.asarray(digit.crop(digit.getbbox()))
    grainy = 200 - 0.6 * ink + np.random.default_rng(0).normal(0, 4, ink.shape)
    patches = find_ink(grainy.astype(np.uint8)[..., None])
    assert sum(patch.area for patch in patches) == pytest.approx(np.sum(ink > 0), rel=0.05)


def test_marks_too_small_to_read_are_not_taken_for_a_blank_page(tmp_path):
    page = Image.new("L", (1400, 1000), "white")
    ImageDraw.Draw(page).text((600, 500), "2 0 3 5", font_size=8)
    page.save(tmp_path / "far.png")
    with pytest.raises(DigitpadError, match=r"far\.png: its marks are too small"):
        digitpad.read(tmp_path / "far.png")


def test_a_scrawl_is_not_empty():
    scrawl = np.random.default_rng(0).uniform(0, 1, (40, 2))
    assert "?" in digitpad.read(Image.fromarray(painted([scrawl], 3, 200)[..., 0]))[0].text


def right(reading, labels):
    return np.mean(np.array([[guess.digit for guess in row] for row in reading.rows]) == labels)


@pytest.mark.parametrize(("cell", "margin"), [(20, 0), (28, 0), (28, 33), (56, 10)])
def test_a_sheet_is_read_cell_by_cell(few, cell, margin):
    image = ImageOps.expand(ImageOps.invert(sheet(few.examples[:48], 8, cell)), margin, 255)
    assert right(digitpad.read(image)[0], few.labels[:48].reshape(6, 8)) > 0.9


@pytest.mark.parametrize("name", ["sheet.png", "sheet.jpg"])
def test_a_large_sheet_is_not_shrunk(tmp_path, few, name):
    sheet(np.resize(few.examples, (5 * 160, 28, 28)), 160, 28).save(tmp_path / name)
    assert read_picture(tmp_path / name).shape[:2] == (5 * 28, 160 * 28)
    assert right(digitpad.read(tmp_path / name)[0], np.resize(few.labels, (5, 160))) > 0.9


@pytest.mark.parametrize("gutter", [4, 14])
def test_a_plot_of_digits_on_dark_tiles(few, gutter):
    tiles = [ImageOps.expand(sheet(scan[None], 1, 56), gutter, 255) for scan in few.examples[:30]]
    plot = sheet(np.array(tiles), 6, 56 + 2 * gutter)
    assert right(digitpad.read(plot)[0], few.labels[:30].reshape(5, 6)) >= 0.9


def test_squared_paper_is_no_sheet():
    squared = PAGE._replace(ruling=0.6, pitch=0.6, is_squared=True)
    assert sheets.grid_of(as_array(photographed("2035", squared))) is None


def test_opencvs_sheet(shared):
    (reading,) = digitpad.read(shared / "sheets" / "opencv-digits.png")
    assert [len(row) for row in reading.rows] == [100] * 50
    assert right(reading, np.arange(50)[:, None] // 5) > 0.97


@pytest.mark.parametrize("style", ["1 bar", "0 oval", "2 plain", "8 plain"])
def test_a_lone_digit_has_the_centre_line_that_the_models_learnt_from(style):
    picture = painted(styled(style), 6)
    (alone,), (whole,) = (split_picture(picture, whole)[0] for whole in (False, True))
    assert np.array_equal(alone.digit, whole.digit)


def test_a_speck_is_no_part_of_a_whole_digit():
    picture = painted(styled("7 plain"), 5).copy()
    clean = split_picture(picture, whole=True)[0][0].digit
    picture[-20:-15, -12:-7] = 0
    assert np.array_equal(split_picture(picture, whole=True)[0][0].digit, clean)


def test_a_whole_digit_keeps_the_bits_of_a_broken_line():
    picture = painted(styled("7 plain"), 5).copy()
    clean = split_picture(picture, whole=True)[0][0].box
    picture[40::10] = picture[41::10] = 255
    assert split_picture(picture, whole=True)[0][0].box.height >= clean.height - 8


@pytest.mark.parametrize("seed", range(12))
def test_patches_and_filters_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    image = rng.integers(256, size=rng.integers(1, 50, 2), dtype=np.uint8)
    ink = image < rng.integers(20, 200)
    labels, count = ndimage.label(ink, np.ones((3, 3)))
    patches = patches_of(ink)
    assert len(patches) == count
    for label, (patch, place) in enumerate(zip(patches, ndimage.find_objects(labels), strict=True)):
        assert patch.place == place
        assert np.array_equal(patch.mask, labels[place] == label + 1)
    reach = int(rng.integers(9))
    closed = ndimage.grey_closing(image, 2 * reach + 1, mode="nearest")
    assert np.array_equal(filters.closed(image, reach), closed)


def test_one_mask_is_thinned_as_a_batch_is():
    noise = np.random.default_rng(0).random((20, 56, 56))
    masks = ndimage.uniform_filter(noise, (1, 5, 5)) > 0.5
    assert np.array_equal([*map(thinning.from_mask, masks)], thinning.from_masks(masks))
