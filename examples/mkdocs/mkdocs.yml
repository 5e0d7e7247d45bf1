# Needs mkdocs-macros-plugin. Build from this folder with: mkdocs build --strict
site_name: Our War table
plugins:
  - macros:
      modules: [warodds.docs]
      on_error_fail: true
