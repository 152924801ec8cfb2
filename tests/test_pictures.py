import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import digitpad
from digitpad import bundled
from digitpad.errors import FileError
from digitpad.files.pictures import as_array, read_picture
from digitpad.ink import scans
from digitpad.reading.pictures import split_picture
from tools.hands import painted, photographed, styled


def ink(style="5 plain", pen=9):
    """White where there is ink."""
    return ImageOps.invert(Image.fromarray(painted(styled(style), pen, 200)[..., 0]))


def coloured(pen, paper, mode="RGB"):
    return Image.composite(
        Image.new(mode, ink().size, pen), Image.new(mode, ink().size, paper), ink()
    )


def in_window(bar, frame):
    window = Image.new("RGB", (420, 400), "white")
    window.paste(coloured("black", "white"), (110, 90))
    draw = ImageDraw.Draw(window)
    draw.rectangle((0, 0, 419, 399), outline=frame, width=5)
    draw.rectangle((0, 0, 419, 34), bar)
    draw.text((12, 10), "untitled - Paint", "grey", font_size=15)
    return window


def on_canvas():
    screen = Image.new("RGB", (520, 440), "white")
    screen.paste(coloured("black", "white"), (150, 90))
    ImageDraw.Draw(screen).rectangle((30, 30, 490, 410), outline="black", width=2)
    return screen


def on_desk():
    desk = Image.fromarray(np.random.default_rng(0).normal(70, 5, (1000, 1400, 3)).astype("B"))
    desk.paste(photographed(["5"], np.random.default_rng(0), (1000, 750)), (200, 120))
    return desk


def grainy(image):
    noise = np.random.default_rng(0).normal(30, 8, image.size[::-1])
    return Image.fromarray((0.7 * np.asarray(image) + noise).clip(0, 255).astype("B"))


PICTURES = {
    "dark.png": lambda: coloured("black", "white"),
    "light.bmp": lambda: coloured("white", "black"),
    "yellow.webp": lambda: coloured("yellow", "white"),
    "red-on-green.png": lambda: coloured((255, 0, 0), (0, 130, 0)),
    "pencil.jpg": lambda: coloured((170, 170, 170), (235, 235, 235)),
    "black-on-clear.png": lambda: coloured((0, 0, 0, 255), (0, 0, 0, 0), "RGBA"),
    "white-on-clear.png": lambda: coloured((255, 255, 255, 255), (255, 255, 255, 0), "RGBA"),
    "palette.png": lambda: coloured("blue", "white").convert("P"),
    "one-bit.png": lambda: ink().convert("1"),
    "cmyk.jpg": lambda: coloured("black", "white").convert("CMYK"),
    "16-bit.PNG": lambda: Image.fromarray(60000 - np.asarray(ink(), np.uint16) * 200),
    "hairline.png": lambda: ink(pen=1),
    "fat.png": lambda: ink(pen=40),
    "tight.png": lambda: ink().crop(ink().getbbox()),
    "tiny.png": lambda: ink(pen=20).resize((14, 18)),
    "small-on-large.png": lambda: ImageOps.expand(ink().reduce(3), (1500, 900, 100, 60)),
    "dark-window.png": lambda: in_window("navy", "navy"),
    "light-window.png": lambda: in_window("gainsboro", "grey"),
    "canvas.png": on_canvas,
    "desk.jpg": on_desk,
    "chalk.jpg": lambda: ImageOps.invert(photographed(["5"], np.random.default_rng(0))),
    "grainy-marker.png": lambda: grainy(ImageOps.invert(ink(pen=30))),
    "grainy-light.png": lambda: grainy(ink(pen=30)),
}


def text(image, path, **options):
    image.save(path, **options)
    return digitpad.read(path)[0].text


@pytest.mark.parametrize("name", PICTURES)
def test_pictures_as_people_have_them(tmp_path, name):
    assert text(PICTURES[name](), tmp_path / name) == "5"


@pytest.mark.parametrize("style", ["1 bar", "7 plain", "0 boxy", "3 boxy", "1 flag-and-foot"])
@pytest.mark.parametrize("margin", [0, 3, 12])
def test_straight_strokes_near_the_edge_are_not_taken_for_a_frame(tmp_path, style, margin):
    digit = ink(style, 14)
    tight = ImageOps.expand(digit.crop(digit.getbbox()), (margin + 8 * (style == "1 bar"), margin))
    assert text(tight, tmp_path / "a.png") == style[0]


