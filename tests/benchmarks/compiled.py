"""Compiled languages, against compiling and running the same programs by hand."""

import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.measure import GRADER, exercise, grading, peak_megabytes, run, side_by_side

C = r"""#include <stdio.h>
#include <stdlib.h>
void hanoi(int n@, char a, char b, char c) {
    if (n@ == 0) return;
    hanoi(n@ - 1, a, c, b);
    printf("%c -> %c\n", a, c);
    hanoi(n@ - 1, b, a, c);
}
int main(int count, char **words) { hanoi(atoi(words[1]), 'A', 'B', 'C'); }
"""
JAVA = """class Hanoi {
  static void hanoi(int n@, char a, char b, char c) {
    if (n@ == 0) return;
    hanoi(n@ - 1, a, c, b);
    System.out.println(a + " -> " + c);
    hanoi(n@ - 1, b, a, c);
  }
  public static void main(String[] words) { hanoi(Integer.parseInt(words[0]), 'A', 'B', 'C'); }
}
"""
# The source, the size of the class, and the commands that a person would type.
BY_HAND = {
    "c": (C, 100, ["gcc", "-o", "program"], ["./program"]),
    "java": (JAVA, 10, ["javac", "-d", "."], ["java", "-cp", ".", "Hanoi"]),
}


def compiled_class(scratch):
    for extension in BY_HAND:
        one_language(scratch, extension)


def one_language(scratch, extension):
    source, count, compiler, program = BY_HAND[extension]
    folder = scratch / extension
    folder.mkdir()
    for number in range(count):
        (folder / f"s{number}.{extension}").write_text(source.replace("@", str(number)))

    def one(path):
        with tempfile.TemporaryDirectory(dir=scratch) as own:
            run(*compiler, path, cwd=own)
            for disks in range(1, 11):
                subprocess.run([*program, str(disks)], cwd=own, stdout=subprocess.PIPE, check=True)

    def by_hand():
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(one, Path(folder).iterdir()))

    ours, theirs = side_by_side(
        grading(scratch, folder, exercise(scratch, "1..10"), count), by_hand, rounds=3
    )
    print(
        f"{count} .{extension} files: {ours:.2f} s, by hand {theirs:.2f} s ({ours / theirs:.2f} times)"
    )


def twenty_four_disks(scratch):
    (scratch / "hanoi.c").write_text(C.replace("@", ""))
    run("gcc", "-o", scratch / "program", scratch / "hanoi.c")
    check = (GRADER, "check", scratch / "hanoi.c", "-e", exercise(scratch, 24))
    ours, piped, bare = side_by_side(
        lambda: run(*check),
        lambda: run("sh", "-c", '"$0" 24 | cat', scratch / "program"),
        lambda: run(scratch / "program", 24),
    )
    print(f"C, 24 disks: {ours:.2f} s in all; {peak_megabytes(*check):.0f} MB")
    print(f"  the program into a pipe: {piped:.2f} s ({ours / piped:.2f} times)")
    print(f"  the program into /dev/null: {bare:.2f} s ({ours / bare:.2f} times)")
