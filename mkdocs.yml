# Build the site with `./waf docs`. It gathers the pages, and takes their order from docs/README.md.
site_name: cipherwatt
docs_dir: pages
strict: true
validation:
  absolute_links: warn
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn
not_in_nav: /results/
theme:
  name: material
  font: false  # or else each page would fetch its fonts
  features: [content.code.copy, navigation.footer, navigation.tabs, search.highlight]
use_directory_urls: false
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      # Headings get the anchors that GitHub gives them.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
