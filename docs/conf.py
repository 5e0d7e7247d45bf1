"""Sphinx settings. The site loads nothing from the network."""

from warodds import __version__

project = "warodds"
release = __version__
extensions = ["myst_parser"]
exclude_patterns = ["_build"]
myst_heading_anchors = 3
smartquotes = False  # it would turn the dashes of an option into one
html_theme = "furo"
html_title = f"warodds {__version__}"
html_static_path = ["manual.css"]
html_css_files = ["manual.css"]
html_show_copyright = False
html_copy_source = False
