"""Python. It needs no toolchain: `run/python/` and `run/child/` run it in the grader's own."""

from grader.languages.model import Language, Stub


def _starter(stub: Stub) -> tuple[str, str]:
    if not stub.name:
        return "hanoi.py", f"# {stub.remark}\n"
    names = ", ".join(name for name, _ in stub.parameters)
    return "hanoi.py", f"def {stub.name}({names}):\n    # {stub.remark}\n    pass\n"


PYTHON = Language("python", "Python", (".py", ".pyw", ".ipynb"), "python.PythonLexer", _starter)
