"""What a sign-in was not given is asked for, on a terminal only."""

import getpass
import sys

from sources.errors import InputError


def ask(what: str, advice: str, *, hidden: bool = False) -> str:
    if not sys.stdin.isatty():
        raise InputError(f"{what}: there is no terminal to ask on. {advice}.")
    try:
        answer = getpass.getpass(f"{what}: ") if hidden else line(f"{what}:")
    except EOFError:
        answer = ""
    if not answer.strip():
        raise InputError(f"{what}: nothing was typed. Try again.")
    return answer


def line(prompt: str) -> str:
    print(prompt, end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def agrees(question: str) -> bool:
    """Enter says yes, and the end of input says no."""
    print(f"{question} [Y/n]", end=" ", file=sys.stderr, flush=True)
    typed = sys.stdin.readline()
    return bool(typed) and typed.strip().lower() in ("", "y", "yes")
