import lit.formats

config.name = "shout"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest()
