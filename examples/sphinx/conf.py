"""Build with: sphinx-build -W . _build. The -W lets a failed check stop the build."""

project = "Our War table"
extensions = ["warodds.sphinx", "myst_parser"]  # the second is only for pages in Markdown
exclude_patterns = ["_build"]
