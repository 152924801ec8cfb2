"""Qt's side of the theme, so that widgets and plots look like one thing."""

from PySide6.QtGui import QColor, QPalette

from digitpad.plots.theme import Theme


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
    QLabel[role="small"] {{ color: {t.quiet}; font-size: {px(11)}; }}
    QLabel[role="heading"] {{ font-weight: bold; }}
    QLabel[role="figure"] {{ font-weight: bold; font-size: {px(20)}; }}
    QLabel[role="error"] {{ color: {t.positive}; font-weight: bold; }}
    QPushButton {{
        background: {t.surface}; border: 1px solid {t.line}; border-radius: {px(5)};
        padding: {px(4)} {px(10)}; outline: none;
    }}
    QPushButton:hover, QPushButton:focus {{ border-color: {t.accent}; }}
    QPushButton:focus, QPushButton:pressed {{ background: {t.window}; }}
    QPushButton:checked, QPushButton[main="true"]:enabled {{
        background: {t.accent}; border-color: {t.accent}; color: {t.surface};
    }}
    QPushButton[main="true"] {{ font-weight: bold; padding: {px(4)} {px(20)}; }}
    QPushButton:checked:focus, QPushButton[main="true"]:focus {{ border-color: {t.text}; }}
    QProgressBar {{
        background: {t.window}; border: none; border-radius: {px(3)}; max-height: {px(8)};
    }}
    QProgressBar::chunk {{ background: {t.accent}; border-radius: {px(3)}; }}
    QTabWidget::pane {{ border: none; border-top: 1px solid {t.line}; top: -1px; }}
    QTabBar {{ qproperty-drawBase: 0; }}
    QTabBar::tab {{
        color: {t.quiet}; padding: {px(6)} {px(13)}; border-bottom: 2px solid transparent;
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
        width: {px(14)}; margin: -{px(5)} 0; background: {t.accent}; border-radius: {px(6)};
    }}
    QSlider::handle:focus {{ background: {t.text}; }}
    QTableView {{ border: none; }}
    QHeaderView::section {{
        background: {t.surface}; color: {t.quiet}; border: none;
        border-bottom: 1px solid {t.line}; padding: {px(3)} {px(5)};
    }}
    QSplitter::handle {{ background: transparent; }}
    QToolTip {{ background: {t.surface}; color: {t.text}; border: 1px solid {t.line}; }}
    """
