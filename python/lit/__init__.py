"""The part of lit's API that configurations use, provided by tslit. Public names are spelt as lit's are."""

__versioninfo__ = (22, 1, 0)
__version__ = "22.1.0"
