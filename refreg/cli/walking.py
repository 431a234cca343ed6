"""Stepping through a run in the terminal, and asking for each value first.

Both read whole lines, so a pipe can drive them as well as a person.
"""

import argparse
import sys
from collections.abc import Sequence

from refreg.cli.output import show, view_options
from refreg.descent.run import Trace
from refreg.errors import Error, counted
from refreg.exact.reading import read_number, read_whole
from refreg.views.document import Block, Document, Heading, Paragraph, Working
from refreg.views.equations import Equation, Symbol
from refreg.views.presenters import trace
from refreg.views.presenters.steps import Update, standing, step_lines, updates
from refreg.views.writers import text

WALK_HELP = "Enter or n: next.  b: back.  A number: jump to that step.  e: the end.  q: quit."
QUIZ_HELP = "Give each value to three digits or more.  Enter: show it.  q: quit."
QUIT = ("q", "quit", "exit")
WORKSHEET_STEPS = 20


class Console:
    def __init__(self, run: Trace, arguments: argparse.Namespace) -> None:
        self.run, self.options = run, view_options(arguments)
        self.is_person = bool(sys.stdin and sys.stdin.isatty())
        self._waiting = None if self.is_person else self._read()
        self.has_input = self.is_person or self._waiting is not None

    def say(self, blocks: Sequence[Block]) -> None:
        show(text.write(Document("", blocks), self.options) + "\n", sys.stdout)

    def ask(self, prompt: str) -> str:
        """The next line. The end of input quits."""
        show(prompt, sys.stdout)
        line, self._waiting = self._read() if self._waiting is None else self._waiting, None
        if not self.is_person or line is None:  # what a terminal would have echoed
            show(text.printable(line or "") + "\n", sys.stdout)
        return QUIT[0] if line is None else line.lower()

    def _read(self) -> str | None:
        try:
            line = sys.stdin.readline(10_000) if sys.stdin else ""
        except UnicodeError:
            raise Error("standard input is not text") from None
        return line.strip() if line else None


def interact(run: Trace, arguments: argparse.Namespace) -> int:
    console = Console(run, arguments)
    if not console.has_input and not arguments.quiz:
        show(run.render(**console.options._asdict()), sys.stdout)
        return 0
    console.say(trace.opening(run))
    if not console.has_input:
        _worksheet(console)
    elif arguments.quiz:
        _quiz(console)
    else:
        _walk(console)
    return 0


def _walk(console: Console) -> None:
    run, k, last = console.run, 0, console.run.path.last
    console.say([Paragraph(WALK_HELP), Working(step_lines(run, 0))])
    while (word := console.ask(f"step {k:,} of {last:,} > ")) not in QUIT:
        if k == last and word in ("", "n", "next"):
            break
        moves = {"": k + 1, "n": k + 1, "next": k + 1, "b": k - 1, "back": k - 1, "p": k - 1}
        moves |= {"e": last, "end": last}
        try:
            number = word.removeprefix("jump").removeprefix("j").replace(",", "")
            k = max(moves[word], 0) if word in moves else read_whole(number, "step", 0, last)
        except Error:
            console.say([Paragraph(f"The steps go from 0 to {last:,}. {WALK_HELP}")])
            continue
        ending = trace.closing(run, console.options) if k == last else []
        console.say([Working(step_lines(run, k)), *ending])


def _quiz(console: Console) -> None:
    run, marks = console.run, list[bool]()
    console.say([Paragraph(QUIZ_HELP), Working(step_lines(run, 0))])
    questions = ((k, *pair) for k in range(1, len(run)) for pair in enumerate(updates(run, k)))
    for question in questions:
        if (right := _ask(console, *question)) is None:
            break
        marks.append(right)
    else:
        console.say(trace.closing(run, console.options))
    console.say([Paragraph(f"{sum(marks):,} right, of {counted(len(marks), 'question')}.")])


def _ask(console: Console, k: int, i: int, update: Update) -> bool | None:
    """Whether the answer is right; None if the learner quits."""
    from refreg.oracle.checking.quiz import Quiz
    from refreg.views.presenters.phrases import diagnosis

    if console.run.data and not i:  # nobody sums a data set by hand
        console.say([Working([[slope] for slope in standing(console.run, k - 1)[1:]])])
    name = text.TextNotation().write(update.name)
    while (answer := console.ask(f"{name} = ").replace(" ", "")) and answer not in QUIT:
        try:
            read_number(answer)
            break
        except Error as error:
            console.say([Paragraph(f"{error}. {QUIZ_HELP}")])
    if answer in QUIT:
        return None
    quiz = Quiz(console.run)
    right = bool(answer) and quiz.is_right(k, i, answer)
    causes = quiz.mistakes(k, i, answer) if answer and not right else []
    said = [Paragraph("Right." if right else "Not quite.")] * bool(answer)
    likely = [Paragraph("That is what this mistake gives:")] * bool(causes)
    console.say([*said, Working([[update.equation]]), *likely, *map(diagnosis, causes)])
    return right


def _worksheet(console: Console) -> None:
    """With nobody to answer: the questions, and then their answers."""
    run = console.run
    asked = [u for k in range(1, min(len(run), WORKSHEET_STEPS + 1)) for u in updates(run, k)]
    blanks = Working([*step_lines(run, 0), *([Equation(u.name, Symbol("?"))] for u in asked)])
    console.say([blanks, Heading("Answers"), Working([[update.equation] for update in asked])])
