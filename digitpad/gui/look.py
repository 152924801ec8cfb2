"""The theme and the size of text, so that widgets and plots look like one thing."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from digitpad.gui.state.state import State
from digitpad.plots.theme import DARK, LIGHT, Theme

FONT = 13  # pixels, at a zoom of 1; all sizes go in whole steps of it
USUAL = 1366, 680  # in a larger window, text grows by itself
LEAST_ROOM = 860, 500  # the panels need this much at a zoom of 1, which bounds the zoom
FILLED_ROOM = 680, 400  # and one panel alone this much


class Look(QObject):
    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__(window)
        self.window, self.state = window, state
        self.theme = "system"
        self.text_size = 0  # the user's steps up or down from what suits the window
        self.taken = 0, 0  # of the width and the height, by something beside the panels
        self._is_filled = False
        QApplication.styleHints().colorSchemeChanged.connect(self.apply)
        self._resized = QTimer(self, singleShot=True, interval=60)
        self._resized.timeout.connect(self.apply)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._resized.start()
        return False

    def restore(self, theme: str, text_size: int) -> None:
        self.theme, self.text_size = theme, text_size
        self.apply()

    def set_theme(self, name: str) -> None:
        self.restore(name, self.text_size)

    def set_filled(self, is_filled: bool) -> None:
        self._is_filled = is_filled
        self.apply()

    def change_text_size(self, step: int) -> None:
        wanted = self._font() + step
        if self._within_bounds(wanted) == wanted:
            self.restore(self.theme, wanted - self._suited())
        elif step > 0:
            self.state.say("No larger text fits. Enlarge the window, or fill it with one panel.")
        else:
            self.state.say("The text is as small as it goes.")

    def apply(self) -> None:
        is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = {"dark": DARK, "light": LIGHT}.get(self.theme, DARK if is_dark else LIGHT)
        zoom = self._font() / FONT
        if (theme, zoom) != (self.state.theme, self.state.zoom) or not self.window.styleSheet():
            QApplication.setPalette(palette(theme))
            self.window.setStyleSheet(style_sheet(theme, zoom))
            self.state.set_look(theme, zoom)

    def _font(self) -> int:
        return self._within_bounds(self._suited() + self.text_size)

    def _suited(self) -> int:
        return round(max(self._largest_for(USUAL), FONT) * (1.3 if self._is_filled else 1))

    def _within_bounds(self, font: int) -> int:
        width, height = FILLED_ROOM if self._is_filled else LEAST_ROOM
        most = self._largest_for((width + self.taken[0], height + self.taken[1]))
        return max(min(font, most), FONT - 1)

    def _largest_for(self, room: tuple[int, int]) -> int:
        return int(FONT * min(self.window.width() / room[0], self.window.height() / room[1]) + 0.1)


def palette(theme: Theme) -> QPalette:
    role, colours = QPalette.ColorRole, QPalette(QColor(theme.surface), QColor(theme.window))
    for colour, roles in (
        (theme.surface, (role.Base, role.Button, role.ToolTipBase, role.HighlightedText)),
        (theme.window, (role.Window, role.AlternateBase)),
        (theme.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText)),
        (theme.accent, (role.Highlight, role.Accent, role.Link)),
        (theme.quiet, (role.PlaceholderText,)),
    ):
        for each in roles:
            colours.setColor(each, QColor(colour))
    faded = QColor(theme.quiet)
    faded.setAlpha(140)
    for each in (role.Text, role.WindowText, role.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, each, faded)
    return colours


def style_sheet(t: Theme, zoom: float) -> str:
    def px(size: float) -> str:
        return f"{round(size * zoom)}px"

    return f"""
    QWidget {{ font-size: {px(13)}; }}
    QFrame[card="true"] {{ background: {t.surface}; border-radius: {px(8)}; }}
    QLabel[role="quiet"] {{ color: {t.quiet}; }}
    QLabel[role="small"] {{ color: {t.quiet}; font-size: {px(12)}; }}
    QLabel[role="heading"] {{ font-weight: bold; font-size: {px(14)}; }}
    QLabel[role="prose"] {{ font-size: {px(14)}; }}
    QLabel[role="large prose"] {{ font-size: {px(16)}; }}
    QFrame#guide {{ border: {px(2)} solid {t.accent}; }}
    QPushButton#learn {{ padding: {px(3)} {px(12)}; color: {t.accent}; font-weight: bold; }}
    QPushButton#learn::menu-indicator {{ width: 0; }}
    QLabel[role="figure"] {{ font-weight: bold; font-size: {px(18)}; }}
    QLabel[role="error"] {{ color: {t.positive}; font-weight: bold; }}
    QPushButton {{
        background: {t.surface}; border: 1px solid {t.line}; border-radius: {px(5)};
        padding: {px(4)} {px(8)}; outline: none;
    }}
    QPushButton:hover, QPushButton:focus {{ border-color: {t.accent}; }}
    QPushButton:focus, QPushButton:pressed {{ background: {t.window}; }}
    QPushButton:checked, QPushButton[main="true"]:enabled {{
        background: {t.accent}; border-color: {t.accent}; color: {t.surface};
    }}
    QPushButton[main="true"] {{ font-weight: bold; padding: {px(4)} {px(20)}; }}
    QPushButton#train {{ font-size: {px(16)}; }}
    QPushButton:checked:focus, QPushButton[main="true"]:focus {{ border-color: {t.text}; }}
    QProgressBar {{
        background: {t.window}; border: none; border-radius: {px(3)}; max-height: {px(8)};
    }}
    QProgressBar::chunk {{ background: {t.accent}; border-radius: {px(3)}; }}
    QTabWidget::pane {{ border: none; border-top: 1px solid {t.line}; top: -1px; }}
    QTabBar {{ qproperty-drawBase: 0; }}
    QTabBar::tab {{
        color: {t.quiet}; padding: {px(5)} {px(11)}; border-bottom: 2px solid transparent;
    }}
    QTabBar::tab:hover, QTabBar::tab:selected {{ color: {t.text}; }}
    QTabBar::tab:selected {{ border-bottom-color: {t.accent}; }}
    QTabBar::tab:selected:focus {{ color: {t.accent}; }}
    QLineEdit {{ border: 1px solid {t.line}; border-radius: {px(3)}; padding: {px(2)}; }}
    QLineEdit:focus {{ border-color: {t.accent}; }}
    QLineEdit:disabled {{ background: {t.window}; }}
    QCheckBox::indicator:unchecked, QTableView::indicator:unchecked {{
        border: 1px solid {t.quiet}; border-radius: 2px; background: {t.surface};
    }}
    QCheckBox:focus {{ color: {t.accent}; }}
    QSlider::groove {{ height: {px(4)}; background: {t.line}; border-radius: {px(2)}; }}
    QSlider::handle {{
        width: {px(14)}; margin: -{px(5)} 0; background: {t.accent}; border-radius: {px(5)};
    }}
    QSlider::handle:focus {{ background: {t.text}; }}
    QScrollBar {{ background: {t.window}; width: {px(12)}; height: {px(12)}; }}
    QScrollBar::handle {{ background: {t.quiet}; border-radius: {px(3)}; margin: {px(2)}; }}
    QScrollBar::handle:horizontal {{ min-width: {px(24)}; }}
    QScrollBar::handle:vertical {{ min-height: {px(24)}; }}
    QScrollBar::handle:hover, QScrollBar::handle:focus {{ background: {t.accent}; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QTableView, QTreeView {{ border: none; }}
    QHeaderView::section {{
        background: {t.surface}; color: {t.quiet}; border: none;
        border-bottom: 1px solid {t.line}; padding: {px(3)} {px(5)};
    }}
    QSplitter::handle {{ background: transparent; }}
    QToolTip {{ background: {t.surface}; color: {t.text}; border: 1px solid {t.line}; }}
    """
