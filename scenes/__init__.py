"""The pictures: one Manim Scene per file, each reading only its plan."""
