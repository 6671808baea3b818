"""Parse and compile Java source in a helper process that runs Builder.java."""

import shutil
from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Lock
from typing import NamedTuple
from urllib.parse import quote, unquote

from rps.bots.faults import NOT_UTF8, BotFailed, Fault
from rps.bots.folders import SHARED
from rps.bots.runner.bot import ProgramBot
from rps.bots.runner.line_protocol import ProgramProcess
from rps.bots.runner.process import Runner
from rps.bots.runner.run_options import RunOptions
from rps.bots.runner.sandbox import WORKAROUND
from rps.support.errors import UserError
from rps.support.text import REPLACEMENT_CHAR

JAVA_SOURCES = Path(__file__).parent / "java_sources"
# These options make the JVM start quickly. A typical match is too short to
# benefit from full optimisation.
QUICK_START_OPTIONS = ("-XX:TieredStopAtLevel=1", "-Xms16m",
                       "-Dsun.reflect.inflationThreshold=100000")
# How long one Builder.java process may spend on all its requests together.
# After that, it is replaced by a new process.
BUILDER_TIMEOUT_SECONDS = 120
NO_JDK = Fault("missing program", "", "java is not installed, or is not on "
               "the PATH, or is not a JDK of version 11 or later")
# The Java compiler's error codes for an undefined class or method.
UNKNOWN_CLASS = ("compiler.err.cant.resolve",
                 "compiler.err.cant.resolve.location")
UNKNOWN_METHOD = "compiler.err.cant.resolve.location.args"


class JavaSource(NamedTuple):
    name: str
    text: str


class BuilderProcess(ProgramProcess):
    max_answer_bytes = 2**26  # large enough for a whole jar


class JavaBuilder:
    """Sends requests to a Java process that runs Builder.java.

    All threads share the process, which starts when it is first needed.
    """

    def __init__(self, options: RunOptions) -> None:
        self._options = options._replace(seconds=BUILDER_TIMEOUT_SECONDS)
        self._running = ExitStack()
        self._lock = Lock()
        self._process: BuilderProcess | None = None

    def outline(self, source: JavaSource) -> dict[str, list[str]]:
        """Parse a source file, and return facts about it, grouped by kind.

        For example, the key "class" lists the classes that the file defines,
        and "import" lists its imports.
        """
        facts = defaultdict(list)
        for fact in self._ask("outline", [source]).split("\t"):
            kind, _, content = fact.partition(" ")
            facts[kind].append(content)
        return facts

    def compile(self, sources: Sequence[JavaSource], is_for_lab: bool,
                private: Collection[str] = ()) -> bytes:
        """Compile the sources and return a jar, or raise BotFailed.

        `private` names the files that may be a classmate's. An error message
        never quotes code from those files.
        """
        kind, _, content = self._ask(
            "compile-for-lab" if is_for_lab else "compile", sources
        ).partition(" ")
        if kind != "jar":
            fault = compile_error(content, sources)
            path, _, code, _ = content.split(" ", 3)
            if (name := unquote(path[1:])) in private:
                fault = Fault("syntax error", "", f"it uses {name}, another "
                              "player, which does not compile")
            if code in UNKNOWN_CLASS:
                fault = fault.noting(
                    "No bot is given a classmate's files. If it is for every "
                    f"bot, the teacher can move it into {SHARED}/.")
            if is_for_lab and code == UNKNOWN_METHOD:
                fault = fault.noting("If the lab's own classes have that, put "
                                     "their files with the submissions.")
            raise BotFailed("", fault)
        return b64decode(content)

    def close(self) -> None:
        self._running.close()
        self._process = None

    def _ask(self, word: str, sources: Sequence[JavaSource]) -> str:
        request = " ".join([word, *(
            f"{quote(name, errors='replace')} "
            f"{b64encode(text.encode(errors='replace')).decode()}"
            for name, text in sources)]).encode() + b"\n"
        with self._lock:
            if self._process:
                try:
                    return self._process.ask(request).decode()
                # An earlier request may have caused the failure, so retry once
                # in a new process.
                except BotFailed:
                    self.close()
            self._process = self._start()
            return self._process.ask(request).decode()

    def _start(self) -> BuilderProcess:
        java = shutil.which("java")
        if not java:
            raise BotFailed("", NO_JDK)
        job = ProgramBot(
            name="", command=(java, *QUICK_START_OPTIONS, "Builder.java"),
            made=(("Builder.java",
                   (JAVA_SOURCES / "Builder.java").read_bytes()),)
        ).job()
        runner = self._running.enter_context(Runner(self._options))
        process = BuilderProcess("", job, runner)
        self._running.callback(process.close)
        try:
            process.ask(b"start\n")
        except BotFailed as failure:
            self.close()
            # Java did not start, so try it outside the sandbox. If it works
            # there, blame the sandbox. If it does not, outline() raises
            # BotFailed to say that the JDK is missing.
            if self._options.sandbox:
                with closing(JavaBuilder(self._options._replace(
                        sandbox=False))) as outside:
                    outside.outline(JavaSource("Empty.java", ""))
                raise UserError(
                    f"{java} works, but not in the sandbox, so no bot was "
                    f"judged: {failure.fault}. {WORKAROUND.format('java')}"
                ) from None
            raise BotFailed("", NO_JDK._replace(
                details=failure.fault.details)) from None
        return process


def compile_error(error: str, sources: Sequence[JavaSource]) -> Fault:
    """Convert an error line from Builder.java into a Fault."""
    path, number, code, message = error.split(" ", 3)
    name, line = unquote(path[1:]), int(number)
    if code in UNKNOWN_CLASS:
        message = message.replace("symbol symbol:", "symbol:") + (
            ". If that is a class of your own, submit its file too")
    source = dict(sources).get(name, "")
    if REPLACEMENT_CHAR in source:
        message = f"{message[:300].rstrip('.')}. {NOT_UTF8}"
    text = source.split("\n")[line - 1:line]
    place = f"{name}, line {line}" if line > 0 else name
    return Fault("syntax error", f"{place}, before round 1", message[:400],
                 f"{place}\n    {text[0].strip()[:200]}" if text else "")
