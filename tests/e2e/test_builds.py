"""Builds that are broken on purpose, with the real tools."""

from pathlib import Path

import pytest
from harness import output_of, triage


@pytest.mark.parametrize(
    ("source", "cmake", "message"),
    [
        ("int main() { return heat; }", "", "undeclared"),
        ("int heat(); int main() { return heat(); }", "", "undefined reference to `heat'"),
        ("#include <glaze.h>", "", "glaze.h: No such file"),
        ("int main() {}", "find_package(Glaze REQUIRED)", "FindGlaze.cmake"),
    ],
)
def test_cmake_and_ninja(source, cmake, message):
    Path("kiln.c").write_text(source + "\n")
    Path("CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.20)\nproject(kiln C)\n{cmake}\n"
        "add_executable(kiln kiln.c)\n"
    )
    cause = triage(output_of("sh", "-c", "cmake -GNinja -B out && ninja -C out"))["cause"]
    assert message in cause["message"]
    assert cause["kind"] == "build"


def test_address_sanitizer():
    Path("kiln.c").write_text(
        "#include <stdlib.h>\nint heat(int* p) { return *p; }\n"
        "int main() { int* p = malloc(4); free(p); return heat(p); }\n"
    )
    cause = triage(output_of("sh", "-c", "gcc -w -g -fsanitize=address kiln.c && ./a.out"))["cause"]
    assert "heap-use-after-free" in cause["message"]
    assert cause["location"].endswith("kiln.c:2")
