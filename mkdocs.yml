# The manual's site. `scripts/manual` builds it with Zensical, which reads this format.
site_name: drawband
site_description: Target probabilities, quantiles and bands from Monte Carlo draws
# Pages then open straight from the folder, with no server.
use_directory_urls: false

theme:
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections, toc.follow]

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            docstring_style: google
            extensions: [scripts/manual_extension.py]
            docstring_section_style: list
            docstring_options:
              warn_missing_types: false
            # The others are bookkeeping that results keep for themselves.
            filters: ["!^_", "!^(labels|trials|dependent|doubt_code)$"]
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_attribute_values: false
            show_bases: false
            show_if_no_docstring: true
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
            show_symbol_type_toc: true

nav:
  - Getting started:
      - index.md
      - installing.md
      - equivalents.md
      - glossary.md
  - Tutorials:
      - tutorials/vancomycin.md
      - tutorials/beta-lactam.md
      - tutorials/population.md
  - Methods:
      - methods.md
      - bands.md
      - decisions.md
      - vpc.md
      - errors.md
      - diagnostics.md
      - figures.md
  - Your data:
      - conventions.md
      - labels.md
      - tables.md
      - backends.md
      - resources.md
  - Reference:
      - reference/probabilities.md
      - reference/distributions.md
      - reference/bands.md
      - reference/decisions.md
      - reference/exposure.md
      - reference/vpc.md
      - reference/summaries.md
      - reference/other-tools.md
      - reference/settings.md
  - Evidence:
      - calibration.md
      - performance.md
  - Development:
      - testing.md
      - architecture.md