def test_a_picture_turned_by_exif(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert text(ink().rotate(90, expand=True), tmp_path / "a.jpg", exif=exif) == "5"


@pytest.mark.parametrize(
    "paper",
    [
        {},
        {"ruling": (160, 190, 220)},
        {"ruling": (150, 150, 150), "tilt": -5},
        {"ruling": (170, 180, 200), "ink": (110, 110, 110), "tilt": 0},
        {"ruling": (160, 190, 220), "size": (4000, 3000), "tilt": 3.3},
    ],
    ids=str,
)
def test_photos_of_paper(tmp_path, paper):
    photo = photographed(["2027", "31415", "8690"], np.random.default_rng(1), **paper)
    assert text(photo, tmp_path / "a.jpg") == "2027\n31415\n8690"


@pytest.mark.parametrize("is_squared", [False, True])
def test_a_red_margin_is_no_digit(tmp_path, is_squared):
    blue = (170, 195, 220)
    photo = photographed(
        ["2027"], np.random.default_rng(0), ruling=blue if is_squared else None, tilt=0
    )
    for y in () if is_squared else range(20, 900, 60):
        ImageDraw.Draw(photo, "RGBA").line((0, y, 1200, y), (0, 40, 120, 60), 2)
    ImageDraw.Draw(photo).line((100, 0, 104, 900), (190, 70, 70), 3)
    assert text(photo, tmp_path / "a.jpg") == "2027"


@pytest.mark.parametrize(
    "blank",
    [
        lambda: Image.new("RGB", (300, 200), "white"),
        lambda: Image.new("RGBA", (300, 200)),
        lambda: Image.new("L", (28, 28)),
        lambda: Image.new("L", (1, 1)),
        lambda: ImageOps.expand(Image.new("L", (300, 200), "white"), 3),
        lambda: photographed([], np.random.default_rng(0)),
        lambda: photographed([], np.random.default_rng(0), ruling=(160, 190, 220)),
    ],
)
def test_a_blank_picture_reads_nothing(tmp_path, blank):
    assert text(blank(), tmp_path / "a.png") == ""


def test_a_broken_picture_is_named(tmp_path):
    path = tmp_path / "broken.png"
    ink().save(path)
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(FileError, match=r"broken\.png: it is cut short"):
        digitpad.read(path)


def test_the_shipped_model_on_real_drawings(shared):
    found = [digitpad.evaluate(shared / f"drawn/set{i}") for i in (2, 4, 5, 6)]
    assert [each.count for each in found] == [206, 497, 309, 414]
    assert sum(each.count * each.accuracy for each in found) > 0.97 * 1426


@pytest.mark.parametrize(
    ("paper", "pen"), [(0, 1.05), (1.05, 0), (-0.42, 2.82), (0, 16), (0, 300), (-1, 1), (0, 0.01)]
)
def test_a_float_tiff_of_any_range(tmp_path, paper, pen):
    values = paper + (pen - paper) * np.asarray(ink(), np.float32) / 255
    values[0, 0] = np.nan
    assert text(Image.fromarray(values), tmp_path / "a.tif") == "5"


@pytest.mark.parametrize("white", [300, 1023, 4200, 65535])
def test_16_bits_of_which_few_are_used(tmp_path, white):
    values = np.asarray(ink()) / 255 * white
    assert text(Image.fromarray(values.astype(np.uint16)), tmp_path / "a.png") == "5"


def test_bytes_saved_as_floats_are_the_same_bytes(few):
    for image in few.examples:
        assert np.array_equal(as_array(Image.fromarray(image / 255))[..., 0], image)


@pytest.mark.parametrize("side", [20, 28])
@pytest.mark.parametrize(("share", "corner"), [(1, 0), (0.65, 0), (0.65, 0.35), (0.6, 0.2)])
def test_a_small_picture_is_sized_and_centred_for_a_course_model(few, side, share, corner):
    model, right = digitpad.load_model("course"), 0
    for image, label in zip(few.examples, few.labels, strict=True):
        size, picture = round(share * side), Image.new("L", (side, side))
        digit = Image.fromarray(image).crop(Image.fromarray(image).getbbox())
        picture.paste(ImageOps.pad(digit, (size, size)), (round(corner * side),) * 2)
        right += model.read(split_picture(255 - as_array(picture))).text == str(label)
    assert right >= 51


@pytest.mark.parametrize("side", [20, 28])
def test_mnists_pictures_are_taken_as_they_are(side):
    images = bundled.load("mnist-validation").examples[:1000]
    if side == 20:
        images = np.rint(255 * scans.shrink(images).clip(0, 1)).astype(np.uint8)
    for image in images:
        assert np.array_equal(split_picture(image[..., None])[0][0].digit, image)


def test_black_ink_on_dark_grey_paper_at_mnists_size(tmp_path, few):
    image = Image.fromarray((110 - 0.4 * few.examples[0]).astype(np.uint8))
    assert text(image, tmp_path / "a.png") == str(few.labels[0])


def test_pillows_own_limit_is_left_alone(python):
    done = python(
        "from PIL import Image; before = Image.MAX_IMAGE_PIXELS\n"
        "import digitpad.files.pictures; print(Image.MAX_IMAGE_PIXELS == before)"
    )
    assert done.stdout == "True\n"


def test_only_our_limit_on_pixels_applies(tmp_path):
    Image.new("1", (10_000, 9_000)).save(tmp_path / "large.tif", compression="group4")
    assert not read_picture(tmp_path / "large.tif").any()  # a warning would fail the test
    Image.new("1", (11_000, 11_000)).save(tmp_path / "larger.tif", compression="group4")
    with pytest.raises(FileError, match="limit of 120,000,000"):
        read_picture(tmp_path / "larger.tif")
