"""Runs a lit suite with tslit, which follows Bazel's protocol for shards, filters and reports."""

def _quote(word):
    return "'" + word.replace("'", "'\\''") + "'"

def _tslit_suite_test_impl(ctx):
    programs = ctx.attr.tools + ([ctx.attr.tslit] if ctx.attr.tslit else [])
    words = [ctx.executable.tslit.short_path if ctx.attr.tslit else "tslit", "--verbose"]
    for tool in ctx.attr.tools:
        words.append("--path=" + (tool.files_to_run.executable.short_path.rpartition("/")[0] or "."))
    words.append(ctx.file.config.short_path.rpartition("/")[0] or ".")
    if ctx.attr.tslit:
        words[0] = "./" + words[0]

    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    command = " ".join([_quote(word) for word in words])
    ctx.actions.write(script, '#!/bin/sh\nexec %s "$@"\n' % command, is_executable = True)

    executables = [program.files_to_run.executable for program in programs]
    runfiles = ctx.runfiles(files = [ctx.file.config] + ctx.files.srcs + ctx.files.data + executables)
    for target in programs + ctx.attr.data:
        runfiles = runfiles.merge(target[DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = script, runfiles = runfiles)]

_tslit_suite_test = rule(
    implementation = _tslit_suite_test_impl,
    test = True,
    attrs = {
        "config": attr.label(allow_single_file = True, mandatory = True),
        "srcs": attr.label_list(allow_files = True),
        "data": attr.label_list(allow_files = True),
        "tools": attr.label_list(allow_files = True),
        "tslit": attr.label(allow_files = True, executable = True, cfg = "target"),
    },
)

def tslit_test(name, srcs, config = "lit.cfg.py", data = [], tools = [], tslit = None, **kwargs):
    """One test target for a whole suite.

    Args:
      name: The target's name.
      srcs: The tests.
      config: The file that starts the suite: a `lit.cfg.py` or a `tslit.config.ts`.
      data: Other files that the tests read, local configurations among them.
      tools: Programs to put on the tests' PATH.
      tslit: A target that runs tslit. By default it is the `tslit` on the test's PATH.
      **kwargs: Attributes of any test, such as `shard_count`, `size` and `args`.
    """
    _tslit_suite_test(name = name, srcs = srcs, config = config, data = data, tools = tools, tslit = tslit, **kwargs)
