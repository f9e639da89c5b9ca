"""Running a language that needs a toolchain.

`outline` finds a source's functions, `hooks` slips in the calls by which a driver follows them, and
`build` compiles the two together, once. `calls` runs the result, and puts what the driver says into
the records that a Python run gives, so that nothing above `run/` need know the difference.

`sketch` rewrites the source as Python, roughly. No grade rests on it: it shows discovery what the
functions look like, and lets diagnosis try hundreds of edits without compiling any.
"""
