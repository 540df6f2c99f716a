"""Frames -> pointer track -> actions and keyframes -> captions."""
