# The chapters of every edition. Each has its code and prose under book/source.
format: jb-book
root: index
chapters:
  - file: 01-value-network
  - file: 03-architecture
