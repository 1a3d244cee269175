"""What turns book/source into notebooks, and the notebooks into a site in five languages."""
