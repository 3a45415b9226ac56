"""Test formats. tslit finds and runs the tests of a plain `ShTest` itself, and calls any other's methods."""

from lit.formats.base import ExecutableTest, FileBasedTest, TestFormat
from lit.formats.googletest import GoogleTest
from lit.formats.shtest import ShTest

__all__ = ["ExecutableTest", "FileBasedTest", "GoogleTest", "ShTest", "TestFormat"]
